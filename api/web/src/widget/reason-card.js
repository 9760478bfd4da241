/** @import { Reason } from "./types.js" */
import { createButton, createNoteInput, h, isolateEvents } from "./dom.js";

/**
 * Creates the form that asks for the reasons and note of a thumbs down.
 * @param {(details?: { reasons: string[], note: string }) => void} onClose Called without `details` on Skip.
 */
export function createReasonCard(onClose) {
  const title = "What went wrong?";
  const selectedReasonIds = /** @type {Set<string>} */ (new Set());
  const chipList = h("div", { className: "row" });
  const noteInput = createNoteInput();
  const sendButton = createButton(
    "Send",
    () => onClose({ reasons: [...selectedReasonIds], note: noteInput.value.trim() }),
    "primary",
  );
  const element = h(
    "div",
    { className: "card", role: "group", ariaLabel: title },
    h("b", {}, title),
    chipList,
    noteInput,
    h(
      "div",
      { className: "row end" },
      createButton("Skip", () => onClose()),
      sendButton,
    ),
  );
  const updateSendButton = () => (sendButton.disabled = !selectedReasonIds.size && !noteInput.value.trim());
  updateSendButton();
  isolateEvents(element, (event) => {
    updateSendButton();
    if (event.key === "Escape") onClose();
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) sendButton.click();
    else return;
    event.preventDefault();
  });

  /** @param {Reason[]} reasons */
  const setReasons = (reasons) =>
    chipList.replaceChildren(
      ...reasons.map(({ id, label }) => {
        const chip = createButton(
          label,
          () => {
            if (!selectedReasonIds.delete(id)) selectedReasonIds.add(id);
            chip.ariaPressed = `${selectedReasonIds.has(id)}`;
            updateSendButton();
          },
          "chip",
        );
        chip.ariaPressed = "false";
        return chip;
      }),
    );
  return { element, setReasons };
}
