/** The form that asks for an API key. */

import { storeKey } from "../shared/credentials.js";
import { h } from "../shared/dom.js";

/** @param {() => unknown} onLogin @param {string} [errorMessage] */
export function renderLoginForm(onLogin, errorMessage) {
  const keyInput = h("input", {
    type: "password",
    required: true,
    autocomplete: "current-password",
    "aria-invalid": errorMessage && "true",
    "aria-describedby": errorMessage && "login-error",
  });
  /** @param {SubmitEvent} event */
  function handleSubmit(event) {
    event.preventDefault();
    storeKey(keyInput.value);
    onLogin();
  }
  return h(
    "main",
    { class: "centered-page" },
    h(
      "form",
      { class: "card login-form", onsubmit: handleSubmit },
      h("img", { src: "static/shared/icon.svg", alt: "", width: 40, height: 40 }),
      h(
        "div",
        {},
        h("h1", {}, "Thumbnote"),
        h("p", { class: "muted" }, "See what people think of your assistant’s answers."),
      ),
      h("label", { class: "field" }, h("span", {}, "API key"), keyInput),
      errorMessage && h("p", { id: "login-error", class: "negative", role: "alert" }, errorMessage),
      h("button", { class: "button primary" }, "Open dashboard"),
      h(
        "p",
        { class: "muted small" },
        "The server printed the first API key when it created the project, and Settings creates more. The key stays in this tab until you close it.",
      ),
      h(
        "details",
        { class: "muted small" },
        h("summary", {}, "Lost the key?"),
        h("p", {}, "On the server, run ", h("code", {}, "thumbnote project rotate private-key")),
      ),
    ),
  );
}
