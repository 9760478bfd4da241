/** The editor of the reason list: add, relabel, remove and reorder. */

import { h, setChildren } from "../../shared/dom.js";
import { renderIcon } from "../icons.js";
import { REQUIRED_TEXT, VERBATIM_TEXT } from "./controls.js";

/** @import { Reason } from "../types.js" */

/** @param {string} label */
const suggestReasonId = (label) => (label.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("_");

/** @returns {import("./controls.js").Control} */
export function createReasonsControl() {
  /** @type {ReturnType<typeof createRow>[]} */
  let rows = [];
  const list = h("ol");
  const addButton = h("button", { type: "button", class: "button", onclick: addRow }, "Add reason");
  const element = h("fieldset", { class: "reasons-control" }, list, addButton);

  /** @param {Reason} [reason] Omitted for a new row. Votes refer to a saved reason's id, so it is read-only. */
  function createRow(reason) {
    const labelInput = h("input", { ...REQUIRED_TEXT, value: reason?.label, placeholder: "Label", dir: "auto" });
    const idInput = h("input", {
      ...REQUIRED_TEXT,
      ...VERBATIM_TEXT,
      value: reason?.id,
      placeholder: "id",
      readonly: Boolean(reason),
    });
    // The `value` attribute is the default, so the suggestion stops applying once the user edits the id.
    if (!reason) labelInput.addEventListener("input", () => (idInput.defaultValue = suggestReasonId(labelInput.value)));
    /** @param {Parameters<typeof renderIcon>[0]} icon @param {() => void} onclick @returns {HTMLButtonElement} */
    const renderButton = (icon, onclick) =>
      h("button", { type: "button", class: "button ghost square", onclick }, renderIcon(icon));
    const upButton = renderButton("arrowUp", () => moveRow(item, -1, upButton));
    const downButton = renderButton("arrowDown", () => moveRow(item, 1, downButton));
    const removeButton = renderButton("close", () => removeRow(item));
    /** @type {HTMLLIElement} */
    const item = h("li", {}, labelInput, idInput, h("div", {}, upButton, downButton, removeButton));
    return { item, labelInput, idInput, upButton, downButton, removeButton };
  }

  function renderRows() {
    for (const [index, row] of rows.entries()) {
      const name = `reason ${index + 1}`;
      row.labelInput.ariaLabel = `Label of ${name}`;
      row.idInput.ariaLabel = `Id of ${name}`;
      row.upButton.ariaLabel = row.upButton.title = `Move ${name} up`;
      row.downButton.ariaLabel = row.downButton.title = `Move ${name} down`;
      row.removeButton.ariaLabel = row.removeButton.title = `Remove ${name}`;
      row.upButton.ariaDisabled = String(index === 0);
      row.downButton.ariaDisabled = String(index === rows.length - 1);
    }
    setChildren(
      list,
      rows.map(({ item }) => item),
    );
  }

  /** @param {HTMLElement} focusTarget */
  function commitChange(focusTarget) {
    renderRows();
    focusTarget.focus();
    element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function addRow() {
    const row = createRow();
    rows.push(row);
    commitChange(row.labelInput);
  }

  /** @param {HTMLElement} item @param {number} offset @param {HTMLElement} button */
  function moveRow(item, offset, button) {
    const index = rows.findIndex((row) => row.item === item);
    if (!rows[index + offset]) return;
    [rows[index], rows[index + offset]] = [rows[index + offset], rows[index]];
    commitChange(button);
  }

  /** @param {HTMLElement} item */
  function removeRow(item) {
    const index = rows.findIndex((row) => row.item === item);
    rows.splice(index, 1);
    commitChange(rows[index]?.labelInput ?? addButton);
  }

  return {
    element,
    getValue: () => rows.map(({ idInput, labelInput }) => ({ id: idInput.value, label: labelInput.value })),
    setValue(/** @type {Reason[]} */ reasons) {
      const focusedIndex = rows.findIndex(({ item }) => item.contains(document.activeElement));
      rows = reasons.map(createRow);
      renderRows();
      rows[focusedIndex]?.labelInput.focus();
    },
  };
}

/** @param {Reason[]} reasons */
export const renderReasonChips = (reasons) =>
  reasons.length
    ? h(
        "div",
        { class: "chips" },
        reasons.map(({ label }) => h("span", { class: "chip", dir: "auto" }, label)),
      )
    : "None";
