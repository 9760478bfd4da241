/** The API keys: their list, creation and revocation. */

import { h, setChildren } from "../../shared/dom.js";
import { executeQuery } from "../api.js";
import { renderAsync, renderCard } from "../components.js";
import { formatLocalTimestamp } from "../format.js";
import { endSession, hasPermission } from "../session.js";
import { renderApiKeyForm } from "./api-key-form.js";
import { openConfirmDialog } from "./confirm-dialog.js";
import { formatRole } from "./roles.js";

/** @import { ApiKey, ViewContext } from "../types.js" */

const LIST_QUERY = "query ApiKeys { apiKeys { id name role createdAt expiresAt isExpired } }";
const REVOKE_MUTATION = "mutation RevokeApiKey($id: ID!) { revokeApiKey(id: $id) { userErrors { message } } }";
const COLUMN_NAMES = ["Name", "Role", "Created", "Expiry"];

/** @param {ViewContext} viewContext */
export function renderApiKeysSection({ apiKey: currentKey, signal }) {
  if (!hasPermission(currentKey, "API_KEY_MANAGE")) {
    return renderCard(
      { title: "API keys", subtitle: "Listing, creating and revoking keys needs an Admin key." },
      h("p", {}, "You are using ", renderKeyName(currentKey), " ", renderRoleChip(currentKey)),
    );
  }
  const listContainer = h("div", { tabindex: -1 });

  function reloadList() {
    const list = renderAsync(signal, async () => {
      const { apiKeys } = await executeQuery(LIST_QUERY, {}, signal);
      return renderKeyTable(apiKeys, currentKey.id, confirmRevocation);
    });
    setChildren(listContainer, list);
  }

  /** @param {ApiKey} apiKey */
  async function revokeKey({ id }) {
    const [error] = (await executeQuery(REVOKE_MUTATION, { id })).revokeApiKey.userErrors;
    if (error) throw new Error(error.message);
    if (id === currentKey.id) endSession("You revoked the API key in use. Sign in with another one.");
    else reloadList();
  }

  /** @param {ApiKey} apiKey */
  function confirmRevocation(apiKey) {
    const warning = apiKey.id === currentKey.id ? "You are using this key, so you will be signed out. " : "";
    openConfirmDialog({
      title: `Revoke “${apiKey.name}”?`,
      description: `${warning}The key and the tokens that it minted stop working at once. This cannot be undone.`,
      confirmLabel: "Revoke key",
      onConfirm: () => revokeKey(apiKey),
      focusAfterConfirm: listContainer,
      signal,
    });
  }

  reloadList();
  return renderCard(
    { title: "API keys", subtitle: "For people and back ends, never for web pages. Times are local." },
    listContainer,
    renderApiKeyForm(reloadList),
  );
}

/** @param {{ name: string }} apiKey */
const renderKeyName = ({ name }) => h("span", { class: "user-text strong" }, name);

/** @param {{ role: string }} apiKey */
const renderRoleChip = ({ role }) => h("span", { class: "chip" }, formatRole(role));

/** @param {ApiKey} apiKey */
function renderExpiry({ expiresAt, isExpired }) {
  if (!expiresAt) return "Never";
  const text = formatLocalTimestamp(expiresAt);
  return isExpired ? h("span", { class: "negative" }, `Expired ${text}`) : text;
}

/** @param {ApiKey[]} apiKeys @param {string} currentKeyId @param {(apiKey: ApiKey) => void} onRevoke */
function renderKeyTable(apiKeys, currentKeyId, onRevoke) {
  /** @param {ApiKey} apiKey */
  const renderRow = (apiKey) =>
    h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        renderKeyName(apiKey),
        apiKey.id === currentKeyId && [" ", h("span", { class: "chip positive" }, "In use")],
      ),
      h("td", { "data-label": "Role" }, formatRole(apiKey.role)),
      h("td", { "data-label": "Created" }, formatLocalTimestamp(apiKey.createdAt)),
      h("td", { "data-label": "Expiry" }, renderExpiry(apiKey)),
      h(
        "td",
        {},
        h(
          "button",
          { class: "button", "aria-label": `Revoke ${apiKey.name}`, onclick: () => onRevoke(apiKey) },
          "Revoke",
        ),
      ),
    );
  return h(
    "table",
    { class: "data-table key-table" },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        COLUMN_NAMES.map((name) => h("th", { scope: "col" }, name)),
        h("th", { scope: "col" }, h("span", { class: "visually-hidden" }, "Actions")),
      ),
    ),
    h("tbody", {}, apiKeys.map(renderRow)),
  );
}
