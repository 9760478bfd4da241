/** The HTTP and GraphQL client, authenticated with the stored API key. */

import { SERVER_ROOT_URL, getAuthHeaders, getStoredKey } from "../shared/credentials.js";

export const VOTE_STATS_FIELDS = "helpful unhelpful helpfulRate { value low high }";

export class ApiError extends Error {
  /** @param {string} message @param {string} [code] */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/** @param {unknown} error */
export const isAuthError = (error) =>
  error instanceof ApiError && (error.code === "UNAUTHENTICATED" || error.code === "FORBIDDEN");

/** @param {unknown} error */
export const getErrorMessage = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Dispatches `key-rejected`, unless the user has changed the key since the request was sent.
 * @param {string} requestKey
 */
function reportRejectedKey(requestKey) {
  if (requestKey === getStoredKey()) dispatchEvent(new Event("key-rejected"));
}

/**
 * @param {string} path relative to the server's root
 * @param {RequestInit} options
 */
export async function sendRequest(path, options = {}) {
  const headers = { ...options.headers, ...getAuthHeaders() };
  const requestKey = getStoredKey();
  try {
    const response = await fetch(new URL(path, SERVER_ROOT_URL), { ...options, headers });
    if (response.status === 401) reportRejectedKey(requestKey);
    return response;
  } catch {
    throw new ApiError("The server could not be reached.");
  }
}

/**
 * @param {string} document
 * @param {object} variables
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} The response's `data` field.
 */
export async function executeQuery(document, variables = {}, signal) {
  const requestKey = getStoredKey();
  const response = await sendRequest("graphql", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ query: document, variables }),
    signal,
  });
  const body = await response.json().catch(() => null);
  const error = body?.errors?.[0];
  if (error?.extensions?.code === "UNAUTHENTICATED") reportRejectedKey(requestKey);
  if (error) throw new ApiError(error.message, error.extensions?.code);
  if (!body?.data) throw new ApiError(`The server responded with HTTP status ${response.status}.`);
  return body.data;
}
