/** The claim page: the target of the dashboard's "Open claim" link. */

import { h } from "../shared/dom.js";

const STAGES = ["reported", "assessment", "review", "approval", "paid"];

/** @param {number} amount */
const formatDollars = (amount) => `$${amount.toLocaleString("en")}`;

/** @param {import("./assistant.js").Claim} claim */
export function renderClaimPage(claim) {
  const currentStageIndex = STAGES.indexOf(claim.stage);
  const details = [
    ["Policy", `${claim.policy}, clause ${claim.clause}`],
    ["Waiting for", `The ${claim.missing}`],
    ["Estimate", formatDollars(claim.estimate)],
    ["Excess", formatDollars(claim.excess)],
  ];
  return [
    h(
      "div",
      { class: "heading" },
      h("div", {}, h("h1", {}, claim.title), h("p", { class: "muted" }, `Claim ${claim.id}`)),
      h("a", { class: "button primary", href: `./?claim=${claim.id}` }, "Ask about this claim"),
    ),
    h(
      "div",
      { class: "card" },
      h(
        "ol",
        { class: "stages", "aria-label": "Progress" },
        STAGES.map((stage, index) =>
          h(
            "li",
            { class: index <= currentStageIndex && "completed", "aria-current": index === currentStageIndex && "step" },
            stage,
          ),
        ),
      ),
      h(
        "dl",
        { class: "claim-details" },
        details.map(([name, value]) => h("div", {}, h("dt", { class: "muted" }, name), h("dd", {}, value))),
      ),
    ),
  ];
}
