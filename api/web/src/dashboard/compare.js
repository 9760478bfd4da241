/** The Compare view: two scopes side by side, and whether their difference is significant. */

import { h } from "../shared/dom.js";
import { VOTE_STATS_FIELDS, executeQuery } from "./api.js";
import { renderReasonChanges, renderVerdict } from "./comparison-result.js";
import { renderSegmentsCard } from "./comparison-segments.js";
import {
  areSidesDisjoint,
  buildSideParams,
  readSide,
  selectPeriods,
  selectPromptSets,
  selectValues,
} from "./comparison-sides.js";
import { renderClearFiltersLink, renderField, renderNotice, setSelectOptions } from "./components.js";
import { buildMetadataOptions } from "./condition-form.js";
import {
  TIME_CONDITIONS,
  buildScope,
  findDimension,
  getConditionLabel,
  getMetadataKey,
  omitConditions,
} from "./conditions.js";
import { DIMENSIONS } from "./dimensions.js";
import { countVotes } from "./format.js";
import { renderIcon } from "./icons.js";
import { HAS_JUDGES_FIELD, getListFilters } from "./judges.js";
import { getPromptSetKey } from "./prompt-history.js";
import { getParam, navigate, renderLink, replaceParams } from "./router.js";
import { renderSideCard } from "./side-card.js";
import { formatZonedTime, parseZonedTime } from "./time-zones.js";

/** @import { Conditions } from "./conditions.js" */
/** @import { SelectOption } from "./dimensions.js" */
/** @import { ViewContext } from "./types.js" */

const SETUP_QUERY = `query CompareSetup { metadataKeys ${HAS_JUDGES_FIELD} }`;
const COMPARE_QUERY = `query Compare($a: Scope!, $b: Scope!, $unfilteredA: Scope, $unfilteredB: Scope, $hasWorkload: Boolean!) {
  a: report(scope: $unfilteredA) { series { date } }
  b: report(scope: $unfilteredB) { series { date } }
  workloads @include(if: $hasWorkload) { id name }
  compare(a: $a, b: $b) {
    a { ${VOTE_STATS_FIELDS} }
    b { ${VOTE_STATS_FIELDS} }
    difference { value low high }
    adjustedDifference { value low high }
    verdict votesNeeded
    confounders unadjustedConfounders isChangedByMix
    isChangedByRaters
    reasons { reason { id label } rateA rateB }
  }
}`;
const RATERS_QUERY = `query CompareRaters($a: Scope!, $b: Scope!) {
  compare(a: $a, b: $b) { raterCount topRaterShare topRaterSide }
}`;
// RATERS_QUERY scans the records. Above this many votes it runs only if it explains the verdict.
const MAX_VOTES_FOR_RATER_SCAN = 20_000;
/** The values of the parameter `by`, other than metadata keys. @type {SelectOption[]} */
const KIND_OPTIONS = [
  ["", "Prompt set"],
  ["time", "Before and after"],
  ...DIMENSIONS.filter(({ name }) => name !== "promptFingerprint").map(
    ({ name, label }) => /** @type {SelectOption} */ ([name, label]),
  ),
];

/** @param {Conditions} conditions */
const serializeConditions = (conditions) => JSON.stringify(Object.entries(conditions).sort());

/** @param {ViewContext} viewContext */
function selectSides({ filters, signal }) {
  const kind = getParam("by");
  if (kind === "time") return selectPeriods(filters);
  return findDimension(kind) || getMetadataKey(kind)
    ? selectValues(kind, filters, signal)
    : selectPromptSets(filters, signal);
}

