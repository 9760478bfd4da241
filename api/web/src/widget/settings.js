/** @import { Claims, Settings } from "./types.js" */

/**
 * The attributes that populate a vote's context, with the context field that each one sets.
 * @type {{ attribute: string, field: string, parse?: (value: string) => unknown }[]}
 */
const CONTEXT_ATTRIBUTES = [
  { attribute: "subject-id", field: "subjectId" },
  { attribute: "capability", field: "capability" },
  { attribute: "channel", field: "channel", parse: (value) => value.toUpperCase() },
  { attribute: "surface", field: "surface", parse: (value) => (/^app$/i.test(value) ? "APP" : "EMBED") },
  { attribute: "locale", field: "locale" },
  { attribute: "brand", field: "brand" },
  { attribute: "model", field: "model" },
  { attribute: "prompt-fingerprint", field: "promptFingerprint" },
  { attribute: "overridden-prompt-ids", field: "overriddenPromptIds", parse: (value) => value.match(/[^\s,]+/g) },
  { attribute: "conversation-id", field: "conversationId" },
  { attribute: "trace-id", field: "traceId" },
  { attribute: "metadata", field: "metadata", parse: parseMetadata },
];

/**
 * Converts an object to a list of `MetadataEntryInput`, which is returned unchanged.
 * @param {object} metadata
 */
const toMetadataEntries = (metadata) =>
  Array.isArray(metadata)
    ? metadata
    : Object.entries(metadata)
        .filter(([, value]) => value !== null)
        .map(([key, value]) => ({ key, value: typeof value === "string" ? value : JSON.stringify(value) }));

/** Returns undefined unless `json` is an object, so that the vote is still saved. @param {string} json */
function parseMetadata(json) {
  try {
    if (json.startsWith("{")) return JSON.parse(json);
  } catch {
    // Logged below.
  }
  console.warn(`Thumbnote: attribute "metadata" must be a JSON object, but is ${json}`);
}

export const OBSERVED_ATTRIBUTES = [
  "for",
  "api-key",
  "turn-id",
  "creator-id",
  "feedback-content",
  ...CONTEXT_ATTRIBUTES.map(({ attribute }) => attribute),
];

export const generateRandomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

let tabId = generateRandomId();
function getFingerprintId() {
  try {
    tabId = sessionStorage["thumbnote-fingerprint"] ??= tabId;
  } catch {
    // sessionStorage is unavailable, so the id lasts until the page unloads.
  }
  return tabId;
}

/**
 * Returns a token's unverified claims, or undefined for an API key.
 * @param {string} key
 * @returns {Claims | undefined}
 */
function decodeClaims(key) {
  try {
    const bytes = atob(key.split(".")[1].replace(/-/g, "+").replace(/_/g, "/"));
    const claims = JSON.parse(new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))));
    return claims.iss && claims;
  } catch {
    return undefined;
  }
}

/** @param {Element} element @returns {Settings} */
export function readSettings(element) {
  const readAttribute = (/** @type {string} */ name) => element.getAttribute(name)?.trim() || undefined;
  const key = readAttribute("api-key") ?? "";
  const claims = decodeClaims(key);
  const context = { ...claims?.context };
  for (const { attribute, field, parse } of CONTEXT_ATTRIBUTES) {
    const value = readAttribute(attribute);
    if (value) context[field] = parse ? parse(value) : value;
  }
  if (context.metadata) context.metadata = toMetadataEntries(context.metadata);
  const isAppSurface = (context.surface ??= "EMBED") === "APP";
  const hasContentConsent = element.matches("[feedback-content]:not([feedback-content=false])");
  const includeContent = hasContentConsent && (!claims || !!claims.includeContent);
  const creatorUniqueId = readAttribute("creator-id") ?? claims?.sub;
  const fingerprintId = claims || creatorUniqueId ? undefined : getFingerprintId();
  const project = claims?.iss ?? key;
  const turnId = readAttribute("turn-id") ?? claims?.turn;
  return {
    key,
    claims,
    project,
    turnId,
    stateKey: JSON.stringify([project, creatorUniqueId, turnId ?? [readAttribute("for")]]),
    // A token alone never enables sending content: an attribute on the page must also allow it.
    canSendContent: includeContent || (isAppSurface && (hasContentConsent || !!readAttribute("surface"))),
    input: { creatorUniqueId, fingerprintId, context, includeContent },
  };
}
