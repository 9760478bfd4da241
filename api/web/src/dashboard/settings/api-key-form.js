/** The form that creates an API key, and the panel that shows its secret once. */

import { h } from "../../shared/dom.js";
import { executeQuery } from "../api.js";
import { renderCopyableValue } from "../clipboard.js";
import { REQUIRED_TEXT, createSelectControl, createTextControl } from "./controls.js";
import { renderForm } from "./form.js";
import { ROLE_OPTIONS } from "./roles.js";

const CREATE_MUTATION = `mutation CreateApiKey($input: ApiKeyInput!) {
  createApiKey(input: $input) { apiKey { name } secret userErrors { field message } }
}`;

/** @param {() => unknown} onCreate */
export function renderApiKeyForm(onCreate) {
  const nameControl = createTextControl(REQUIRED_TEXT);
  const roleControl = createSelectControl(ROLE_OPTIONS);
  const expiryControl = createTextControl({ type: "datetime-local", max: "9998-12-31T23:59" });
  // Each secret has its own panel, so that creating a second key does not discard the first secret.
  const secretPanels = h("div", { class: "stack secret-panels" });

  async function createKey() {
    const localExpiry = expiryControl.getValue();
    const input = {
      name: nameControl.getValue(),
      role: roleControl.getValue(),
      expiresAt: localExpiry && new Date(localExpiry).toISOString(),
    };
    const { apiKey, secret, userErrors } = (await executeQuery(CREATE_MUTATION, { input })).createApiKey;
    if (userErrors.length) return userErrors;
    form.reset();
    const panel = renderSecretPanel(apiKey.name, secret, () => nameControl.element.focus());
    secretPanels.prepend(panel);
    panel.focus();
    onCreate();
    return [];
  }

  const form = renderForm({
    id: "new-api-key",
    fields: [
      { name: "name", label: "Key name", control: nameControl },
      { name: "role", label: "Role", control: roleControl },
      { name: "expiresAt", label: "Expiry (optional)", control: expiryControl },
    ],
    submitLabel: "Create key",
    onSubmit: createKey,
  });
  return [form, secretPanels];
}

/** @param {string} keyName @param {string} secret @param {() => void} onDismiss */
function renderSecretPanel(keyName, secret, onDismiss) {
  function dismissPanel() {
    panel.remove();
    onDismiss();
  }
  const panel = h(
    "section",
    { class: "secret-panel", tabindex: -1, "aria-label": "New API key" },
    h("h3", {}, "Secret of ", h("span", { class: "user-text" }, keyName)),
    h("p", {}, "Copy it now. The server stores only its hash, so it cannot be shown again."),
    renderCopyableValue("Secret", secret),
    h("button", { class: "button", onclick: dismissPanel }, "Done"),
  );
  return panel;
}
