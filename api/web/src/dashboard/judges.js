/** The AI judges card: the statistics of AGENT raters, and how often each agrees with people. */

import { h } from "../shared/dom.js";
import { VOTE_STATS_FIELDS, executeQuery } from "./api.js";
import { renderAsync, renderCard, renderGauge, renderIntervalTable } from "./components.js";
import { buildScope, omitConditions } from "./conditions.js";
import { countVotes, formatCount, formatInterval, formatPercent, formatPlural } from "./format.js";
import { getParam, renderLink } from "./router.js";

/** @import { Estimate, VoteStats } from "./types.js" */
/**
 * @typedef {{ creatorUniqueId: string | null, turnCount: number, disagreementCount: number,
 *   agreementRate: Estimate | null, kappa: number | null }} JudgeAgreement
 */

export const HAS_JUDGES_FIELD = "judges: report(scope: { creatorTypes: [AGENT] }) { totals { feedbackCount } }";
const JUDGES_QUERY = `query Judges($scope: Scope, $judgeScope: Scope) {
  judges: report(scope: $judgeScope) { totals { ${VOTE_STATS_FIELDS} } }
  report(scope: $scope) { judgeAgreement { creatorUniqueId turnCount disagreementCount agreementRate { value low high } kappa } }
}`;

/** @param {any} data The result of a query with HAS_JUDGES_FIELD. */
export const hasJudges = (data) => data.judges.totals.feedbackCount > 0;

/**
 * Returns the filters that make a list match a report's counts: by default a list includes judges, and a report does not.
 * @param {any} data The result of a query with HAS_JUDGES_FIELD.
 * @returns {import("./conditions.js").Conditions}
 */
export const getListFilters = (data) => (hasJudges(data) && !getParam("raters") ? { raters: "people" } : {});

/** @param {import("./types.js").ViewContext} viewContext */
export function renderJudgesCard({ filters, signal }) {
  const variables = {
    scope: buildScope(omitConditions(filters, ["raters"])),
    judgeScope: buildScope({ ...filters, raters: "judges" }),
  };
  return renderCard(
    {
      title: "AI judges",
      subtitle: "Counted apart from people. Kappa is 0 for agreement by chance, and 1 for full agreement.",
      className: "table-card judges",
    },
    renderAsync(signal, async () => {
      const { judges, report } = await executeQuery(JUDGES_QUERY, variables, signal);
      return [renderJudgeTotals(judges.totals), report.judgeAgreement.length > 0 && renderTable(report.judgeAgreement)];
    }),
  );
}

/** @param {VoteStats} totals */
function renderJudgeTotals(totals) {
  const rate = totals.helpfulRate;
  if (!rate) return h("p", { class: "judge-totals muted" }, "No judge gave a thumbs up or down within these filters.");
  return h(
    "p",
    { class: "judge-totals" },
    h(
      "span",
      {},
      h("strong", {}, formatPercent(rate.value)),
      ` helpful in ${formatPlural(countVotes(totals), "rating")} (${formatInterval(rate)})`,
    ),
    renderLink({ view: "recent", show: "all", raters: "judges" }, {}, "Read their ratings"),
  );
}

/** @param {JudgeAgreement[]} agreements */
function renderTable(agreements) {
  /** @param {JudgeAgreement} agreement */
  function renderRow({ creatorUniqueId, turnCount, disagreementCount, agreementRate: rate, kappa }) {
    const name = h(
      "div",
      { class: "set-name" },
      h("span", { class: !creatorUniqueId && "muted" }, creatorUniqueId ?? "Unnamed"),
      creatorUniqueId &&
        disagreementCount > 0 &&
        renderLink(
          { view: "recent", show: "all", raters: null, disagreesWith: creatorUniqueId },
          { class: "small" },
          formatPlural(disagreementCount, "disagreement"),
        ),
    );
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      h("td", { class: "number" }, formatCount(turnCount)),
      h("td", { class: "number" }, kappa === null ? "–" : kappa.toFixed(2)),
      h("td", { class: "number strong" }, rate ? formatPercent(rate.value) : "–"),
      h(
        "td",
        { class: "wide-only" },
        rate && h("div", { class: "interval" }, renderGauge(rate), h("span", { class: "muted" }, formatInterval(rate))),
      ),
    );
  }
  return renderIntervalTable("Judge", ["Both rated", "Kappa", "Agrees"], agreements.map(renderRow));
}
