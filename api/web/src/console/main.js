/** Renders GraphiQL below a header with the API key field. */

import { SERVER_ROOT_URL, consumeKeyFromUrl, getAuthHeaders, getStoredKey, storeKey } from "../shared/credentials.js";
import { getRequiredElement, h, setChildren } from "../shared/dom.js";
import { EXAMPLES } from "./examples.js";

const { React, ReactDOM, GraphiQL } = /** @type {any} */ (globalThis);

/** @param {{ query: string, operationName?: string | null }} operation */
async function executeOperation(operation) {
  // Immediately after a tab switch, GraphiQL still sends the previous tab's operation name.
  const operationNames = [...operation.query.matchAll(/\b(?:query|mutation)\s+(\w+)/g)].map(([, name]) => name);
  const operationName = operationNames.find((name) => name === operation.operationName);
  // Introspection needs no key. Omitting it keeps docs and completion working with an invalid key.
  const isIntrospection = operationName === "IntrospectionQuery";
  const response = await fetch(new URL("graphql", SERVER_ROOT_URL), {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(isIntrospection ? {} : getAuthHeaders()) },
    body: JSON.stringify({ ...operation, operationName }),
  });
  return response.json();
}

consumeKeyFromUrl();
const keyInput = h("input", {
  type: "password",
  autocomplete: "off",
  placeholder: "API key, public key or token",
  oninput: ({ target }) => storeKey(target.value),
});
keyInput.value = getStoredKey();
addEventListener("hashchange", () => consumeKeyFromUrl() && (keyInput.value = getStoredKey()));

document.body.prepend(
  h(
    "header",
    { class: "console-bar graphiql-container" },
    h("img", { src: "static/shared/icon.svg", alt: "Thumbnote", width: 24, height: 24 }),
    h("h1", {}, "Console"),
    h("label", {}, "Key", keyInput),
    h("a", { href: "./" }, "Dashboard"),
  ),
);

if (React && ReactDOM && GraphiQL) {
  ReactDOM.createRoot(getRequiredElement("graphiql")).render(
    React.createElement(GraphiQL, {
      fetcher: executeOperation,
      defaultTabs: EXAMPLES.map((query) => ({ query })),
      defaultEditorToolsVisibility: false,
      // GraphiQL's history saves headers in localStorage, which would persist the key.
      isHeadersEditorEnabled: false,
      shouldPersistHeaders: false,
      inputValueDeprecation: true,
    }),
  );
} else {
  setChildren(
    getRequiredElement("graphiql"),
    h(
      "p",
      { class: "console-load-error", role: "alert" },
      "GraphiQL could not be loaded. To use the console offline, install Thumbnote again with npm on the PATH.",
    ),
  );
}
