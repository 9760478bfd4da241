/** The sentences that state a comparison's verdict, and how the traffic mix and repeated raters affected it. */

import { DIMENSIONS } from "./dimensions.js";
import { countVotes, formatPlural, formatPoints, formatWholePercent } from "./format.js";

/** @import { Comparison } from "./comparison-result.js" */

// A smaller share is mentioned only if repeated raters changed the verdict.
const MIN_REPORTED_RATER_SHARE = 0.1;
const approximateFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const listFormat = new Intl.ListFormat("en");

/** @param {string[]} enumValues */
const formatDimensions = (enumValues) =>
  listFormat.format(
    enumValues.map((value) => (DIMENSIONS.find(({ enumValue }) => enumValue === value)?.label ?? value).toLowerCase()),
  );

/** @param {Comparison} result */
export const listAdjustedConfounders = ({ confounders, unadjustedConfounders }) =>
  confounders.filter((name) => !unadjustedConfounders.includes(name));

/** @param {Comparison} result @returns {[title: string, detail: string]} */
export function describeVerdict(result) {
  const { adjustedDifference, verdict, votesNeeded } = result;
  if (!adjustedDifference) return ["Not enough votes to compare", "Each side needs at least one thumbs up or down."];
  const { value, low, high } = adjustedDifference;
  const qualifier = listAdjustedConfounders(result).length ? " at an equal mix" : "";
  if (verdict !== "INCONCLUSIVE") {
    const [winner, loser, minGain, maxGain] = verdict === "B_BETTER" ? ["B", "A", low, high] : ["A", "B", high, low];
    return [
      `${winner} is better than ${loser}`,
      `Its helpful rate is ${formatPoints(value)} points higher${qualifier}. The true gain is likely between ${formatPoints(minGain)} and ${formatPoints(maxGain)} points.`,
    ];
  }
  const leadText =
    formatPoints(value) === "0.0"
      ? `The two rates are equal${qualifier}`
      : `${value > 0 ? "B" : "A"} leads by ${formatPoints(value)} points${qualifier}, which could be chance`;
  const votesNeededText = votesNeeded
    ? ` About ${approximateFormat.format(votesNeeded)} more votes on each side would confirm a difference of this size.`
    : "";
  return ["No clear difference yet", `${leadText}.${votesNeededText}`];
}

/** Describes the adjustment for the traffic mix, if there was one. @param {Comparison} result */
export function describeMix(result) {
  const { difference, isChangedByMix } = result;
  const confounders = listAdjustedConfounders(result);
  if (!difference || !confounders.length) return undefined;
  const pooledText =
    formatPoints(difference.value) === "0.0"
      ? "the rates are equal"
      : `${difference.value > 0 ? "B" : "A"} leads by ${formatPoints(difference.value)} points`;
  const lead = isChangedByMix ? "The mix of traffic changed this result. " : "";
  return `${lead}A and B have a different mix of ${formatDimensions(confounders)}. Over all votes ${pooledText}; the verdict compares the sides within each segment instead.`;
}

/** Describes the influence of repeated raters, if it is notable. @param {Comparison} result */
export function describeRaters(result) {
  const { difference, raterCount, topRaterShare, topRaterSide, isChangedByRaters } = result;
  if (!difference || !raterCount || raterCount === 1 || !topRaterShare) return undefined;
  const shareText = `${formatWholePercent(topRaterShare)} of ${topRaterSide}’s votes`;
  if (isChangedByRaters) {
    return `A few raters changed this result: the votes come from ${formatPlural(raterCount, "rater")}, and one rater cast ${shareText}. Many votes by one person say less than as many votes by different people, so the difference could be down to who voted.`;
  }
  const topVoteCount = Math.round(topRaterShare * countVotes(topRaterSide === "A" ? result.a : result.b));
  return topVoteCount > 1 && topRaterShare >= MIN_REPORTED_RATER_SHARE
    ? `One rater cast ${shareText}. The interval allows for that.`
    : undefined;
}

/** Returns the limitations of a verdict that follow from the data. @param {Comparison} result */
export function listDataCaveats({ difference, unadjustedConfounders, raterCount }) {
  const caveats = [];
  if (difference && unadjustedConfounders.length) {
    caveats.push(
      `A and B also differ in ${formatDimensions(unadjustedConfounders)}, with too little overlap to adjust by, so the result is that of all these changes together.`,
    );
  }
  if (difference && raterCount === 1) caveats.push("One rater cast every vote, so this is one rater’s opinion.");
  return caveats;
}
