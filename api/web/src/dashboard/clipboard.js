import { h } from "../shared/dom.js";

/**
 * Renders a button that copies the text of `sourceElement`.
 * @param {HTMLElement} sourceElement
 */
export function renderCopyButton(sourceElement) {
  const button = h("button", { type: "button", class: "button", "aria-live": "polite", onclick: copyText }, "Copy");
  async function copyText() {
    try {
      await navigator.clipboard.writeText(sourceElement.textContent);
      button.textContent = "Copied";
    } catch {
      // The Clipboard API is unavailable outside secure contexts.
      getSelection()?.selectAllChildren(sourceElement);
      button.textContent = "Selected";
    }
  }
  return button;
}

/** @param {string} label @param {string} value */
export function renderCopyableValue(label, value) {
  const code = h("code", {}, value);
  return h("div", { class: "copyable-value", role: "group", "aria-label": label }, code, renderCopyButton(code));
}
