/** A form for a mutation. It shows each user error beside its field, and never clears an input. */

import { h, setChildren } from "../../shared/dom.js";
import { getErrorMessage } from "../api.js";

/** @import { Control } from "./controls.js" */
/** @import { UserError } from "../types.js" */

/**
 * @typedef {object} FormField
 * @property {string} name The field of the GraphQL input.
 * @property {string} label
 * @property {string} [hint]
 * @property {Control} control
 */

/** @param {string} formId @param {FormField} field */
function createFieldView(formId, { name, label, hint, control: { element, datalist } }) {
  const id = `${formId}-${name}`;
  const errorElement = h("p", { id: `${id}-error`, class: "negative small", role: "alert", hidden: true });
  const isGroup = element instanceof HTMLFieldSetElement;
  element.id = id;
  element.setAttribute("aria-describedby", `${id}-error ${id}-hint`);
  if (isGroup) element.setAttribute("aria-labelledby", `${id}-label`);
  return {
    name,
    element: h(
      "div",
      { class: "field" },
      isGroup ? h("span", { id: `${id}-label` }, label) : h("label", { for: id }, label),
      element,
      datalist,
      errorElement,
      hint && h("p", { id: `${id}-hint`, class: "muted small" }, hint),
    ),
    /** @param {string} message Empty to clear the error. */
    setError(message) {
      errorElement.textContent = message;
      errorElement.hidden = !message;
      element.ariaInvalid = message ? "true" : null;
    },
    focus: () => (element.querySelector("input") ?? element).focus(),
  };
}

/**
 * @param {object} options
 * @param {string} options.id Unique in the page.
 * @param {FormField[]} options.fields
 * @param {string} options.submitLabel
 * @param {string} [options.successMessage]
 * @param {() => Promise<UserError[]>} options.onSubmit Runs the mutation.
 */
export function renderForm({ id, fields, submitLabel, successMessage, onSubmit }) {
  const fieldViews = fields.map((field) => createFieldView(id, field));
  const submitButton = h("button", { class: "button primary" }, submitLabel);
  const status = h("p", { role: "status" });

  /** @param {UserError[]} errors */
  function showErrors(errors) {
    const getFieldView = (/** @type {UserError} */ { field }) => fieldViews.find(({ name }) => name === field?.[0]);
    const errorsByView = Map.groupBy(errors, getFieldView);
    const getMessage = (/** @type {ReturnType<typeof getFieldView>} */ view) =>
      (errorsByView.get(view) ?? []).map(({ message }) => message).join(" ");
    for (const view of fieldViews) view.setError(getMessage(view));
    setChildren(status, errorsByView.has(undefined) && h("span", { class: "negative" }, getMessage(undefined)));
    fieldViews.find((view) => errorsByView.has(view))?.focus();
  }

  /** @param {SubmitEvent} event */
  async function handleSubmit(event) {
    event.preventDefault();
    // Unlike `disabled`, `aria-disabled` keeps the keyboard focus on the button.
    if (submitButton.ariaDisabled) return;
    submitButton.ariaDisabled = "true";
    showErrors([]);
    const errors = await onSubmit().catch((error) => [{ field: null, message: getErrorMessage(error) }]);
    submitButton.ariaDisabled = null;
    if (errors.length) showErrors(errors);
    else setChildren(status, successMessage && h("span", { class: "positive" }, successMessage));
  }

  return h(
    "form",
    { id, class: "settings-form", onsubmit: handleSubmit, oninput: () => setChildren(status) },
    fieldViews.map(({ element }) => element),
    h("footer", {}, submitButton, status),
  );
}
