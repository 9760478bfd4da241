/** The two sides of a comparison: how the URL holds them, and what each kind of comparison selects by default. */

import { executeQuery } from "./api.js";
import { fetchValueOptions } from "./condition-form.js";
import { NO_VALUE, TIME_CONDITIONS, buildScope, getConditionLabel, omitConditions } from "./conditions.js";
import { PROMPT_SET_DIMENSIONS, buildGroupsField } from "./dimensions.js";
import {
  deduplicateSets,
  findNewestSet,
  findPredecessor,
  findSuccessor,
  getPromptSetKey,
  toPromptSet,
} from "./prompt-history.js";
import { getParam, readConditions } from "./router.js";

/** @import { Conditions } from "./conditions.js" */
/** @import { PromptSet, PromptSetRow } from "./prompt-history.js" */
/** @typedef {{ conditions: Conditions, label: string, group?: string }} SideOption */
/**
 * @typedef {object} Selection
 * @property {Conditions} filters The filters that apply to both sides.
 * @property {[Conditions, Conditions]} [sides] Absent if there is nothing to compare.
 * @property {[title: string, description: string]} emptyNotice Shown if `sides` is absent.
 * @property {SideMenu} [menu]
 */
/**
 * @typedef {object} SideMenu
 * @property {string} label
 * @property {string[]} names The conditions that the menu sets.
 * @property {SideOption[]} options
 * @property {boolean} [isTruncated]
 */

const MAX_OPTION_COUNT = 200;
const PROMPT_SET_NAMES = PROMPT_SET_DIMENSIONS.map(({ name }) => name);
const LARGEST_SETS_FIELD = buildGroupsField(PROMPT_SET_DIMENSIONS, MAX_OPTION_COUNT);
const PROMPT_SETS_QUERY = `query PromptSets($scope: Scope, $capabilityScope: Scope, $hasCapability: Boolean!) {
  all: report(scope: $scope) { ${LARGEST_SETS_FIELD} }
  sameCapability: report(scope: $capabilityScope) @include(if: $hasCapability) { ${LARGEST_SETS_FIELD} }
}`;

/** Reads `a.NAME` or `b.NAME`, and the short form for a prompt set. @param {"a" | "b"} side @returns {Conditions} */
export function readSide(side) {
  const [promptFingerprint, capability] = [getParam(side), getParam(`${side}Capability`)];
  return {
    ...(capability && { capability }),
    ...(promptFingerprint && { promptFingerprint }),
    ...readConditions(`${side}.`),
  };
}

/** Returns the changes that replace both sides in the URL. @param {Conditions} a @param {Conditions} b */
export function buildSideParams(a, b) {
  /** @type {import("./router.js").ParamChanges} */
  const changes = {};
  for (const [side, conditions] of Object.entries({ a, b })) {
    changes[side] = changes[`${side}Capability`] = null;
    for (const name of Object.keys(readConditions(`${side}.`))) changes[`${side}.${name}`] = null;
    for (const [name, value] of Object.entries(conditions)) changes[`${side}.${name}`] = value;
  }
  return changes;
}

/** Returns whether no record can be on both sides. @param {Conditions} a @param {Conditions} b */
export function areSidesDisjoint(a, b) {
  if (Date.parse(a.until) <= Date.parse(b.since) || Date.parse(b.until) <= Date.parse(a.since)) return true;
  return Object.keys(omitConditions(a, [...TIME_CONDITIONS, "from", "to"])).some((name) => {
    const [shorter, longer] = [a[name], b[name] ?? a[name]].sort((x, y) => x.length - y.length);
    // The locale `de` includes `de-DE`, and the raters `all` include the others.
    const isSubset = name === "locale" ? longer.startsWith(`${shorter}-`) : name === "raters" && shorter === "all";
    return shorter !== longer && !isSubset;
  });
}

/** @param {Partial<PromptSet>} set */
export const formatPromptSet = ({ capability, promptFingerprint }) =>
  [
    capability === NO_VALUE ? "No capability" : capability,
    promptFingerprint === NO_VALUE ? "No fingerprint" : promptFingerprint,
  ]
    .filter(Boolean)
    .join(" · ");

