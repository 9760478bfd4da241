/** One side of a comparison: its conditions and its helpful rate. */

import { h } from "../shared/dom.js";
import { formatPromptSet } from "./comparison-sides.js";
import { renderGauge, renderRemovableTag } from "./components.js";
import { buildMetadataOptions, renderConditionForm } from "./condition-form.js";
import { TIME_CONDITIONS, formatConditionValue, getConditionLabel, omitConditions } from "./conditions.js";
import { DIMENSIONS } from "./dimensions.js";
import { countVotes, formatDateRange, formatInterval, formatPercent, formatPlural } from "./format.js";
import { renderIcon } from "./icons.js";
import { navigate, renderLink } from "./router.js";

/** @import { SideMenu, SideOption } from "./comparison-sides.js" */
/** @import { Conditions } from "./conditions.js" */
/** @import { SelectOption } from "./dimensions.js" */
/**
 * @typedef {object} Side
 * @property {import("./types.js").ViewContext} viewContext
 * @property {"A" | "B"} letter
 * @property {Conditions} conditions
 * @property {import("./types.js").VoteStats} stats
 * @property {{ date: string }[]} days Spans all of the side's feedback, ignoring the filters.
 * @property {SideMenu} [menu]
 * @property {string[]} metadataKeys
 * @property {{ id: string, name: string }[]} workloads
 * @property {Conditions} listFilters
 * @property {(conditions: Conditions) => import("./router.js").ParamChanges} buildParams Replaces this side.
 */

const CONDITION_NAMES = [...DIMENSIONS.map(({ name }) => name), "raters", ...TIME_CONDITIONS];

/** @param {Side} side @param {string} name */
function formatValue({ conditions, viewContext, workloads }, name) {
  const workloadOptions = workloads.map((workload) => /** @type {SelectOption} */ ([workload.id, workload.name]));
  return formatConditionValue(name, conditions[name], viewContext.project.timeZone, workloadOptions);
}

/** @param {Side} side */
export function renderSideCard(side) {
  const { letter, conditions, stats, days, menu, listFilters, buildParams } = side;
  const headerNames = menu?.names ?? TIME_CONDITIONS;
  const tags = Object.keys(omitConditions(conditions, headerNames)).map((name) =>
    renderRemovableTag(
      getConditionLabel(name),
      formatValue(side, name),
      buildParams(omitConditions(conditions, [name])),
    ),
  );
  const periodText = TIME_CONDITIONS.filter((name) => conditions[name])
    .map((name) => `${getConditionLabel(name)} ${formatValue(side, name)}`)
    .join(" · ");
  const rate = stats.helpfulRate;
  return h(
    "section",
    { class: `card side side-${letter.toLowerCase()}`, "aria-label": `Side ${letter}` },
    h(
      "div",
      { class: "side-header" },
      h("span", { class: "side-badge", "aria-hidden": "true" }, letter),
      menu ? renderMenu(side, menu) : h("h2", {}, periodText || "Any time"),
    ),
    tags.length > 0 && h("div", { class: "active-filters" }, tags),
    h("p", { class: "muted small" }, days.length > 0 && `Rated ${formatDateRange(days)}`),
    h("div", { class: "rate-row" }, h("strong", {}, rate ? formatPercent(rate.value) : "–"), rate && renderGauge(rate)),
    h(
      "p",
      { class: "side-footer muted" },
      h(
        "span",
        {},
        rate
          ? `helpful in ${formatPlural(countVotes(stats), "vote")} (${formatInterval(rate)})`
          : "No votes within these filters",
      ),
      stats.unhelpful > 0 && renderLink({ view: "recent", ...listFilters, ...conditions }, {}, "Read thumbs down"),
    ),
    renderConditionEditor(side),
  );
}

/** @param {Side} side @param {SideMenu} menu */
function renderMenu(side, { label, names, options, isTruncated }) {
  const { letter, conditions, buildParams } = side;
  const getKey = (/** @type {Conditions} */ values) => JSON.stringify(names.map((name) => values[name]));
  const renderOption = (/** @type {SideOption} */ option) =>
    h("option", { value: getKey(option.conditions) }, option.label);
  const select = h(
    "select",
    { id: `side-${letter}`, "aria-label": `${label} ${letter}`, onchange: handleChange },
    !options.some((option) => getKey(option.conditions) === getKey(conditions)) &&
      renderOption({ conditions, label: names.length > 1 ? formatPromptSet(conditions) : formatValue(side, names[0]) }),
    [...Map.groupBy(options, ({ group }) => group)].flatMap(([group, list]) =>
      group
        ? /** @type {HTMLElement} */ (h("optgroup", { label: group }, list.map(renderOption)))
        : list.map(renderOption),
    ),
    isTruncated && h("option", { disabled: true }, "Filter by capability or period for smaller sets"),
  );
  select.value = getKey(conditions);
  function handleChange() {
    const selectedOption = options.find((option) => getKey(option.conditions) === select.value);
    navigate(buildParams({ ...conditions, ...selectedOption?.conditions }));
  }
  return select;
}

/** @param {Side} side */
function renderConditionEditor({ letter, conditions, menu, metadataKeys, viewContext, buildParams }) {
  /** @type {SelectOption[]} */
  const allOptions = CONDITION_NAMES.map((name) => [name, getConditionLabel(name)]);
  allOptions.push(...buildMetadataOptions(metadataKeys));
  const summary = h("summary", { id: `add-condition-${letter}` }, renderIcon("chevron"), "Add a condition");
  const form = renderConditionForm({
    nameLabel: "Condition",
    nameOptions: allOptions.filter(([name]) => !menu?.names.includes(name)),
    getTimeZone: () => viewContext.project.timeZone,
    onAdd(name, value) {
      summary.focus();
      navigate(buildParams({ ...conditions, [name]: value }));
    },
    signal: viewContext.signal,
  });
  return h("details", { class: "disclosure small" }, summary, form);
}
