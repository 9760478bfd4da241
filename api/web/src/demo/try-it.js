/** The Try It page: runs one question through each prompt set. "Replay in Try It" links here. */

import { h, setChildren } from "../shared/dom.js";
import { fetchJson, renderAnswerWithWidget, renderClaimSelect } from "./assistant.js";

/** @param {import("./assistant.js").Claim} claim @param {import("./assistant.js").Catalog} catalogue */
export function renderTryItPage(claim, { claims, questions }) {
  const params = new URLSearchParams(location.search);
  const claimSelect = renderClaimSelect(claim, claims, {});
  const capabilitySelect = h(
    "select",
    {},
    Object.keys(questions).map((name) => h("option", { selected: name === params.get("capability") }, name)),
  );
  const questionInput = h("textarea", { rows: 2, maxlength: 500, required: true });
  questionInput.value = params.get("question") || questions[capabilitySelect.value];
  const results = h("div", { class: "results", "aria-live": "polite" });

  /** @param {SubmitEvent} event */
  async function handleSubmit(event) {
    event.preventDefault();
    try {
      /** @type {import("./assistant.js").Turn[]} */
      const turns = await fetchJson("answers", {
        claim: claimSelect.value,
        capability: capabilitySelect.value,
        question: questionInput.value,
        all: "true",
      });
      setChildren(
        results,
        turns.map((turn) =>
          h(
            "article",
            { class: "card" },
            h(
              "header",
              {},
              h("h2", {}, `Prompt version ${turn.version}`),
              turn === turns.at(-1) && h("span", { class: "chip positive" }, "Live"),
              h("code", { class: "muted" }, turn.promptFingerprint),
            ),
            renderAnswerWithWidget(turn),
          ),
        ),
      );
    } catch (error) {
      setChildren(results, h("p", { class: "negative", role: "alert" }, /** @type {Error} */ (error).message));
    }
  }

  /** @param {string} label @param {HTMLElement} control */
  const renderField = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);
  return [
    h(
      "div",
      { class: "heading" },
      h(
        "div",
        {},
        h("h1", {}, "Try It"),
        h("p", { class: "muted" }, "Run a question through each version of the prompts."),
      ),
    ),
    h(
      "form",
      { class: "card try-it-form", onsubmit: handleSubmit },
      renderField("Claim", claimSelect),
      renderField("Capability", capabilitySelect),
      renderField("Question", questionInput),
      h("button", { class: "button primary" }, "Run"),
    ),
    results,
  ];
}
