/** Converts between timestamps and the value of a `datetime-local` input in a given time zone. */

const DAY_MS = 86_400_000;

/** @param {number} epochMs @param {string} timeZone @returns {string} YYYY-MM-DDTHH:MM:SS */
const formatWallTime = (epochMs, timeZone) => new Date(epochMs).toLocaleString("sv", { timeZone }).replace(" ", "T");

/** @param {string} timestamp @param {string} timeZone @returns {string} YYYY-MM-DDTHH:MM, if `timestamp` is valid. */
export const formatZonedTime = (timestamp, timeZone) => formatWallTime(Date.parse(timestamp), timeZone).slice(0, 16);

/**
 * Returns the UTC timestamp of `wallTime`. A time that a daylight saving change repeats or skips takes the offset
 * from before the change.
 * @param {string} wallTime YYYY-MM-DDTHH:MM
 * @param {string} timeZone
 */
export function parseZonedTime(wallTime, timeZone) {
  const wallMs = Date.parse(`${wallTime}Z`);
  const getOffsetMs = (/** @type {number} */ epochMs) => Date.parse(`${formatWallTime(epochMs, timeZone)}Z`) - epochMs;
  const offsets = [getOffsetMs(wallMs - DAY_MS), getOffsetMs(wallMs + DAY_MS)];
  const offsetMs = offsets.find((offset) => getOffsetMs(wallMs - offset) === offset) ?? offsets[0];
  return new Date(wallMs - offsetMs).toISOString().replace(".000", "");
}

/** @param {string} date YYYY-MM-DD @param {number} dayCount */
export const subtractDays = (date, dayCount) =>
  new Date(Date.parse(date) - dayCount * DAY_MS).toISOString().slice(0, 10);
