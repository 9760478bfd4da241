/** Distinguishes a regenerated answer from one that is still streaming or was rendered again. */

import { extractText } from "./text.js";

// Markdown that a renderer consumes: link destinations, list numbers and the language of a code fence.
const MARKDOWN_SYNTAX = /\]\(\S*|^\s*\d+[.)]\s|```\w+/gm;
const NON_WORD_CHARACTERS = /[^\p{L}\p{N}\p{M}\p{ExtPict}]/gu;

/** Returns `text` without white space, punctuation and Markdown syntax. @param {string} text */
export const normalizeText = (text) => text.replace(MARKDOWN_SYNTAX, "").replace(NON_WORD_CHARACTERS, "");

/**
 * Returns the normalized text of `answer`. Buttons are skipped, because a label such as "Copy" changes on its own.
 * @param {Element | null} answer
 */
export const readNormalizedText = (answer) => normalizeText(extractText(answer, "button").text);

/**
 * Returns whether one normalized text is a prefix of the other, or `current` only adds a short label to `previous`.
 * @param {string} previous
 * @param {string} current
 */
export const isSameAnswer = (previous, current) =>
  current.startsWith(previous) ||
  previous.startsWith(current) ||
  (current.includes(previous) && previous.length > current.length * 0.9);
