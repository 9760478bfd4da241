/** @import { AnswerText, TextSpan } from "./types.js" */

/**
 * Returns the rendered text, with a line break between blocks and white space collapsed as in CSS.
 * @param {Element | null} answer
 * @param {string} [skippedTag] The name of elements to leave out.
 * @returns {AnswerText}
 */
export function extractText(answer, skippedTag) {
  let text = "";
  let pendingWhitespace = "";
  /** @type {AnswerText["words"]} */
  const words = [];
  /** @param {Text} node @param {boolean} collapseWhitespace */
  function addWords(node, collapseWhitespace) {
    for (const { 0: word, 1: space, index: offset } of node.data.matchAll(/([ \t\r\n]+)|[^ \t\r\n]+/g)) {
      if (space) {
        pendingWhitespace = collapseWhitespace ? pendingWhitespace || " " : pendingWhitespace + space;
        continue;
      }
      if (text) text += pendingWhitespace;
      words.push({ node, offset, start: text.length, length: word.length });
      text += word;
      pendingWhitespace = "";
    }
  }
  /** @param {Element} element */
  function visitElement(element) {
    const { display, whiteSpace } = getComputedStyle(element);
    if ((display === "none" || element.localName === skippedTag) && element !== answer) return;
    const isBlock = element.localName === "br" || !/^(inline|contents|ruby|math)/.test(display);
    if (isBlock && !pendingWhitespace.includes("\n")) pendingWhitespace = "\n";
    for (const child of element.childNodes) {
      if (child instanceof Text) addWords(child, /^(normal|nowrap)$/.test(whiteSpace));
      else if (child instanceof Element) visitElement(child);
    }
    if (isBlock && !pendingWhitespace.includes("\n")) pendingWhitespace = "\n";
  }
  if (answer) visitElement(answer);
  return { text, words };
}

/**
 * @param {string} text
 * @param {number} start
 * @param {number} end
 * @returns {TextSpan}
 */
function createTrimmedSpan(text, start, end) {
  const trimmedText = text.slice(start, end).trimStart();
  return { start: Math.min(end, text.length) - trimmedText.length, text: trimmedText.trimEnd() };
}

/**
 * Returns the part of the current selection that is inside `answer`, if any.
 * @param {Element | null} answer
 */
export function getSelectedSpan(answer) {
  const selection = getSelection();
  if (!answer || !selection?.rangeCount) return;
  const root = answer.getRootNode();
  const selectionRange =
    root instanceof ShadowRoot ? selection.getComposedRanges({ shadowRoots: [root] })[0] : selection.getRangeAt(0);
  const { startContainer, startOffset, endContainer, endOffset } = selectionRange;
  if (selectionRange.collapsed || !(answer.contains(startContainer) || answer.contains(endContainer))) return;
  const range = new Range();
  range.setStart(startContainer, startOffset);
  range.setEnd(endContainer, endOffset);
  const { text, words } = extractText(answer);
  const selectedWords = words.filter(
    ({ node, offset, length }) =>
      range.comparePoint(node, offset + length) >= 0 && range.comparePoint(node, offset) <= 0,
  );
  const firstWord = selectedWords[0],
    lastWord = selectedWords.at(-1);
  if (!firstWord || !lastWord) return;
  const offsetInFirstWord = firstWord.node === startContainer ? Math.max(startOffset - firstWord.offset, 0) : 0;
  const offsetInLastWord =
    lastWord.node === endContainer ? Math.min(endOffset - lastWord.offset, lastWord.length) : lastWord.length;
  const span = createTrimmedSpan(text, firstWord.start + offsetInFirstWord, lastWord.start + offsetInLastWord);
  return span.text ? span : undefined;
}

/**
 * Returns the DOM range of the occurrence of `span.text` nearest to `span.start`,
 * because the host page may have re-rendered the answer.
 * @param {AnswerText} answer
 * @param {TextSpan} span
 */
export function findDomRange({ text, words }, span) {
  const previousIndex = text.lastIndexOf(span.text, span.start);
  const nextIndex = text.indexOf(span.text, span.start);
  const start =
    previousIndex < 0 || (nextIndex >= 0 && nextIndex - span.start < span.start - previousIndex)
      ? nextIndex
      : previousIndex;
  const end = start + span.text.length;
  const firstWord = words.findLast((word) => word.start <= start);
  const lastWord = words.findLast((word) => word.start < end);
  const range = new Range();
  if (start >= 0 && firstWord && lastWord) {
    range.setStart(firstWord.node, firstWord.offset + Math.min(start - firstWord.start, firstWord.length));
    range.setEnd(lastWord.node, lastWord.offset + Math.min(end - lastWord.start, lastWord.length));
  }
  return range;
}

/**
 * Returns the next sentence, or with `byWord` the span extended by one word. `backward` reverses the direction.
 * @param {string} text
 * @param {TextSpan} span
 */
export function findAdjacentSpan(text, span, backward = false, byWord = false) {
  const end = span.start + span.text.length;
  const segments = new Intl.Segmenter([], { granularity: byWord ? "word" : "sentence" }).segment(text);
  const candidates = [...segments]
    .map(({ index, segment }) => createTrimmedSpan(text, byWord ? span.start : index, index + segment.length))
    .filter(
      (candidate) =>
        candidate.text &&
        (backward
          ? byWord
            ? candidate.start + candidate.text.length < end
            : candidate.start < span.start
          : candidate.start + candidate.text.length > end),
    );
  return candidates.at(backward ? -1 : 0) ?? span;
}
