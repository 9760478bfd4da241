import { h } from "../../shared/dom.js";
import { getErrorMessage } from "../api.js";

/**
 * Opens a modal dialog that confirms a destructive action. It stays open with the error if `onConfirm` rejects.
 * @param {object} options
 * @param {string} options.title
 * @param {string} options.description
 * @param {string} options.confirmLabel
 * @param {() => Promise<unknown>} options.onConfirm
 * @param {HTMLElement} options.focusAfterConfirm Receives the focus, because the action removes its own button.
 * @param {AbortSignal} options.signal Closes the dialog.
 */
export function openConfirmDialog({ title, description, confirmLabel, onConfirm, focusAfterConfirm, signal }) {
  const errorElement = h("p", { class: "negative", role: "alert", hidden: true });
  const confirmButton = h("button", { class: "button danger", onclick: handleConfirm }, confirmLabel);
  const closeDialog = () => dialog.close();
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "card confirm-dialog", "aria-labelledby": "confirm-title", "aria-describedby": "confirm-description" },
    h("h2", { id: "confirm-title" }, title),
    h("p", { id: "confirm-description", class: "muted" }, description),
    errorElement,
    h("footer", {}, h("button", { class: "button", autofocus: true, onclick: closeDialog }, "Cancel"), confirmButton),
  );

  async function handleConfirm() {
    if (confirmButton.ariaDisabled) return;
    confirmButton.ariaDisabled = "true";
    try {
      await onConfirm();
      closeDialog();
      focusAfterConfirm.focus();
    } catch (error) {
      errorElement.textContent = getErrorMessage(error);
      errorElement.hidden = false;
      confirmButton.ariaDisabled = null;
    }
  }

  signal.addEventListener("abort", closeDialog);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
