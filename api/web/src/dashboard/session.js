/** The API key in use: its permissions, and the periodic check that it is still valid. */

import { executeQuery } from "./api.js";

/** @import { CurrentApiKey } from "./types.js" */

const KEY_CHECK_INTERVAL_MS = 15_000;

/** @param {AbortSignal} signal @returns {Promise<CurrentApiKey | null>} Null for the public key and tokens. */
export async function fetchCurrentApiKey(signal) {
  const data = await executeQuery("query CurrentApiKey { currentApiKey { id name role permissions } }", {}, signal);
  return data.currentApiKey;
}

/** @param {CurrentApiKey} apiKey @param {string} permission */
export const hasPermission = (apiKey, permission) => apiKey.permissions.includes(permission);

/**
 * Polls while the tab is visible, so that an idle page also locks when its key is revoked or expires.
 * @param {AbortSignal} signal
 */
export function startKeyPolling(signal) {
  function checkKey() {
    // The client reports a rejected key itself, and other failures are transient.
    if (!document.hidden) fetchCurrentApiKey(signal).catch(() => {});
  }
  const timerId = setInterval(checkKey, KEY_CHECK_INTERVAL_MS);
  signal.addEventListener("abort", () => clearInterval(timerId));
  document.addEventListener("visibilitychange", checkKey, { signal });
}

/** @param {string} message Shown on the login form. */
export function endSession(message) {
  dispatchEvent(new CustomEvent("session-end", { detail: message }));
}
