/** The dashboard's entry point: shows the login form, then the view that the URL selects. */

import { consumeKeyFromUrl, getStoredKey, storeKey } from "../shared/credentials.js";
import { getRequiredElement, h, setChildren } from "../shared/dom.js";
import { isAuthError } from "./api.js";
import { renderError, renderSkeleton } from "./components.js";
import { renderLayout } from "./layout.js";
import { renderLoginForm } from "./login.js";
import { fetchProject } from "./project.js";
import { fetchCurrentApiKey, hasPermission, startKeyPolling } from "./session.js";

const INVALID_KEY_MESSAGE = "That is not an API key of this server, or it was revoked or has expired.";
const REJECTED_KEY_MESSAGE = "The API key is no longer accepted. It was revoked or has expired.";
const WRITE_ONLY_KEY_MESSAGE =
  "That is an Ingest key: it can send feedback but cannot read any. Sign in with a Viewer, Reviewer or Admin key.";
const appElement = getRequiredElement("app");
let sessionController = new AbortController();

/** @param {string} [errorMessage] */
function lockDashboard(errorMessage) {
  sessionController.abort();
  storeKey("");
  document.title = "Thumbnote";
  setChildren(appElement, renderLoginForm(openDashboard, errorMessage));
  appElement.querySelector("input")?.focus();
}

async function openDashboard() {
  sessionController.abort();
  sessionController = new AbortController();
  const { signal } = sessionController;
  setChildren(appElement, h("main", { class: "centered-page" }, renderSkeleton(3)));
  try {
    const apiKey = await fetchCurrentApiKey(signal);
    if (!apiKey) return lockDashboard(INVALID_KEY_MESSAGE);
    if (!hasPermission(apiKey, "REPORT_READ")) return lockDashboard(WRITE_ONLY_KEY_MESSAGE);
    const project = await fetchProject(signal);
    setChildren(
      appElement,
      renderLayout(project, apiKey, signal, () => lockDashboard()),
    );
    addEventListener("key-rejected", () => lockDashboard(REJECTED_KEY_MESSAGE), { signal });
    startKeyPolling(signal);
  } catch (error) {
    if (signal.aborted) return;
    if (isAuthError(error)) lockDashboard(INVALID_KEY_MESSAGE);
    else
      setChildren(
        appElement,
        h("main", { class: "centered-page" }, h("div", { class: "card" }, renderError(error, openDashboard))),
      );
  }
}

addEventListener("session-end", (event) => lockDashboard(/** @type {CustomEvent<string>} */ (event).detail));
addEventListener("hashchange", () => consumeKeyFromUrl() && openDashboard());
consumeKeyFromUrl();
if (getStoredKey()) openDashboard();
else lockDashboard();
