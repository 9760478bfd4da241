/** @import { RequestError, Reason, Settings, StoredFeedback } from "./types.js" */

const GRAPHQL_URL = new URL("../../graphql", import.meta.url);
const REQUEST_TIMEOUT_MS = 20_000;
const MAX_KEEPALIVE_BODY_LENGTH = 10_000;
const MAX_BATCH_SIZE = 100;

/**
 * @param {string} key
 * @param {string} query
 * @param {unknown} [input]
 */
async function sendRequest(key, query, input) {
  // Rejected here: the server would accept it, and the key would stay exposed to every visitor.
  if (key.startsWith("tn_priv_")) {
    throw Object.assign(Error("Attribute api-key contains a private key. Rotate that key and use the public key."), {
      code: "FORBIDDEN",
    });
  }
  const body = JSON.stringify({ query, variables: { input } });
  const response = await fetch(GRAPHQL_URL, {
    method: "POST",
    headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
    credentials: "omit",
    body,
    // Lets the request outlive the page. Browsers allow keepalive only for small bodies.
    keepalive: body.length < MAX_KEEPALIVE_BODY_LENGTH,
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  });
  if (response.status === 429 || response.status >= 500) {
    const retryAfter = Number(response.headers.get("Retry-After"));
    throw Object.assign(Error(`HTTP ${response.status}`), { retryAfter });
  }
  const { data, errors } = await response.json();
  const result = data?.result;
  const error =
    errors?.[0] ??
    result.userErrors?.[0] ??
    result.warnings?.find((/** @type {RequestError} */ { code }) => code === "STALE_VOTE");
  if (error) throw Object.assign(Error(error.message), { code: error.code }, error.extensions);
  return result;
}

/**
 * @param {string} key
 * @param {string} mutationName
 * @param {string} inputType
 * @param {unknown} input
 */
export const sendMutation = (key, mutationName, inputType, input, fields = "") =>
  sendRequest(
    key,
    `mutation($input: ${inputType}!) { result: ${mutationName}(${inputType === "ID" ? "id" : "input"}: $input) {
    userErrors { code message } warnings { code message } ${fields} } }`,
    input,
  );

/** @type {Map<string, Promise<Reason[]>>} */
const reasonsByProject = new Map();

/** @param {Settings} settings */
export function fetchReasons({ key, project }) {
  const reasonsPromise = reasonsByProject.get(project) ?? sendRequest(key, "{ result: reasons { id label } }");
  reasonsByProject.set(project, reasonsPromise);
  reasonsPromise.catch(() => reasonsByProject.delete(project));
  return reasonsPromise;
}

/** @type {Map<string, { turnIds: string[], resultPromise: Promise<StoredFeedback[]> }>} */
const batchesByKey = new Map();

/**
 * Fetches the rater's records for a turn, newest first. Calls made in the same task share one request.
 * @param {string} key
 * @param {string} turnId
 */
export async function fetchFeedback(key, turnId) {
  let batch = batchesByKey.get(key);
  if (!batch || batch.turnIds.length === MAX_BATCH_SIZE) {
    const turnIds = /** @type {string[]} */ ([]);
    const resultPromise = new Promise((resolve) => setTimeout(resolve)).then(() => {
      batchesByKey.delete(key);
      return sendRequest(
        key,
        `query($input: [String!]!) { result: myFeedback(turnIds: $input) {
        turnId sentiment originalOutput createdAt partials {
        id text: focusSection focusRange { start } submittedRange { start } sentiment note: explanation } } }`,
        turnIds,
      );
    });
    batchesByKey.set(key, (batch = { turnIds, resultPromise }));
  }
  batch.turnIds.push(turnId);
  return (await batch.resultPromise)
    .filter((feedback) => feedback.turnId === turnId)
    .sort((left, right) => Date.parse(right.createdAt) - Date.parse(left.createdAt));
}
