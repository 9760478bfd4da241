/** The Overview view: the helpful rate, its trend, the reasons, and the group tables. */

import { h } from "../shared/dom.js";
import { VOTE_STATS_FIELDS, executeQuery } from "./api.js";
import {
  renderAsync,
  renderCard,
  renderClearFiltersLink,
  renderGauge,
  renderNotice,
  renderSegmentedControl,
} from "./components.js";
import { countVotes, formatCount, formatInterval, formatPercent, formatPlural } from "./format.js";
import {
  LARGEST_GROUPS_FIELDS,
  renderCapabilityCard,
  renderMetadataCard,
  renderPromptSetCard,
} from "./group-tables.js";
import { HAS_JUDGES_FIELD, getListFilters, hasJudges, renderJudgesCard } from "./judges.js";
import { renderOnboarding } from "./onboarding.js";
import { getParam, hasActiveFilters, refreshView, renderLink } from "./router.js";
import { TrendChart } from "./trend-chart.js";

/** @typedef {import("./conditions.js").Conditions} Conditions */
/** @typedef {import("./types.js").ViewContext} ViewContext */
/**
 * @typedef {import("./types.js").VoteStats & {
 *   feedbackCount: number,
 *   answerCount: number,
 *   ratedShare: number | null,
 *   partials: { total: number, negative: number },
 *   reasons: { reason: import("./types.js").Reason, count: number }[],
 * }} Totals
 */

const OVERVIEW_QUERY = `query Overview($scope: Scope) {
  report(scope: $scope) {
    pending
    totals {
      ${VOTE_STATS_FIELDS} feedbackCount answerCount ratedShare
      partials { total negative } reasons { reason { id label } count }
    }
    months: series(interval: MONTH) { date }
    ${LARGEST_GROUPS_FIELDS}
  }
  metadataKeys
  ${HAS_JUDGES_FIELD}
}`;
const TREND_QUERY = `query Trend($scope: Scope, $interval: Interval!) {
  report(scope: $scope) { series(interval: $interval) { date stats { ${VOTE_STATS_FIELDS} } } }
}`;
const INTERVALS = ["Day", "Week", "Month"];

/** @param {ViewContext} viewContext */
export async function renderOverview(viewContext) {
  const data = await executeQuery(OVERVIEW_QUERY, { scope: viewContext.scope }, viewContext.signal);
  const { report, metadataKeys } = data;
  const listFilters = getListFilters(data);
  const tableContext = { ...viewContext, listFilters };
  const judgesCard = hasJudges(data) && renderJudgesCard(viewContext);
  const pendingNotice =
    report.pending > 0 &&
    h(
      "p",
      { class: "pending-notice", role: "status" },
      `${formatPlural(report.pending, "change")} not counted yet.`,
      h("button", { class: "button ghost", onclick: refreshView }, "Refresh"),
    );
  if (!report.totals.feedbackCount) {
    const notice = hasActiveFilters()
      ? renderNotice(
          "No feedback matches these filters",
          "Try a longer period or fewer filters.",
          renderClearFiltersLink(),
        )
      : judgesCard && renderNotice("No feedback from people yet", "So far only AI judges have rated answers.");
    return h(
      "div",
      { class: "stack" },
      pendingNotice,
      report.totals.answerCount > 0 && renderSummaryTiles(report.totals, listFilters),
      notice ? h("div", { class: "card" }, notice) : renderOnboarding(viewContext),
      judgesCard,
    );
  }
  return h(
    "div",
    { class: "stack" },
    pendingNotice,
    renderSummaryTiles(report.totals, listFilters),
    h(
      "div",
      { class: "chart-row" },
      renderTrendCard(viewContext, report.months.length),
      renderReasonsCard(report.totals, listFilters),
    ),
    renderCapabilityCard(tableContext, report.capabilities),
    renderPromptSetCard(tableContext, report.promptSets),
    metadataKeys.length > 0 && renderMetadataCard(tableContext, metadataKeys),
    judgesCard,
  );
}

