/** The By capability, By prompt set and By metadata tables. */

import { h, setChildren } from "../shared/dom.js";
import { VOTE_STATS_FIELDS, executeQuery } from "./api.js";
import {
  renderAsync,
  renderCard,
  renderFingerprint,
  renderGauge,
  renderIntervalTable,
  setSelectOptions,
} from "./components.js";
import { METADATA_PREFIX, NO_VALUE, NO_VALUE_LABEL } from "./conditions.js";
import { CAPABILITY, PROMPT_SET_DIMENSIONS, buildGroupsField } from "./dimensions.js";
import { countVotes, formatCount, formatInterval, formatPercent } from "./format.js";
import { toPromptSet } from "./prompt-history.js";
import { getParam, navigate, renderLink } from "./router.js";

/** @typedef {import("./types.js").Group} Group */
/** @typedef {import("./conditions.js").Conditions} Conditions */
/** @typedef {import("./types.js").ViewContext & { listFilters: Conditions }} ViewContext */
/** @typedef {import("../shared/dom.js").Child} Child */

const INITIAL_ROW_COUNT = 12;
const MAX_METADATA_ROW_COUNT = 100;
const STATS_FIELD = `stats { ${VOTE_STATS_FIELDS} }`;
const METADATA_QUERY = `query MetadataGroups($scope: Scope, $key: String!) {
  report(scope: $scope) { byMetadata(key: $key, first: ${MAX_METADATA_ROW_COUNT}) { value ${STATS_FIELD} } }
}`;

/** A project can have thousands of groups. One extra row is fetched to detect whether more exist. */
export const LARGEST_GROUPS_FIELDS = `
  capabilities: ${buildGroupsField([CAPABILITY], INITIAL_ROW_COUNT + 1, STATS_FIELD)}
  promptSets: ${buildGroupsField(PROMPT_SET_DIMENSIONS, INITIAL_ROW_COUNT + 1, STATS_FIELD)}`;

const renderPlaceholder = (text = NO_VALUE_LABEL) => h("span", { class: "muted" }, text);

/** @param {ViewContext} viewContext @param {Group[]} largestGroups */
export function renderCapabilityCard(viewContext, largestGroups) {
  return renderCard(
    { title: "By capability", className: "table-card" },
    renderExpandableTable(
      viewContext,
      largestGroups,
      `byCapability { capability ${STATS_FIELD} }`,
      renderCapabilityTable,
    ),
  );
}

/** @param {ViewContext} viewContext @param {Group[]} largestGroups */
export function renderPromptSetCard(viewContext, largestGroups) {
  return renderCard(
    { title: "By prompt set", subtitle: "The same prompt versions give the same fingerprint", className: "table-card" },
    renderExpandableTable(
      viewContext,
      largestGroups,
      `byPromptSet { capability promptFingerprint ${STATS_FIELD} }`,
      renderPromptSetTable,
    ),
  );
}

/** @param {ViewContext} viewContext @param {string[]} keys Not empty. */
export function renderMetadataCard({ scope, listFilters, signal }, keys) {
  const key = getParam("groupBy") || keys[0];
  const name = METADATA_PREFIX + key;
  const select = h("select", {
    id: "group-by",
    "aria-label": "Group by",
    onchange: ({ target }) => navigate({ groupBy: target.value }),
  });
  setSelectOptions(
    select,
    keys.map((option) => [option, option]),
    key,
  );
  return renderCard(
    { title: "By metadata", actions: select, className: "table-card" },
    renderAsync(signal, async () => {
      const { report } = await executeQuery(METADATA_QUERY, { scope, key }, signal);
      /** @type {{ value: string | null, stats: import("./types.js").VoteStats }[]} */
      const groups = report.byMetadata;
      const rows = groups.map(({ value, stats }) => {
        const filters = { [name]: value ?? NO_VALUE };
        const rowName = h(
          "div",
          { class: "set-name" },
          renderLink(filters, {}, value ?? renderPlaceholder()),
          groups.length > 1 &&
            renderLink({ view: "compare", by: name, [`b.${name}`]: filters[name] }, { class: "small" }, "Compare"),
        );
        return renderRow(rowName, stats, { ...listFilters, ...filters });
      });
      return [
        renderTable(key, rows),
        groups.length === MAX_METADATA_ROW_COUNT &&
          h("p", { class: "muted small" }, `The ${MAX_METADATA_ROW_COUNT} largest values.`),
      ];
    }),
  );
}

