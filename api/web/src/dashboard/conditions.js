/**
 * Conditions: the flat form of a GraphQL `Scope` that the URL holds, for the filters and for each side of a comparison.
 * A condition's name is a dimension's, `metadata.KEY`, `raters`, `from`, `to`, `since` or `until`.
 */

import { DIMENSIONS } from "./dimensions.js";
import { formatTimestamp } from "./format.js";

/** @import { SelectOption } from "./dimensions.js" */
/** @typedef {Record<string, string>} Conditions */
/** @typedef {Record<string, any>} Scope */

/** The value that selects records without one. No stored value contains NUL. */
export const NO_VALUE = "\0";
export const NO_VALUE_LABEL = "Not given";
export const METADATA_PREFIX = "metadata.";
export const TIME_CONDITIONS = ["since", "until"];

/** @type {SelectOption[]} */
export const RATER_OPTIONS = [
  ["people", "People"],
  ["judges", "AI judges"],
  ["all", "People and AI judges"],
];
/** @type {Record<string, string[] | undefined>} */
export const CREATOR_TYPES = { people: ["HUMAN", "UNKNOWN"], judges: ["AGENT"], all: ["HUMAN", "UNKNOWN", "AGENT"] };
const LABELS = new Map([
  ["from", "From"],
  ["to", "To"],
  ["since", "Since"],
  ["until", "Before"],
  ["raters", "Raters"],
  ...DIMENSIONS.map(({ name, label }) => /** @type {const} */ ([name, label])),
]);

/** @param {string} name */
export const findDimension = (name) => DIMENSIONS.find((dimension) => dimension.name === name);

/** Returns the key of a metadata condition, and "" for any other. @param {string} name */
export const getMetadataKey = (name) => (name.startsWith(METADATA_PREFIX) ? name.slice(METADATA_PREFIX.length) : "");

/** @param {string} name */
export const isConditionName = (name) => LABELS.has(name) || Boolean(getMetadataKey(name));

/** @param {string} name */
export const getConditionLabel = (name) => LABELS.get(name) ?? getMetadataKey(name);

/**
 * @param {string} name
 * @param {string} value
 * @param {string} timeZone
 * @param {SelectOption[]} [options] The labels of opaque values, such as workload ids.
 */
export function formatConditionValue(name, value, timeZone, options = []) {
  if (value === NO_VALUE) return NO_VALUE_LABEL;
  if (TIME_CONDITIONS.includes(name)) return formatTimestamp(value, timeZone);
  const labels = name === "raters" ? RATER_OPTIONS : (findDimension(name)?.fixedOptions ?? options);
  return labels.find(([optionValue]) => optionValue === value)?.[1] ?? value;
}

/** @param {Conditions} conditions @param {string[]} names @returns {Conditions} */
export const omitConditions = (conditions, names) =>
  Object.fromEntries(Object.entries(conditions).filter(([name]) => !names.includes(name)));

/** @param {Conditions} conditions @returns {Scope} */
export function buildScope(conditions) {
  /** @type {Scope} */
  const scope = {};
  for (const [name, value] of Object.entries(conditions)) {
    const key = getMetadataKey(name);
    const dimension = findDimension(name);
    if (name === "raters") scope.creatorTypes = CREATOR_TYPES[value];
    else if (key && value === NO_VALUE) (scope.missingMetadata ??= []).push(key);
    else if (key) (scope.metadata ??= []).push({ key, value });
    else if (dimension && value === NO_VALUE) (scope.missing ??= []).push(dimension.enumValue);
    else scope[name] = value;
  }
  return scope;
}
