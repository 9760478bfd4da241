/** Components that several views share: cards, segmented controls, and loading, empty and error states. */

import { h, setChildren } from "../shared/dom.js";
import { getErrorMessage } from "./api.js";
import { renderIcon } from "./icons.js";
import { buildClearedFilters, hasActiveFilters, refreshView, renderLink } from "./router.js";

/** @typedef {import("../shared/dom.js").Child} Child */

/**
 * @param {{ title: string, subtitle?: string, actions?: Child, className?: string }} header
 * @param {(Child | Child[])[]} children
 */
export function renderCard({ title, subtitle, actions, className = "" }, ...children) {
  return h(
    "section",
    { class: `card ${className}`, "aria-label": title },
    h(
      "header",
      { class: "card-header" },
      h("div", {}, h("h2", {}, title), subtitle && h("p", { class: "muted" }, subtitle)),
      actions,
    ),
    ...children,
  );
}

/**
 * Renders a group of links, one of which is marked as current.
 * @param {string} label
 * @param {[text: string, changes: import("./router.js").ParamChanges, isSelected: boolean][]} options
 */
export function renderSegmentedControl(label, options) {
  return h(
    "div",
    { class: "segmented-control", role: "group", "aria-label": label },
    options.map(([text, changes, isSelected]) =>
      renderLink(changes, { id: `${label}-${text}`.replaceAll(" ", "-"), "aria-current": isSelected && "true" }, text),
    ),
  );
}

/**
 * @param {string} title
 * @param {string} description
 * @param {Child[]} actions
 */
export function renderNotice(title, description, ...actions) {
  return h(
    "div",
    { class: "notice" },
    h("h3", {}, title),
    h("p", { class: "muted" }, description),
    actions.some(Boolean) && h("div", { class: "actions" }, actions),
  );
}

export const renderClearFiltersLink = () =>
  hasActiveFilters() && renderLink(buildClearedFilters(), { class: "button" }, "Clear filters");

/**
 * Replaces the options of `select`. `selectedValue` is added if it is missing, as a value from the URL may be.
 * @param {HTMLSelectElement} select
 * @param {import("./dimensions.js").SelectOption[]} options
 * @param {string} selectedValue
 * @param {string} [fallbackLabel] The label of an added value.
 */
export function setSelectOptions(select, options, selectedValue, fallbackLabel = selectedValue) {
  const isListed = options.some(([value]) => value === selectedValue);
  const allOptions = isListed ? options : [...options, [selectedValue, fallbackLabel]];
  setChildren(
    select,
    allOptions.map(([value, label]) => h("option", { value }, label)),
  );
  select.value = selectedValue;
}

/** @param {string} label @param {HTMLElement} control */
export const renderField = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/**
 * Renders an active filter as a link that removes it.
 * @param {string} label
 * @param {string} value
 * @param {import("./router.js").ParamChanges} changes
 */
export const renderRemovableTag = (label, value, changes) =>
  renderLink(
    changes,
    { class: "tag", "aria-label": `Remove filter ${label} ${value}` },
    h("span", { class: "muted" }, label),
    value,
    renderIcon("close"),
  );

/**
 * Renders a table whose rows have a header, numbers, and an interval that narrow screens hide.
 * @param {string} headerLabel
 * @param {string[]} numberLabels
 * @param {HTMLElement[]} rows
 */
export function renderIntervalTable(headerLabel, numberLabels, rows) {
  const headerRow = h(
    "tr",
    {},
    h("th", { scope: "col" }, headerLabel),
    numberLabels.map((label) => h("th", { scope: "col", class: "number" }, label)),
    h("th", { scope: "col", class: "wide-only" }, "95% interval"),
  );
  return h("table", { class: "data-table" }, h("thead", {}, headerRow), h("tbody", {}, rows));
}

/** @param {number} lineCount */
export function renderSkeleton(lineCount) {
  return h(
    "div",
    { class: "skeleton", role: "status", "aria-label": "Loading" },
    Array.from({ length: lineCount }, () => h("i")),
  );
}

/**
 * Renders the error with a retry button.
 * @param {unknown} error
 * @param {() => unknown} onRetry
 * @param {Child[]} actions
 */
export function renderError(error, onRetry = refreshView, ...actions) {
  const message = getErrorMessage(error);
  const retryButton = h("button", { class: "button", onclick: onRetry }, "Try again");
  return h("div", { role: "alert" }, renderNotice("This could not be loaded", message, retryButton, ...actions));
}

/**
 * Returns a container that loads independently, so that it neither delays nor fails the rest of the view.
 * @param {AbortSignal} signal
 * @param {() => Promise<Child | Child[]>} loadContent
 */
export function renderAsync(signal, loadContent) {
  const container = h("div", { class: "async-content" });
  async function loadAndRender() {
    setChildren(container, renderSkeleton(4));
    try {
      setChildren(container, await loadContent());
    } catch (error) {
      if (!signal.aborted) setChildren(container, renderError(error, loadAndRender));
    }
  }
  loadAndRender();
  return container;
}

/**
 * Renders a rate and its confidence interval on a scale from 0 to 100%.
 * @param {import("./types.js").Estimate} estimate
 */
export function renderGauge({ value, low, high }) {
  return h("span", { class: "gauge", "aria-hidden": "true", "--value": value, "--low": low, "--high": high });
}

/** @param {string} fingerprint */
export const renderFingerprint = (fingerprint) => h("code", { class: "fingerprint" }, fingerprint);
