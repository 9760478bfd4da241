/** Form controls with a common interface, so that a form can be declared as a list of fields. */

import { h } from "../../shared/dom.js";

/**
 * @typedef {object} Control
 * @property {HTMLElement} element An input, a select, or a fieldset of several inputs.
 * @property {HTMLElement} [datalist] The suggestions that `element` refers to.
 * @property {() => any} getValue Returns the value for the GraphQL input.
 * @property {(value: any) => void} setValue
 */

/** The attributes of a text input that must not be blank. */
export const REQUIRED_TEXT = { required: true, pattern: ".*\\S.*", title: "Must not be blank" };
/** The attributes of a text input for identifiers and URLs. */
export const VERBATIM_TEXT = { spellcheck: "false", autocapitalize: "none" };

/**
 * Creates a text input whose value is null when it is blank.
 * @param {import("../../shared/dom.js").Attributes} attributes
 * @returns {Control}
 */
export function createTextControl(attributes = {}) {
  const element = h("input", { type: "text", autocomplete: "off", ...attributes });
  return { element, getValue: () => element.value.trim() || null, setValue: (value) => (element.value = value ?? "") };
}

/** @param {string} listId Unique in the page. @param {string[]} suggestions @returns {Control} */
export function createSuggestionControl(listId, suggestions) {
  const control = createTextControl({ ...REQUIRED_TEXT, ...VERBATIM_TEXT, list: listId });
  const options = suggestions.map((value) => h("option", { value }));
  return { ...control, datalist: h("datalist", { id: listId }, options) };
}

/** @returns {Control} */
export function createCheckboxControl() {
  const element = h("input", { type: "checkbox" });
  return { element, getValue: () => element.checked, setValue: (value) => (element.checked = value) };
}

/** @param {[value: string, label: string][]} options @returns {Control} */
export function createSelectControl(options) {
  const element = h(
    "select",
    {},
    options.map(([value, label]) => h("option", { value }, label)),
  );
  return { element, getValue: () => element.value, setValue: (value) => (element.value = value) };
}