/** @param {ViewContext} viewContext */
export async function renderCompareView(viewContext) {
  const { project, signal } = viewContext;
  const [setup, selection] = await Promise.all([executeQuery(SETUP_QUERY, {}, signal), selectSides(viewContext)]);
  const toolbar = renderToolbar(setup.metadataKeys, project.timeZone);
  if (!selection.sides) {
    const notice = renderNotice(...selection.emptyNotice, renderClearFiltersLink());
    return h("div", { class: "stack" }, toolbar, h("div", { class: "card" }, notice));
  }

  const [a, b] = selection.sides;
  // The defaults depend on the data, so a copied link must name both sides.
  signal.throwIfAborted();
  replaceParams(buildSideParams(a, b));
  const [filteredA, filteredB] = [a, b].map((side) => ({ ...selection.filters, ...side }));
  const scopes = { a: buildScope(filteredA), b: buildScope(filteredB) };
  const variables = {
    ...scopes,
    unfilteredA: buildScope(a),
    unfilteredB: buildScope(b),
    hasWorkload: Boolean(a.workloadId || b.workloadId),
  };
  const data = await executeQuery(COMPARE_QUERY, variables, signal);
  /** @type {import("./comparison-result.js").Comparison} */
  const result = data.compare;
  const voteCount = countVotes(result.a) + countVotes(result.b);
  if (result.isChangedByRaters || (result.difference && voteCount <= MAX_VOTES_FOR_RATER_SCAN))
    Object.assign(result, (await executeQuery(RATERS_QUERY, scopes, signal)).compare);
  const common = {
    viewContext,
    menu: selection.menu,
    metadataKeys: setup.metadataKeys,
    workloads: data.workloads ?? [],
    listFilters: getListFilters(setup),
  };
  const sides = h(
    "div",
    { class: "sides" },
    renderSideCard({
      ...common,
      letter: "A",
      conditions: a,
      stats: result.a,
      days: data.a.series,
      // A prompt set of another capability gets its own counterpart.
      buildParams: (side) =>
        buildSideParams(
          side,
          getPromptSetKey(side) !== getPromptSetKey(a) &&
            !getParam("by") &&
            (side.capability !== b.capability || side.promptFingerprint === b.promptFingerprint)
            ? omitConditions(b, ["capability", "promptFingerprint"])
            : b,
        ),
    }),
    renderLink(
      buildSideParams(b, a),
      { id: "swap", class: "button square", "aria-label": "Swap A and B", title: "Swap A and B" },
      renderIcon("swap"),
    ),
    renderSideCard({
      ...common,
      letter: "B",
      conditions: b,
      stats: result.b,
      days: data.b.series,
      buildParams: (side) => buildSideParams(a, side),
    }),
  );
  if (serializeConditions(filteredA) === serializeConditions(filteredB)) {
    const title = `A and B are the same ${getParam("by") ? "feedback" : "prompt set"}`;
    const notice = renderNotice(title, "Pick another one for either side.");
    return h("div", { class: "stack" }, toolbar, sides, h("div", { class: "card" }, notice));
  }
  return h(
    "div",
    { class: "stack" },
    toolbar,
    sides,
    renderVerdict(result, listCaveats(filteredA, filteredB)),
    renderSegmentsCard(result, scopes, signal),
    renderReasonChanges(result),
  );
}

/** Returns the limitations of a verdict that follow from the choice of sides. @param {Conditions} a @param {Conditions} b */
function listCaveats(a, b) {
  const caveats = [];
  if (!areSidesDisjoint({ raters: "people", ...a }, { raters: "people", ...b }))
    caveats.push("The same vote can be on both sides, so the interval is not reliable.");
  if (!getParam("by") && a.capability !== b.capability)
    caveats.push("These sets belong to different capabilities, so the prompts are not all that differs.");
  const differences = Object.keys({ ...a, ...b })
    .filter((name) => a[name] !== b[name])
    .map((name) => (TIME_CONDITIONS.includes(name) ? "Time" : getConditionLabel(name)));
  if (!caveats.length && new Set(differences).size > 1) {
    const labels = [...new Set(differences)].join(", ");
    caveats.push(`The sides differ in several conditions (${labels}), so the result is that of all of them together.`);
  }
  if ([a, b].some(({ raters }) => raters && raters !== "people"))
    caveats.push("This counts the ratings of AI judges. People may decide differently.");
  return caveats;
}

/** @param {string[]} metadataKeys @param {string} timeZone */
function renderToolbar(metadataKeys, timeZone) {
  const kindSelect = h("select", {
    id: "compare-by",
    "aria-label": "Compare by",
    onchange: ({ target }) => navigate({ ...buildSideParams({}, {}), by: target.value, segments: null }),
  });
  const metadataOptions = buildMetadataOptions(metadataKeys).map(
    ([name, key]) => /** @type {SelectOption} */ ([name, `Metadata: ${key}`]),
  );
  setSelectOptions(kindSelect, [...KIND_OPTIONS, ...metadataOptions], getParam("by"));
  return h(
    "div",
    { class: "compare-toolbar" },
    renderField("Compare by", kindSelect),
    getParam("by") === "time" && renderChangeTimeForm(timeZone),
  );
}

/** @param {string} timeZone */
function renderChangeTimeForm(timeZone) {
  const [a, b] = [readSide("a"), readSide("b")];
  const input = h("input", { id: "change-time", type: "datetime-local", max: "9999-12-31T23:59", required: true });
  // The sides may have been swapped.
  input.value = formatZonedTime((a.until && b.since) ?? a.since ?? "", timeZone);
  /** @param {SubmitEvent} event */
  function handleSubmit(event) {
    event.preventDefault();
    const timestamp = parseZonedTime(input.value, timeZone);
    navigate(
      buildSideParams(
        { ...omitConditions(a, TIME_CONDITIONS), until: timestamp },
        { ...omitConditions(b, TIME_CONDITIONS), since: timestamp },
      ),
    );
  }
  return h(
    "form",
    { onsubmit: handleSubmit },
    renderField(`Time of the change (${timeZone})`, input),
    h("button", { id: "apply-time", class: "button" }, "Apply"),
  );
}