/** @param {Totals} totals @param {Conditions} listFilters */
function renderSummaryTiles(totals, listFilters) {
  const rate = totals.helpfulRate;
  /**
   * @param {string} label
   * @param {number} value
   * @param {string} showParam
   * @param {string} detail
   */
  const renderTile = (label, value, showParam, detail) =>
    renderLink(
      { view: "recent", show: showParam, ...listFilters },
      { class: "tile" },
      h("span", { class: "tile-label" }, label),
      h("strong", {}, formatCount(value)),
      h("span", { class: "muted" }, detail),
    );
  return h(
    "div",
    { class: "card summary-tiles" },
    h(
      "section",
      { class: "tile rate", "aria-label": "Helpful rate" },
      h("h2", { class: "tile-label" }, "Helpful rate"),
      h(
        "div",
        { class: "rate-row" },
        h("strong", {}, rate ? formatPercent(rate.value) : "–"),
        rate && renderGauge(rate),
      ),
      h(
        "p",
        { class: "muted" },
        rate
          ? `95% interval ${formatInterval(rate)}, from ${formatPlural(countVotes(totals), "vote")}`
          : "No thumbs up or down yet",
      ),
    ),
    renderTile("Helpful", totals.helpful, "up", "thumbs up"),
    renderTile("Not helpful", totals.unhelpful, "", "thumbs down"),
    renderTile("Highlights", totals.partials.total, "highlighted", `${formatCount(totals.partials.negative)} disliked`),
    totals.answerCount > 0 &&
      h(
        "section",
        { class: "tile answers", "aria-label": "Answers" },
        h("h2", { class: "tile-label" }, "Answers"),
        h("strong", {}, formatCount(totals.answerCount)),
        h("span", { class: "muted" }, `${formatPercent(totals.ratedShare ?? 0)} rated`),
      ),
  );
}

/** @param {ViewContext} viewContext @param {number} monthCount The number of months that the feedback spans. */
function renderTrendCard({ scope, signal }, monthCount) {
  const defaultInterval = monthCount <= 4 ? "Day" : monthCount <= 24 ? "Week" : "Month";
  const interval = INTERVALS.find((name) => name.toLowerCase() === getParam("interval")) ?? defaultInterval;
  const actions = renderSegmentedControl(
    "Interval",
    INTERVALS.map((name) => [name, { interval: name.toLowerCase() }, name === interval]),
  );
  return renderCard(
    { title: "Trend", subtitle: "Helpful rate with its 95% interval", actions, className: "trend" },
    renderAsync(signal, async () => {
      const { report } = await executeQuery(TREND_QUERY, { scope, interval: interval.toUpperCase() }, signal);
      /** @type {import("./types.js").SeriesPoint[]} */
      const series = report.series;
      if (!series.some(({ stats }) => stats.helpfulRate))
        return renderNotice("No votes to draw", "The trend needs a thumbs up or down.");
      return new TrendChart(series, interval);
    }),
  );
}

/** @param {Totals} totals @param {Conditions} listFilters */
function renderReasonsCard(totals, listFilters) {
  const reasonCounts = totals.reasons.filter((entry) => entry.count).sort((a, b) => b.count - a.count);
  const header = { title: "Reasons", subtitle: "Share of thumbs down that give each one" };
  if (!reasonCounts.length)
    return renderCard(header, renderNotice("No reasons given", "They appear when someone explains a thumbs down."));
  return renderCard(
    header,
    h(
      "ul",
      { class: "reasons" },
      reasonCounts.map(({ reason, count: voteCount }) =>
        h(
          "li",
          {},
          renderLink(
            { view: "recent", reason: reason.id, ...listFilters },
            {},
            h("span", {}, reason.label),
            h("strong", {}, formatCount(voteCount)),
            h("span", { class: "muted" }, formatPercent(voteCount / totals.unhelpful)),
            h("span", { class: "bar", "--share": voteCount / totals.unhelpful }),
          ),
        ),
      ),
    ),
  );
}
