/** The filter bar above every view. Its controls persist across renders, so that typing is not interrupted. */

import { h, setChildren } from "../shared/dom.js";
import { executeQuery } from "./api.js";
import { renderField, renderRemovableTag, setSelectOptions } from "./components.js";
import { buildMetadataOptions, renderConditionForm } from "./condition-form.js";
import { NO_VALUE, NO_VALUE_LABEL, RATER_OPTIONS, formatConditionValue, getConditionLabel } from "./conditions.js";
import { DIMENSIONS, getOptionSource } from "./dimensions.js";
import { renderIcon } from "./icons.js";
import { buildClearedFilters, getParam, navigate, readConditions, renderLink } from "./router.js";

/** @import { Dimension, SelectOption } from "./dimensions.js" */

const PERIOD_DAYS = ["7", "30", "90"];
const DATE_FILTERS = [
  { name: "from", label: "From" },
  { name: "to", label: "To" },
];

/** @param {() => string} getTimeZone @param {AbortSignal} signal */
export function createFilterBar(getTimeZone, signal) {
  /** @type {Record<string, SelectOption[]>} */
  const fetchedOptions = {};
  const dimensionFilters = DIMENSIONS.map((dimension) => ({
    ...dimension,
    select: h("select", {
      "aria-label": dimension.label,
      onchange: ({ target }) => navigate({ [dimension.name]: target.value }),
    }),
  }));
  const primaryFilters = dimensionFilters.filter(({ primaryLabel }) => primaryLabel);
  const panelFilters = dimensionFilters.filter(({ primaryLabel }) => !primaryLabel);
  const dateFilters = DATE_FILTERS.map(({ name, label }) => {
    const input = h("input", { type: "date", min: "1970-01-01", max: "9999-12-31", onchange: handleDateChange });
    function handleDateChange() {
      if (input.validity.valid) navigate({ [name]: input.value, days: null });
    }
    return { name, label, input };
  });
  const periodSelect = h("select", { "aria-label": "Period", onchange: handlePeriodChange });
  const raterSelect = h("select", {
    "aria-label": "Raters",
    onchange: ({ target }) => navigate({ raters: target.value }),
  });
  const metadataContainer = h("div", { class: "metadata-filter", hidden: true });
  const panelButton = h(
    "button",
    {
      class: "button",
      "aria-expanded": "false",
      "aria-controls": "filter-panel",
      onclick: () => setPanelOpen(panel.hidden !== false),
    },
    renderIcon("filter"),
    "Filters",
  );
  const panel = h(
    "div",
    { id: "filter-panel", class: "card filter-panel", hidden: true },
    dateFilters.map(({ label, input }) => renderField(label, input)),
    panelFilters.map(({ label, select }) => renderField(label, select)),
    renderField("Raters", raterSelect),
    metadataContainer,
  );
  const activeFilterList = h("div", { class: "active-filters" });

  function handlePeriodChange() {
    if (periodSelect.value === "custom") {
      setPanelOpen(true);
      dateFilters[0].input.focus();
    } else {
      navigate({ days: periodSelect.value, from: null, to: null });
    }
  }

  /** @param {boolean} isOpen */
  function setPanelOpen(isOpen) {
    panel.hidden = !isOpen;
    panelButton.ariaExpanded = String(isOpen);
    if (isOpen) loadOptions();
  }

  /** Fetches the options that are displayed. On failure the previous ones remain, and the view reports the error. */
  async function loadOptions() {
    const isDisplayed = (/** @type {Dimension} */ { name, optionSource }) =>
      !panel.hidden || (optionSource?.hasOpaqueValues && getParam(name));
    await Promise.allSettled([
      fetchOptions(primaryFilters),
      fetchOptions(panelFilters.filter(isDisplayed)),
      !panel.hidden && loadMetadataForm(),
    ]);
  }

  async function loadMetadataForm() {
    const { metadataKeys } = await executeQuery("query MetadataKeys { metadataKeys }", {}, signal);
    metadataContainer.hidden = !metadataKeys.length;
    setChildren(
      metadataContainer,
      renderConditionForm({
        nameLabel: "Metadata key",
        nameOptions: buildMetadataOptions(metadataKeys),
        getTimeZone,
        onAdd: (name, value) => navigate({ [name]: value }),
        signal,
      }),
    );
  }

  /** @param {Dimension[]} dimensions */
  async function fetchOptions(dimensions) {
    const sources = dimensions
      .filter(({ fixedOptions }) => !fixedOptions)
      .map((dimension) => ({ name: dimension.name, ...getOptionSource(dimension) }));
    if (!sources.length) return;
    const fields = sources.map(({ name, selection }) => `${name}: ${selection}`).join(" ");
    const data = await executeQuery(`query FilterOptions { ${fields} }`, {}, signal);
    for (const { name, getOptions } of sources) fetchedOptions[name] = getOptions(data[name]);
    syncWithUrl();
  }

  function syncWithUrl() {
    for (const { name, primaryLabel = "All", fixedOptions, select } of dimensionFilters) {
      const options = fixedOptions ?? fetchedOptions[name] ?? [];
      setSelectOptions(select, [["", primaryLabel], ...options, [NO_VALUE, NO_VALUE_LABEL]], getParam(name));
    }
    setSelectOptions(raterSelect, [["", "Default"], ...RATER_OPTIONS], getParam("raters"));
    for (const { name, input } of dateFilters) if (input.value !== getParam(name)) input.value = getParam(name);
    /** @type {SelectOption[]} */
    const periodOptions = PERIOD_DAYS.map((days) => [days, `Last ${days} days`]);
    const period = getParam("days") || (getParam("from") || getParam("to") ? "custom" : "");
    setSelectOptions(
      periodSelect,
      [["", "All time"], ...periodOptions, ["custom", "Custom dates"]],
      period,
      `Last ${period} days`,
    );

    const tags = Object.entries(readConditions())
      .filter(([name]) => !primaryFilters.some((filter) => filter.name === name))
      .map(([name, value]) =>
        renderRemovableTag(
          getConditionLabel(name),
          formatConditionValue(name, value, getTimeZone(), fetchedOptions[name]),
          { [name]: null },
        ),
      );
    activeFilterList.hidden = !tags.length;
    setChildren(activeFilterList, tags, renderLink(buildClearedFilters(), {}, "Clear all"));
  }

  /** @param {(Node | false)[]} actions Shown at the end of the bar. */
  function render(...actions) {
    return h(
      "div",
      { class: "filters" },
      h(
        "div",
        { class: "filter-row" },
        periodSelect,
        primaryFilters.map(({ select }) => select),
        panelButton,
        h("div", { class: "filter-actions" }, actions),
      ),
      panel,
      activeFilterList,
    );
  }

  loadOptions();
  return { render, syncWithUrl, loadOptions };
}
