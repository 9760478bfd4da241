/** The parts of the GraphQL schema that the dashboard reads. */

/** @typedef {"LIKE" | "NEUTRAL" | "DISLIKE"} Sentiment */
/** @typedef {{ id: string, label: string }} Reason */
/** @typedef {{ value: number, low: number, high: number }} Estimate */
/** @typedef {{ helpful: number, unhelpful: number, helpfulRate: Estimate | null }} VoteStats */
/** @typedef {{ capability: string | null, promptFingerprint: string | null, stats: VoteStats }} Group */
/** @typedef {{ date: string, stats: VoteStats }} SeriesPoint */
/** @typedef {{ name: string, timeZone: string, publicKey: string, reasons: Reason[], [setting: string]: any }} Project */
/** @typedef {{ id: string, name: string, role: string }} ApiKeyIdentity */
/** @typedef {ApiKeyIdentity & { createdAt: string, expiresAt: string | null, isExpired: boolean }} ApiKey */
/** @typedef {ApiKeyIdentity & { permissions: string[] }} CurrentApiKey */
/** @typedef {{ field: string[] | null, message: string }} UserError */

/**
 * The input of every view's render function.
 * @typedef {object} ViewContext
 * @property {Project} project
 * @property {CurrentApiKey} apiKey
 * @property {() => Promise<Project>} reloadProject Fetches the project again, for the header and later views.
 * @property {import("./conditions.js").Conditions} filters
 * @property {import("./conditions.js").Scope} scope The GraphQL form of `filters`.
 * @property {AbortSignal} signal Aborted when the user navigates away or locks the dashboard.
 */

/**
 * @typedef {object} Feedback
 * @property {string} id
 * @property {Sentiment | null} sentiment
 * @property {Reason[]} reasons
 * @property {string | null} explanation
 * @property {string | null} question
 * @property {string | null} subjectUrl
 * @property {string | null} replayUrl
 * @property {string | null} traceUrl
 * @property {string | null} creatorType
 * @property {string | null} creatorUniqueId
 * @property {string} createdAt
 * @property {{ partials: { total: number } }} rollup
 * @property {Record<ContextField, string | null> & { metadata: { key: string, value: string }[] }} context
 */
/**
 * @typedef {"capability" | "promptFingerprint" | "subjectId" | "channel" | "surface" | "conversationId"} ContextField
 */

export {};
