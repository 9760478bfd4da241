/** The client of the demo's back end, and components that its pages share. */

import { h } from "../shared/dom.js";

/**
 * @typedef {{ id: string, title: string, policy: string, clause: string, stage: string,
 *   estimate: number, excess: number, missing: string }} Claim
 * @typedef {{ project: string, claims: Claim[], questions: Record<string, string> }} Catalog
 * @typedef {{ turnId: string, token: string, answer: string, version: string, promptFingerprint: string }} Turn
 */

/**
 * @param {string} path
 * @param {Record<string, string>} params
 * @returns {Promise<any>}
 */
export async function fetchJson(path, params = {}) {
  const response = await fetch(`${path}?${new URLSearchParams(params)}`).catch(() => null);
  if (!response?.ok) throw new Error(`Request for "${path}" failed. Check that the demo server is running.`);
  return response.json();
}

/**
 * Renders an answer with the feedback widget: a complete integration example. The token names the turn, and the
 * question, lookups and context come from the answer that the back end recorded.
 * @param {Turn} turn
 */
export function renderAnswerWithWidget(turn) {
  const id = `answer-${turn.turnId}`;
  return [
    h("p", { id, class: "answer" }, turn.answer),
    h(/** @type {any} */ ("thumbnote-feedback"), { for: id, "api-key": turn.token, surface: "app" }),
  ];
}

/**
 * @param {Claim} selectedClaim
 * @param {Claim[]} claims
 * @param {import("../shared/dom.js").Attributes} attributes
 */
export const renderClaimSelect = (selectedClaim, claims, attributes) =>
  h(
    "select",
    attributes,
    claims.map(({ id, title }) => h("option", { value: id, selected: id === selectedClaim.id }, `${id} · ${title}`)),
  );