/**
 * Renders the largest groups, with a button that fetches all of them.
 * @param {ViewContext} viewContext
 * @param {Group[]} largestGroups
 * @param {string} allGroupsField The report field that returns every group.
 * @param {(groups: Group[], listFilters: Conditions, isComplete: boolean) => HTMLElement} renderGroups
 */
function renderExpandableTable({ scope, listFilters, signal }, largestGroups, allGroupsField, renderGroups) {
  if (largestGroups.length <= INITIAL_ROW_COUNT) return renderGroups(largestGroups, listFilters, true);
  const container = h(
    "div",
    { tabindex: -1 },
    renderGroups(largestGroups.slice(0, INITIAL_ROW_COUNT), listFilters, false),
    h("button", { class: "button ghost show-all", onclick: showAllGroups }, "Show all"),
  );
  function showAllGroups() {
    setChildren(
      container,
      renderAsync(signal, async () => {
        const { report } = await executeQuery(
          `query Groups($scope: Scope) { report(scope: $scope) { all: ${allGroupsField} } }`,
          { scope },
          signal,
        );
        return renderGroups(report.all, listFilters, true);
      }),
    );
    container.focus({ preventScroll: true });
  }
  return container;
}

/** @param {Group[]} groups @param {Conditions} listFilters */
function renderCapabilityTable(groups, listFilters) {
  return renderTable(
    "Capability",
    groups.map(({ capability, stats }) => {
      const filters = { capability: capability ?? NO_VALUE };
      return renderRow(renderLink(filters, {}, capability ?? renderPlaceholder()), stats, {
        ...listFilters,
        ...filters,
      });
    }),
  );
}

/**
 * @param {Group[]} groups
 * @param {Conditions} listFilters
 * @param {boolean} isComplete If false, a set to compare with may exist outside `groups`.
 */
function renderPromptSetTable(groups, listFilters, isComplete) {
  /** @param {Group[]} sets */
  const sumVotes = (sets) => sets.reduce((sum, { stats }) => sum + countVotes(stats), 0);
  const setsByCapability = [...Map.groupBy(groups, ({ capability }) => capability).values()];
  setsByCapability.sort((a, b) => sumVotes(b) - sumVotes(a));
  return renderTable(
    "Prompt set",
    setsByCapability.flatMap((sets) =>
      sets.map((group) => {
        const { capability, promptFingerprint, stats } = group;
        const set = toPromptSet(group);
        const sideParams = { "b.capability": set.capability, "b.promptFingerprint": set.promptFingerprint };
        const name = h(
          "div",
          { class: "set-name" },
          h("span", {}, capability ?? renderPlaceholder("No capability")),
          promptFingerprint ? renderFingerprint(promptFingerprint) : renderPlaceholder("No fingerprint"),
          (sets.length > 1 || (!isComplete && promptFingerprint)) &&
            renderLink({ view: "compare", ...sideParams, promptFingerprint: null }, { class: "small" }, "Compare"),
        );
        return renderRow(name, stats, { ...listFilters, ...set });
      }),
    ),
  );
}

/**
 * @param {Child} name
 * @param {import("./types.js").VoteStats} stats
 * @param {Conditions} filters Selects exactly this row.
 */
function renderRow(name, stats, filters) {
  const rate = stats.helpfulRate;
  /**
   * @param {number} voteCount
   * @param {string} showParam
   * @param {string} label
   */
  const renderCountCell = (voteCount, showParam, label) =>
    h(
      "td",
      { class: "number" },
      voteCount
        ? renderLink(
            { view: "recent", show: showParam, ...filters },
            { class: "count-link", title: `Read the answers rated ${label}` },
            formatCount(voteCount),
          )
        : formatCount(voteCount),
    );
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, name),
    renderCountCell(stats.helpful, "up", "helpful"),
    renderCountCell(stats.unhelpful, "", "not helpful"),
    h("td", { class: "number strong" }, rate ? formatPercent(rate.value) : "–"),
    h(
      "td",
      { class: "wide-only" },
      rate && h("div", { class: "interval" }, renderGauge(rate), h("span", { class: "muted" }, formatInterval(rate))),
    ),
  );
}

/** @param {string} firstColumnLabel @param {HTMLElement[]} rows */
function renderTable(firstColumnLabel, rows) {
  return renderIntervalTable(firstColumnLabel, ["Helpful", "Not helpful", "Rate"], rows);
}
