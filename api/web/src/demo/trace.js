/** The trace page: the target of the dashboard's "Open trace" link, in place of a tracing system. */

import { h } from "../shared/dom.js";

/** @param {import("./assistant.js").Claim} claim */
export function renderTracePage(claim) {
  const spans = [
    ["get_claim", `${claim.id}: ${claim.stage}`],
    ["get_policy", claim.policy],
    ["generate_answer", "A canned answer"],
  ];
  const traceId = new URLSearchParams(location.search).get("trace");
  return [
    h("div", {}, h("h1", {}, "Trace"), h("code", { class: "muted" }, traceId)),
    h(
      "div",
      { class: "card" },
      h("p", {}, "In your own project, this link opens your tracing system. Each demo answer takes these steps."),
      h(
        "dl",
        { class: "claim-details" },
        spans.map(([name, result]) => h("div", {}, h("dt", { class: "muted" }, name), h("dd", {}, result))),
      ),
    ),
  ];
}
