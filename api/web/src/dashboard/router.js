/** Reads and updates the URL query string, which is the only store of the current view and filters. */

import { h } from "../shared/dom.js";
import { NO_VALUE, isConditionName } from "./conditions.js";
import { getCurrentDate } from "./format.js";
import { subtractDays } from "./time-zones.js";

/** @import { Conditions } from "./conditions.js" */
/** @typedef {Record<string, string | null | undefined>} ParamChanges An empty value removes the parameter. */

/** Returns whether the parameter persists when the view changes. @param {string} name */
const isFilterParam = (name) => name === "days" || isConditionName(name);

/** Returns the non-empty parameters. `missing=NAME` gives NAME the value NO_VALUE. @returns {Map<string, string>} */
function readParams() {
  const entries = [...new URLSearchParams(location.search)].filter(([, value]) => value);
  return new Map(entries.map(([name, value]) => (name === "missing" ? [value, NO_VALUE] : [name, value])));
}

/** @param {string} name */
export const getParam = (name) => readParams().get(name) ?? "";

const listFilterParams = () => [...readParams().keys()].filter(isFilterParam);

export const hasActiveFilters = () => listFilterParams().length > 0;

/** Returns the changes that remove every filter. @returns {ParamChanges} */
export const buildClearedFilters = () => Object.fromEntries(listFilterParams().map((name) => [name, null]));

/**
 * Returns the current URL with `changes` applied. Setting `view` removes view-specific parameters.
 * @param {ParamChanges} changes
 */
function buildUrl(changes) {
  const params = new Map([...readParams()].filter(([name]) => !("view" in changes) || isFilterParam(name)));
  for (const [name, value] of Object.entries(changes)) {
    if (value) params.set(name, value);
    else params.delete(name);
  }
  const entries = [...params].map(([name, value]) => (value === NO_VALUE ? ["missing", name] : [name, value]));
  return entries.length ? `?${new URLSearchParams(entries)}` : "./";
}

/** Changes the URL without a history entry and without rendering. @param {ParamChanges} changes */
export function replaceParams(changes) {
  history.replaceState(null, "", buildUrl(changes));
}

/** Re-renders the current view with freshly fetched data. */
export function refreshView() {
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @param {ParamChanges} changes @returns {void} */
export function navigate(changes) {
  const target = new URL(buildUrl(changes), location.href);
  if (target.href !== location.href) history.pushState(null, "", target);
  refreshView();
}

/**
 * Renders an internal link. A click without modifier keys navigates without a page load.
 * @param {ParamChanges} changes
 * @param {import("../shared/dom.js").Attributes} attributes
 * @param {import("../shared/dom.js").Child[]} children
 */
export function renderLink(changes, attributes, ...children) {
  /** @param {MouseEvent} event */
  function handleClick(event) {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(changes);
  }
  return h("a", { href: buildUrl(changes), onclick: handleClick, ...attributes }, children);
}

/** Returns the conditions in the parameters that start with `prefix`. @returns {Conditions} */
export function readConditions(prefix = "") {
  const entries = [...readParams()]
    .filter(([name]) => name.startsWith(prefix))
    .map(([name, value]) => [name.slice(prefix.length), value]);
  return Object.fromEntries(entries.filter(([name]) => isConditionName(name)));
}

/**
 * Returns the current filters, with the parameter `days` converted to `from`.
 * @param {string} timeZone Determines the current date.
 */
export function getCurrentFilters(timeZone) {
  const filters = readConditions();
  if (/^[1-9]\d{0,3}$/.test(getParam("days")))
    filters.from = subtractDays(getCurrentDate(timeZone), Number(getParam("days")) - 1);
  return filters;
}
