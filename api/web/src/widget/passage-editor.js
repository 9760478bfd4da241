/** @import { Passage, Sentiment } from "./types.js" */
import { createButton, createIconButton, createNoteInput, h, isolateEvents } from "./dom.js";

/**
 * Creates the popover in which a passage is rated and given a note.
 * @param {(passage: Passage) => void} onSave
 * @param {(backward: boolean, byWord?: boolean) => void} onNavigate
 */
export function createPassageEditor(onSave, onNavigate) {
  /** @type {Passage | undefined} */
  let passage;
  const ratePassage = (/** @type {Sentiment} */ sentiment) => {
    if (!passage) return;
    const isRemoval = !sentiment || passage.sentiment === sentiment;
    onSave(
      Object.assign(passage, isRemoval ? { sentiment: null, note: "" } : { sentiment, note: noteInput.value.trim() }),
    );
    if (isRemoval) element.hidePopover();
  };
  const likeButton = createIconButton("Like passage", () => ratePassage("LIKE"), "up");
  const dislikeButton = createIconButton("Dislike passage", () => ratePassage("DISLIKE"), "down");
  const navigationButtons = h(
    "div",
    { className: "row toolbar" },
    createIconButton("Previous sentence", () => onNavigate(true), "previous"),
    createIconButton("Next sentence", () => onNavigate(false), "next"),
  );
  const hint = h("small", { id: "hint" }, "Shift + ← or → adjusts by a word");
  const quote = h("q", { id: "quote", className: "visually-hidden", ariaLive: "polite" });
  const noteInput = createNoteInput();
  const details = h(
    "div",
    { className: "details" },
    noteInput,
    h(
      "div",
      { className: "row end" },
      createButton("Remove", () => ratePassage(null)),
      createButton("Done", () => element.hidePopover(), "primary"),
    ),
  );
  const title = "Rate this passage";
  const element = h(
    "div",
    { popover: "auto", role: "dialog", ariaLabel: title },
    h("div", { className: "row toolbar" }, h("b", {}, title), likeButton, dislikeButton, navigationButtons),
    quote,
    hint,
    details,
  );
  element.setAttribute("aria-describedby", "quote");

  isolateEvents(element, (event) => {
    const arrowIndex = ["ArrowLeft", "ArrowRight"].indexOf(event.key);
    if (arrowIndex < 0 || navigationButtons.hidden || noteInput.matches(":focus")) return;
    event.preventDefault();
    onNavigate(!arrowIndex, event.shiftKey);
  });

  /**
   * Switches to `nextPassage`, and saves the previous passage's note if it changed.
   * @param {Passage} [nextPassage]
   */
  function showPassage(nextPassage, showNavigation = !navigationButtons.hidden) {
    const previousPassage = passage;
    const noteText = noteInput.value.trim();
    navigationButtons.hidden = hint.hidden = !showNavigation;
    if (nextPassage !== previousPassage) {
      passage = nextPassage;
      noteInput.value = nextPassage?.note ?? "";
      quote.textContent = nextPassage?.text ?? "";
      if (previousPassage?.sentiment && noteText !== (previousPassage.note ?? ""))
        onSave(Object.assign(previousPassage, { note: noteText }));
    }
    likeButton.ariaPressed = `${passage?.sentiment === "LIKE"}`;
    dislikeButton.ariaPressed = `${passage?.sentiment === "DISLIKE"}`;
    details.hidden = !passage?.sentiment;
  }

  /**
   * Positions the popover next to `anchor`, inside the viewport.
   * @param {Range | Element} anchor
   */
  function positionAt(anchor) {
    const { top, bottom, left } = anchor.getBoundingClientRect();
    const { offsetWidth, offsetHeight } = element;
    // Prefer below the anchor, because mobile browsers show their selection menu above it.
    const y = bottom + offsetHeight + 16 > innerHeight ? top - offsetHeight - 8 : bottom + 8;
    element.style.top = `${Math.max(8, Math.min(y, innerHeight - offsetHeight - 8))}px`;
    element.style.left = `${Math.max(8, Math.min(left, document.documentElement.clientWidth - offsetWidth - 8))}px`;
  }

  return { element, showPassage, positionAt, focus: () => likeButton.focus() };
}
