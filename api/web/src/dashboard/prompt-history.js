/** Finds the prompt sets that precede and follow a set, by the time of their first feedback. */

import { executeQuery } from "./api.js";
import { NO_VALUE, buildScope } from "./conditions.js";
import { PROMPT_SET_DIMENSIONS, buildGroupsField } from "./dimensions.js";
import { subtractDays } from "./time-zones.js";

/** @typedef {{ capability: string, promptFingerprint: string }} PromptSet Either may be NO_VALUE. */
/** @typedef {{ capability: string | null, promptFingerprint: string | null }} PromptSetRow */

const MAX_CANDIDATE_COUNT = 8;
const ACTIVE_SETS_QUERY = `query ActiveSets($listScope: Scope, $groupScope: Scope) {
  feedbacks(scope: $listScope, first: 20) { nodes { context { capability promptFingerprint } } }
  report(scope: $groupScope) { ${buildGroupsField(PROMPT_SET_DIMENSIONS, MAX_CANDIDATE_COUNT)} }
}`;

/** @param {PromptSetRow} row @returns {PromptSet} */
export const toPromptSet = (row) => ({
  capability: row.capability ?? NO_VALUE,
  promptFingerprint: row.promptFingerprint ?? NO_VALUE,
});

/** @param {Partial<PromptSet>} set */
export const getPromptSetKey = (set) => JSON.stringify([set.capability, set.promptFingerprint]);

/** @param {PromptSet[]} sets */
export const deduplicateSets = (sets) => [...new Map(sets.map((set) => [getPromptSetKey(set), set])).values()];

/**
 * Runs `field` once for each of `scopes`, in one request.
 * @param {string} field Refers to its scope as `$scope`.
 * @param {object[]} scopes
 * @param {AbortSignal} signal
 * @returns {Promise<any[]>}
 */
async function queryEachScope(field, scopes, signal) {
  if (!scopes.length) return [];
  const names = scopes.map((_, index) => `scope${index}`);
  const document = `query PromptHistory(${names.map((name) => `$${name}: Scope`).join(" ")}) {
    ${names.map((name) => `${name}: ${field.replace("$scope", () => `$${name}`)}`).join(" ")}
  }`;
  const data = await executeQuery(document, Object.fromEntries(names.map((name, i) => [name, scopes[i]])), signal);
  return names.map((name) => data[name]);
}

/** @param {PromptSet[]} sets @param {AbortSignal} signal @returns {Promise<(string | undefined)[]>} */
async function fetchFirstDates(sets, signal) {
  const scopes = sets.map((set) => buildScope({ ...set, raters: "all" }));
  const reports = await queryEachScope("report(scope: $scope) { series { date } }", scopes, signal);
  return reports.map(({ series }) => series[0]?.date);
}

/**
 * Returns `sets`, oldest first. Sets that began on the same day are ordered by the oldest of their last 100 records
 * on that day, because lists start at the newest record.
 * @param {PromptSet[]} sets
 * @param {AbortSignal} signal
 */
async function sortByStart(sets, signal) {
  const dates = await fetchFirstDates(sets, signal);
  const entries = sets.map((set, index) => ({ set, date: dates[index] ?? "9999-12-31", time: 0 }));
  const tiedEntries = entries.filter((entry) => entries.some((other) => other !== entry && other.date === entry.date));
  const pages = await queryEachScope(
    "feedbacks(scope: $scope, first: 100) { nodes { createdAt } }",
    tiedEntries.map(({ set, date }) => buildScope({ ...set, to: date })),
    signal,
  );
  tiedEntries.forEach((entry, index) => (entry.time = Date.parse(pages[index].nodes.at(-1)?.createdAt) || 0));
  return entries.sort((x, y) => x.date.localeCompare(y.date) || x.time - y.time).map(({ set }) => set);
}

/**
 * Fetches the fingerprinted sets of the newest records in one scope, and the largest sets of another.
 * @param {import("./conditions.js").Conditions} listConditions
 * @param {import("./conditions.js").Conditions} groupConditions
 * @param {AbortSignal} signal
 */
async function fetchActiveSets(listConditions, groupConditions, signal) {
  const variables = { listScope: buildScope(listConditions), groupScope: buildScope(groupConditions) };
  const { feedbacks, report } = await executeQuery(ACTIVE_SETS_QUERY, variables, signal);
  /** @type {PromptSetRow[]} */
  const rows = [...feedbacks.nodes.map((/** @type {any} */ { context }) => context), ...report.groups];
  const sets = deduplicateSets(rows.filter((row) => row.promptFingerprint).map(toPromptSet));
  // Sorted by name, which is the order of sets that began at the same instant.
  return sets.slice(0, MAX_CANDIDATE_COUNT).sort((x, y) => x.promptFingerprint.localeCompare(y.promptFingerprint));
}

/**
 * @param {PromptSet} set
 * @param {PromptSet[]} candidates
 * @param {-1 | 1} step
 * @param {AbortSignal} signal
 * @returns {Promise<PromptSet | undefined>}
 */
async function findAdjacentSet(set, candidates, step, signal) {
  const otherSets = candidates.filter((candidate) => getPromptSetKey(candidate) !== getPromptSetKey(set));
  if (!otherSets.length) return undefined;
  const sortedSets = await sortByStart(step < 0 ? [...otherSets, set] : [set, ...otherSets], signal);
  return sortedSets[sortedSets.indexOf(set) + step];
}

/** Returns the newest of the sets that were in use when `set` began. @param {PromptSet} set @param {AbortSignal} signal */
export async function findPredecessor(set, signal) {
  const [date] = await fetchFirstDates([set], signal);
  if (!date) return undefined;
  const { capability } = set;
  const candidates = await fetchActiveSets(
    { capability, to: subtractDays(date, 1) },
    { capability, from: date, to: date },
    signal,
  );
  return findAdjacentSet(set, candidates, -1, signal);
}

/** Returns the next of the capability's current and largest sets. @param {PromptSet} set @param {AbortSignal} signal */
export async function findSuccessor(set, signal) {
  const { capability } = set;
  return findAdjacentSet(set, await fetchActiveSets({ capability }, { capability }, signal), 1, signal);
}

/** @param {string} capability @param {AbortSignal} signal @returns {Promise<PromptSet | undefined>} */
export async function findNewestSet(capability, signal) {
  return (await sortByStart(await fetchActiveSets({ capability }, { capability }, signal), signal)).at(-1);
}
