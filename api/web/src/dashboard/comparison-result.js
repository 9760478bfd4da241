/** Renders a comparison: the verdict, the interval of the difference, and the change per reason. */

import { h } from "../shared/dom.js";
import {
  describeMix,
  describeRaters,
  describeVerdict,
  listAdjustedConfounders,
  listDataCaveats,
} from "./comparison-explanations.js";
import { renderCard, renderNotice } from "./components.js";
import { formatCount, formatPercent, formatSignedPoints } from "./format.js";

/** @typedef {import("./types.js").Estimate} Estimate */
/**
 * @typedef {object} Comparison
 * @property {import("./types.js").VoteStats} a
 * @property {import("./types.js").VoteStats} b
 * @property {Estimate | null} difference
 * @property {Estimate | null} adjustedDifference
 * @property {string[]} confounders
 * @property {string[]} unadjustedConfounders
 * @property {boolean} isChangedByMix
 * @property {boolean} isChangedByRaters
 * @property {number} [raterCount] Absent, like the next two, if the raters were not fetched.
 * @property {number | null} [topRaterShare]
 * @property {"A" | "B" | null} [topRaterSide]
 * @property {"A_BETTER" | "B_BETTER" | "INCONCLUSIVE"} verdict
 * @property {number | null} votesNeeded
 * @property {{ reason: import("./types.js").Reason, rateA: number | null, rateB: number | null }[]} reasons
 */

const AXIS_LIMITS = [0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1];

/** @param {Comparison} result @param {string[]} scopeCaveats The limitations that follow from the choice of sides. */
export function renderVerdict(result, scopeCaveats) {
  const { verdict, adjustedDifference } = result;
  const [title, detail] = describeVerdict(result);
  const className = { A_BETTER: "side-a", B_BETTER: "side-b", INCONCLUSIVE: "inconclusive" }[verdict];
  const caveats = [...scopeCaveats, ...listDataCaveats(result)];
  const notes = [describeMix(result), describeRaters(result), ...caveats].filter(Boolean);
  const isActionable = verdict !== "INCONCLUSIVE" && !caveats.length;
  return h(
    "section",
    { class: `card verdict ${className}`, "aria-label": "Verdict" },
    h(
      "div",
      { class: "verdict-text" },
      h("h2", {}, title),
      h("p", {}, detail),
      notes.map((note) => h("p", { class: "verdict-note" }, note)),
      adjustedDifference &&
        !caveats.length &&
        h(
          "p",
          { class: "muted small" },
          `The 95% interval stays valid however often you look${isActionable ? ", so you can act on this result" : ""}.`,
        ),
    ),
    adjustedDifference && renderDifferencePlot(adjustedDifference, listAdjustedConfounders(result).length > 0),
  );
}

/** @param {Estimate} difference @param {boolean} isAdjusted */
function renderDifferencePlot({ value, low, high }, isAdjusted) {
  const axisLimit = AXIS_LIMITS.find((scale) => scale >= Math.max(-low, high) * 1.1) ?? 1;
  /** @param {number} difference */
  const toAxisFraction = (difference) => Math.max(0, Math.min(1, (difference / axisLimit + 1) / 2));
  const label = `B minus A: ${formatSignedPoints(value)} points, 95% interval ${formatSignedPoints(low)} to ${formatSignedPoints(high)}`;
  return h(
    "div",
    {
      class: "difference",
      role: "img",
      "aria-label": label,
      "--value": toAxisFraction(value),
      "--low": toAxisFraction(low),
      "--high": toAxisFraction(high),
    },
    h(
      "div",
      { class: "difference-labels" },
      h("span", { class: "side-a" }, "← A is better"),
      h("span", { class: "side-b" }, "B is better →"),
    ),
    h("div", { class: "difference-plot" }, h("strong", {}, formatSignedPoints(value)), h("span", { class: "gauge" })),
    h(
      "div",
      { class: "difference-axis" },
      h("span", {}, `−${formatCount(axisLimit * 100)}`),
      h("span", {}, "0"),
      h("span", {}, `+${formatCount(axisLimit * 100)}`),
    ),
    h(
      "p",
      {},
      `B minus A in points${isAdjusted ? " at an equal mix" : ""}, from ${formatSignedPoints(low)} to ${formatSignedPoints(high)}`,
    ),
  );
}

/** @param {Comparison} result */
export function renderReasonChanges({ reasons, difference }) {
  if (!difference) return null;
  const header = {
    title: "Which reasons moved",
    subtitle: "Share of all votes that give each reason",
    className: "table-card",
  };
  const changes = reasons
    .map(({ reason, rateA, rateB }) => ({ label: reason.label, a: rateA ?? 0, b: rateB ?? 0 }))
    .filter(({ a, b }) => a || b)
    .sort((x, y) => Math.abs(y.b - y.a) - Math.abs(x.b - x.a));
  if (!changes.length)
    return renderCard(header, renderNotice("No reasons given", "Neither side has a thumbs down with a reason."));
  const maxRate = Math.max(...changes.flatMap(({ a, b }) => [a, b]));
  return renderCard(
    header,
    h(
      "table",
      { class: "data-table reason-changes" },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          h("th", { scope: "col" }, "Reason"),
          ["A", "B", "Change"].map((label) => h("th", { scope: "col", class: "number" }, label)),
          h("td", { class: "wide-only" }),
        ),
      ),
      h(
        "tbody",
        {},
        changes.map(({ label, a, b }) =>
          h(
            "tr",
            {},
            h("th", { scope: "row" }, label),
            h("td", { class: "number" }, formatPercent(a)),
            h("td", { class: "number" }, formatPercent(b)),
            h("td", { class: "number strong" }, formatSignedPoints(b - a)),
            h(
              "td",
              { class: "wide-only" },
              h("span", { class: "bar side-a", "--share": a / maxRate }),
              h("span", { class: "bar side-b", "--share": b / maxRate }),
            ),
          ),
        ),
      ),
    ),
  );
}
