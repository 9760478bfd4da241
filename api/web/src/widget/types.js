// Type definitions only: no bundle includes this file.

/**
 * A token's claims. The server verifies them; the widget reads them only to avoid sending conflicting values.
 * @typedef {object} Claims
 * @property {string} iss The project.
 * @property {string} [sub] The creator.
 * @property {string} [turn]
 * @property {Record<string, unknown>} [context]
 * @property {boolean} [includeContent]
 * @property {boolean} [writeOnly]
 */

/**
 * The configuration derived from the element's attributes and its token.
 * @typedef {object} Settings
 * @property {string} key
 * @property {Claims} [claims]
 * @property {string} project The same for all tokens of one project.
 * @property {string} [turnId]
 * @property {string} stateKey Changes with the project, rater or turn, which resets the element.
 * @property {boolean} canSendContent Whether the question, answer and lookups may be sent to the server.
 * @property {object} input The fields that votes and partials have in common.
 */

/** @typedef {"UP" | "DOWN" | null} Rating */
/** @typedef {"LIKE" | "NEUTRAL" | "DISLIKE" | null} Sentiment */
/** @typedef {{ id: string, label: string }} Reason */
/** @typedef {{ rating: Rating, reasons: string[], note: string }} Vote */
/** @typedef {{ question: unknown, answer?: string, lookups: unknown }} Content */

/**
 * A substring of the answer. `start` is an offset in UTF-16 code units.
 * @typedef {{ start: number, text: string }} TextSpan
 */

/**
 * A text span with its rating. Without a sentiment, it is unrated or removed.
 * @typedef {TextSpan & { sentiment?: Sentiment, note?: string, id?: string, isSubmitted?: boolean }} Passage
 */

/**
 * @typedef {object} StoredPartial
 * @property {string} id
 * @property {string} text
 * @property {{ start: number } | null} focusRange
 * @property {{ start: number } | null} submittedRange
 * @property {Sentiment} sentiment
 * @property {string} note
 */

/**
 * @typedef {object} StoredFeedback
 * @property {string} turnId
 * @property {Sentiment} sentiment
 * @property {string | null} originalOutput
 * @property {string} createdAt
 * @property {StoredPartial[]} partials
 */

/**
 * An error that the server returned has a `code`. Errors without one are retried.
 * @typedef {Error & { code?: string, retryAfter?: number }} RequestError
 */

/** @typedef {() => Promise<unknown>} Job */

/**
 * @typedef {object} AnswerText
 * @property {string} text
 * @property {{ node: Text, offset: number, start: number, length: number }[]} words Each begins at
 *   `offset` in its node, and at `start` in `text`.
 */

/** @typedef {import("./element.js").ThumbnoteFeedback} FeedbackElement */
/** @typedef {import("./turn-feedback.js").TurnFeedback} TurnFeedback */

export {};
