/** The Segments card: a comparison within each value of a dimension. */

import { h } from "../shared/dom.js";
import { VOTE_STATS_FIELDS, executeQuery } from "./api.js";
import { listAdjustedConfounders } from "./comparison-explanations.js";
import { renderAsync, renderCard, renderIntervalTable, setSelectOptions } from "./components.js";
import { NO_VALUE, findDimension, formatConditionValue } from "./conditions.js";
import { DIMENSIONS } from "./dimensions.js";
import { countVotes, formatPercent, formatPlural, formatSignedPoints, formatWholePercent } from "./format.js";
import { getParam, navigate } from "./router.js";

/** @import { Comparison } from "./comparison-result.js" */
/** @import { Dimension, SelectOption } from "./dimensions.js" */
/** @import { Estimate, VoteStats } from "./types.js" */
/**
 * @typedef {{ value: string | null, workload: { name: string } | null, a: VoteStats, b: VoteStats,
 *   difference: Estimate | null }} Segment
 */

const MAX_SEGMENT_COUNT = 30;
const SEGMENTS_QUERY = `query Segments($a: Scope!, $b: Scope!, $by: Dimension!) {
  compare(a: $a, b: $b) {
    segments(by: $by, first: ${MAX_SEGMENT_COUNT}) {
      value workload { name } a { ${VOTE_STATS_FIELDS} } b { ${VOTE_STATS_FIELDS} } difference { value low high }
    }
  }
}`;

/** @param {Comparison} result @param {{ a: object, b: object }} scopes @param {AbortSignal} signal */
export function renderSegmentsCard(result, scopes, signal) {
  if (!result.difference) return null;
  const confounder = listAdjustedConfounders(result)[0] ?? result.confounders[0];
  const dimension = findDimension(getParam("segments")) ?? DIMENSIONS.find(({ enumValue }) => enumValue === confounder);
  const select = h("select", {
    id: "segments",
    "aria-label": "Split by",
    onchange: ({ target }) => navigate({ segments: target.value }),
  });
  /** @type {SelectOption[]} */
  const options = DIMENSIONS.map(({ name, label }) => [name, label]);
  setSelectOptions(select, options, dimension?.name ?? "", "Split by…");
  return renderCard(
    {
      title: "Segments",
      subtitle: confounder ? "The helpful rates within each value" : "No difference in the mix of traffic was found",
      actions: select,
      className: "table-card",
    },
    dimension &&
      renderAsync(signal, async () => {
        const { compare } = await executeQuery(SEGMENTS_QUERY, { ...scopes, by: dimension.enumValue }, signal);
        return [
          renderSegmentTable(dimension, compare.segments, result),
          compare.segments.length === MAX_SEGMENT_COUNT &&
            h("p", { class: "muted small" }, `The ${MAX_SEGMENT_COUNT} largest segments.`),
        ];
      }),
  );
}

/** @param {Dimension} dimension @param {Segment[]} segments @param {Comparison} result */
function renderSegmentTable({ name, label }, segments, result) {
  /** @param {VoteStats} stats @param {VoteStats} totals */
  const renderRateCell = (stats, totals) =>
    h(
      "td",
      { class: "number" },
      stats.helpfulRate ? formatPercent(stats.helpfulRate.value) : "–",
      h("small", {}, formatPlural(countVotes(stats), "vote")),
      h("small", {}, `${formatWholePercent(countVotes(stats) / countVotes(totals))} of side`),
    );
  return renderIntervalTable(
    label,
    ["A", "B", "Change"],
    segments.map(({ value, workload, a, b, difference }) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, workload?.name ?? formatConditionValue(name, value ?? NO_VALUE, "UTC")),
        renderRateCell(a, result.a),
        renderRateCell(b, result.b),
        h("td", { class: "number strong" }, difference ? formatSignedPoints(difference.value) : "–"),
        h(
          "td",
          { class: "wide-only muted" },
          difference && `${formatSignedPoints(difference.low)} to ${formatSignedPoints(difference.high)} points`,
        ),
      ),
    ),
  );
}