/** @param {Conditions} allFilters @param {AbortSignal} signal @returns {Promise<Selection>} */
export async function selectPromptSets(allFilters, signal) {
  const filters = omitConditions(allFilters, ["promptFingerprint"]);
  // A side of another capability than the filter's is selected again.
  const [a, b] = [readSide("a"), readSide("b")].map((side) =>
    filters.capability && side.capability && side.capability !== filters.capability
      ? omitConditions(side, PROMPT_SET_NAMES)
      : side,
  );
  const capability = a.capability ?? b.capability;
  const variables = {
    scope: buildScope(filters),
    capabilityScope: capability ? buildScope({ ...filters, capability }) : null,
    hasCapability: Boolean(capability),
  };
  /** @type {Record<string, { groups: PromptSetRow[] } | undefined>} */
  const { all, sameCapability } = await executeQuery(PROMPT_SETS_QUERY, variables, signal);
  const sets = deduplicateSets([all, sameCapability].flatMap((report) => report?.groups ?? []).map(toPromptSet));
  const [setA, setB] = [a, b].map((side) => findSelectedSet(side, sets));
  const pair = a.promptFingerprint && b.promptFingerprint ? [{}, {}] : await completePair(setA, setB, sets, signal);
  return {
    filters,
    sides: pair && [
      { ...a, ...pair[0] },
      { ...b, ...pair[1] },
    ],
    emptyNotice: [
      "Two prompt sets are needed",
      "Send a prompt fingerprint with each vote. Once a changed prompt has votes too, this view tells whether the change helped.",
    ],
    menu: {
      label: "Prompt set",
      names: PROMPT_SET_NAMES,
      options: sets.map((set) => ({
        conditions: set,
        label: formatPromptSet(set),
        group: formatPromptSet({ capability: set.capability }),
      })),
      isTruncated: all?.groups.length === MAX_OPTION_COUNT,
    },
  };
}

/** @param {Conditions} side @param {PromptSet[]} sets @returns {PromptSet | undefined} */
function findSelectedSet({ capability, promptFingerprint }, sets) {
  if (!promptFingerprint) return undefined;
  capability ??= sets.find((set) => set.promptFingerprint === promptFingerprint)?.capability ?? NO_VALUE;
  return { capability, promptFingerprint };
}

/**
 * Returns the sets for A and B. Unless `setA` is selected, A is the older one, so that the verdict describes the change.
 * @param {PromptSet | undefined} setA
 * @param {PromptSet | undefined} setB
 * @param {PromptSet[]} sets Largest first.
 * @param {AbortSignal} signal
 * @returns {Promise<PromptSet[] | undefined>}
 */
async function completePair(setA, setB, sets, signal) {
  const fingerprintedSets = sets.filter(({ promptFingerprint }) => promptFingerprint !== NO_VALUE);
  /** @param {PromptSet} set */
  function findFallback(set) {
    const isOther = (/** @type {PromptSet} */ candidate) => getPromptSetKey(candidate) !== getPromptSetKey(set);
    return (
      sets.find((candidate) => isOther(candidate) && candidate.capability === set.capability) ??
      fingerprintedSets.find(isOther)
    );
  }
  if (setA) {
    const otherSet = (await findSuccessor(setA, signal)) ?? (await findPredecessor(setA, signal)) ?? findFallback(setA);
    return otherSet && [setA, otherSet];
  }
  const versions = Map.groupBy(fingerprintedSets, ({ capability }) => capability)
    .values()
    .find((list) => list.length > 1);
  const set = setB ?? (versions && (await findNewestSet(versions[0].capability, signal))) ?? fingerprintedSets[0];
  if (!set) return undefined;
  const predecessor = await findPredecessor(set, signal);
  if (predecessor) return [predecessor, set];
  const successor = await findSuccessor(set, signal);
  if (successor) return [set, successor];
  const fallback = findFallback(set);
  return fallback && [fallback, set];
}

/**
 * Selects two values of a dimension or a metadata key: by default the two largest, in alphabetical order.
 * @param {string} name
 * @param {Conditions} allFilters
 * @param {AbortSignal} signal
 * @returns {Promise<Selection>}
 */
export async function selectValues(name, allFilters, signal) {
  const filters = omitConditions(allFilters, [name]);
  const [a, b] = [readSide("a"), readSide("b")];
  const options = await fetchValueOptions(name, buildScope(filters), signal);
  const unselectedValues = options
    .map(([value]) => value)
    .filter((value) => value !== a[name] && value !== b[name])
    .sort((x, y) => Number(x === NO_VALUE) - Number(y === NO_VALUE));
  const defaultValues = a[name] || b[name] ? unselectedValues : unselectedValues.slice(0, 2).sort();
  a[name] ??= /** @type {string} */ (defaultValues.shift());
  b[name] ??= /** @type {string} */ (defaultValues.shift());
  const label = getConditionLabel(name);
  return {
    filters,
    sides: a[name] && b[name] ? [a, b] : undefined,
    emptyNotice: ["Two values are needed", `The feedback within these filters has fewer than two values of ${label}.`],
    menu: {
      label,
      names: [name],
      options: options.map(([value, optionLabel]) => ({ conditions: { [name]: value }, label: optionLabel })),
    },
  };
}

/** @param {Conditions} filters @returns {Selection} */
export function selectPeriods(filters) {
  const [a, b] = [readSide("a"), readSide("b")];
  const hasTime = TIME_CONDITIONS.some((name) => a[name] || b[name]);
  return {
    filters,
    sides: hasTime ? [a, b] : undefined,
    emptyNotice: ["When was the change?", "A is the feedback before that time, and B the feedback from then on."],
  };
}
