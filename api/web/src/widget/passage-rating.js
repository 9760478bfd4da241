/** @import { FeedbackElement, Passage, TextSpan, TurnFeedback } from "./types.js" */
import { createIcon, createIconButton, h } from "./dom.js";
import { createPassageEditor } from "./passage-editor.js";
import { highlightStyles } from "./styles.js";
import { extractText, findAdjacentSpan, findDomRange, getSelectedSpan } from "./text.js";

/**
 * Connects text selection in the answer to the passage editor, the highlights and the passage chips.
 * @param {FeedbackElement} host
 * @param {TurnFeedback} turn
 * @param {AbortSignal} signal Aborting it removes the listeners, highlights and elements.
 */
export function createPassageRating(host, turn, signal) {
  const root = /** @type {Document} */ (host.getRootNode());
  /** @type {Passage | undefined} */
  let activePassage;
  /** @type {Map<Passage, Range>} */
  const ranges = new Map();
  /** @type {Map<Passage, HTMLElement>} */
  const chips = new Map();
  let answerText = "";
  let isDragging = false;
  let hasSelectionChanged = false;
  let isOpenedBySelection = false;

  const moveActivePassage = (backward = false, byWord = false) =>
    openAndFocusEditor(
      findAdjacentSpan(extractText(host.answer).text, activePassage ?? { start: 0, text: "" }, backward, byWord),
      true,
    );
  const editor = createPassageEditor((passage) => turn.savePassage(passage, answerText), moveActivePassage);
  const popover = editor.element;
  const rateButton = createIconButton(
    "Rate a passage",
    () => {
      const span = getSelectedSpan(host.answer);
      if (span) openAndFocusEditor(span, true);
      else moveActivePassage();
    },
    "highlighter",
  );
  const chipList = h("div", { className: "row passage-list", role: "group", ariaLabel: "Rated passages" });

  /** @param {TextSpan} span */
  function openEditor(span, showNavigation = false) {
    if (!span.text) return;
    isOpenedBySelection = false;
    answerText = extractText(host.answer).text;
    activePassage = turn.findPassage(span) ?? span;
    editor.showPassage(activePassage, showNavigation);
    popover.togglePopover(true);
    render();
  }

  /** @param {TextSpan} span */
  function openAndFocusEditor(span, showNavigation = false) {
    openEditor(span, showNavigation);
    if (activePassage) ranges.get(activePassage)?.startContainer.parentElement?.scrollIntoView({ block: "nearest" });
    if (!popover.matches(":focus-within")) editor.focus();
  }

  function renderHighlights(/** @type {Passage[]} */ passages) {
    for (const highlight of CSS.highlights.values()) ranges.forEach((range) => highlight.delete(range));
    ranges.clear();
    const answerContent = extractText(passages.length ? host.answer : null);
    for (const passage of passages) {
      const name = `thumbnote-${passage.sentiment?.toLowerCase() ?? "neutral"}`;
      const range = findDomRange(answerContent, passage);
      ranges.set(passage, range);
      CSS.highlights.set(name, (CSS.highlights.get(name) ?? new Highlight()).add(range));
    }
    if (!passages.length) return observer.disconnect();
    observer.observe(root, { subtree: true, childList: true, characterData: true });
    if (!root.adoptedStyleSheets.includes(highlightStyles)) root.adoptedStyleSheets.push(highlightStyles);
  }

  const observer = new MutationObserver((mutations) => {
    const { answer } = host;
    if (mutations.some(({ target }) => target.contains(answer) || answer?.contains(target))) render();
  });

  function render() {
    const ratedPassages = turn.passages.filter(({ sentiment }) => sentiment);
    for (const passage of turn.passages) {
      const { sentiment, text, note } = passage;
      const chip =
        chips.get(passage) ??
        chipList.appendChild(
          h(
            "button",
            { onclick: () => openAndFocusEditor(passage) },
            createIcon("up"),
            h("span", { dir: "auto" }, text),
          ),
        );
      chips.set(
        passage,
        Object.assign(chip, {
          hidden: !sentiment,
          className: `chip ${sentiment === "LIKE" ? "up" : sentiment === "DISLIKE" ? "down" : ""}`,
          ariaLabel: `${sentiment === "LIKE" ? "Liked" : sentiment === "DISLIKE" ? "Disliked" : "Marked"}: ${text}`,
          title: note ?? "",
        }),
      );
    }
    chipList.hidden = !ratedPassages.length;
    renderHighlights(activePassage && !activePassage.sentiment ? [...ratedPassages, activePassage] : ratedPassages);
    editor.showPassage(activePassage);
    repositionEditor();
  }

  function repositionEditor() {
    const range = activePassage && ranges.get(activePassage);
    if (range) editor.positionAt(range.collapsed ? host : range);
  }

  function syncWithSelection() {
    if (isDragging || !hasSelectionChanged || signal.aborted) return;
    hasSelectionChanged = false;
    if (popover.matches(":focus-within")) return;
    const span = getSelectedSpan(host.answer);
    if (span) {
      openEditor(span);
      isOpenedBySelection = true;
    } else if (isOpenedBySelection) popover.togglePopover(false);
  }

  /**
   * @param {string} type
   * @param {(event: any) => void} listener
   * @param {EventTarget} target
   */
  const addListener = (type, listener, target = document) =>
    target.addEventListener(type, listener, { signal, capture: true });
  addListener("selectionchange", () => {
    hasSelectionChanged = true;
    syncWithSelection();
  });
  addListener("pointerdown", () => (isDragging = true));
  for (const type of ["pointerup", "pointercancel", "contextmenu"])
    addListener(type, () => {
      isDragging = false;
      // Deferred until after the click event, which would dismiss the popover.
      setTimeout(syncWithSelection);
    });
  addListener("pointerdown", () => (isOpenedBySelection = false), popover);
  addListener(
    "click",
    ({ target, x, y }) => {
      if (activePassage || !host.answer?.contains(target) || target.closest("a,button")) return;
      for (const [passage, range] of ranges) {
        const rects = [...range.getClientRects()];
        if (rects.some((rect) => x >= rect.left && x <= rect.right && y >= rect.top && y <= rect.bottom))
          return openEditor(passage);
      }
    },
    root,
  );
  addListener("scroll", repositionEditor, root);
  addListener("scroll", repositionEditor);
  addListener("resize", repositionEditor, window);
  addListener(
    "beforetoggle",
    ({ newState }) => {
      if (newState === "open") return;
      const chip = activePassage?.sentiment && chips.get(activePassage);
      if (popover.matches(":focus-within")) {
        (chip || rateButton).focus({ preventScroll: true });
        getSelection()?.removeAllRanges();
      }
      activePassage = undefined;
      render();
    },
    popover,
  );
  signal.onabort = () => {
    editor.showPassage();
    renderHighlights([]);
    for (const element of [popover, rateButton, chipList]) element.remove();
  };
  return { popover, rateButton, chipList, render };
}
