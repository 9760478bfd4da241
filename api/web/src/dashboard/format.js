/** Formats numbers and dates. The locale is English, to match the interface text. */

const LOCALE = "en";

/** @param {number} value */
export const formatCount = (value) => value.toLocaleString(LOCALE);

/** @param {number} value @param {string} noun */
export const formatPlural = (value, noun) => `${formatCount(value)} ${noun}${value === 1 ? "" : "s"}`;

/**
 * Formats a rate, never rounding an intermediate value to 0% or 100%.
 * @param {number} rate
 */
export function formatPercent(rate) {
  const rounded = (rate * 100).toFixed(1);
  if (rounded === "100.0" && rate < 1 - 1e-9) return ">99.9%";
  if (rounded === "0.0" && rate > 1e-9) return "<0.1%";
  return `${rounded}%`;
}

/** Formats a share without decimals, never rounding an intermediate value to 0% or 100%. @param {number} share */
export const formatWholePercent = (share) =>
  (share > 0 && share < 0.01) || (share > 0.99 && share < 1) ? formatPercent(share) : `${Math.round(share * 100)}%`;

/** @param {import("./types.js").Estimate} estimate */
export const formatInterval = ({ low, high }) => `${formatPercent(low)} to ${formatPercent(high)}`;

/**
 * Formats the absolute value of a rate difference in percentage points.
 * @param {number} difference
 */
export const formatPoints = (difference) => Math.abs(difference * 100).toFixed(1);

/** @param {number} difference */
export function formatSignedPoints(difference) {
  const magnitude = formatPoints(difference);
  return magnitude === "0.0" ? magnitude : `${difference > 0 ? "+" : "−"}${magnitude}`;
}

/**
 * Returns the number of thumbs up and down.
 * @param {import("./types.js").VoteStats} stats
 */
export const countVotes = (stats) => stats.helpful + stats.unhelpful;

/** @param {string} date as YYYY-MM-DD @param {Intl.DateTimeFormatOptions} options */
export const formatDate = (date, options) => new Date(date).toLocaleDateString(LOCALE, { ...options, timeZone: "UTC" });

/** @param {{ date: string }[]} days Sorted and not empty. */
export const formatDateRange = (days) =>
  new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeZone: "UTC" }).formatRange(
    new Date(days[0].date),
    new Date(days[days.length - 1].date),
  );

/** @param {string} timeZone @returns {string} YYYY-MM-DD */
export const getCurrentDate = (timeZone) => new Date().toLocaleDateString("sv", { timeZone });

/** @param {string} timestamp @param {string} timeZone */
export const formatTimestamp = (timestamp, timeZone) =>
  `${new Date(timestamp).toLocaleString(LOCALE, { dateStyle: "medium", timeStyle: "short", timeZone })}, ${timeZone}`;

/** @param {string} timestamp Formatted in the browser's time zone. */
export const formatLocalTimestamp = (timestamp) =>
  new Date(timestamp).toLocaleString(LOCALE, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} timestamp @param {string} timeZone */
export function formatRelativeTime(timestamp, timeZone) {
  const minutes = Math.floor((Date.now() - Date.parse(timestamp)) / 60_000);
  if (Math.abs(minutes) <= 1) return "just now";
  if (minutes > 0 && minutes < 60) return `${minutes} min ago`;
  if (minutes > 0 && minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(timestamp).toLocaleDateString(LOCALE, { dateStyle: "medium", timeZone });
}
