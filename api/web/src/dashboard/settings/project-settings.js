/** The project's settings. The query, the form, the mutation and the read-only list derive from this list. */

import {
  REQUIRED_TEXT,
  VERBATIM_TEXT,
  createCheckboxControl,
  createSuggestionControl,
  createTextControl,
} from "./controls.js";
import { createReasonsControl, renderReasonChips } from "./reasons-control.js";

/**
 * @typedef {object} ProjectSetting
 * @property {string} name The field of `Project` and `ProjectInput`.
 * @property {string} label
 * @property {string} [hint]
 * @property {() => import("./controls.js").Control} createControl
 * @property {(value: any) => Node | string} [renderValue] The read-only form. By default, the value as text.
 */

/**
 * Returns the URL template and the label of a link on the feedback cards.
 * @param {string} prefix
 * @param {string} title
 * @param {string} hint
 * @returns {ProjectSetting[]}
 */
const defineLinkSettings = (prefix, title, hint) => [
  {
    name: `${prefix}UrlTemplate`,
    label: `${title} URL template`,
    hint,
    createControl: () => createTextControl({ ...VERBATIM_TEXT, inputmode: "url" }),
  },
  { name: `${prefix}UrlLabel`, label: `${title} link label`, createControl: createTextControl },
];

/** @type {ProjectSetting[]} */
export const PROJECT_SETTINGS = [
  { name: "name", label: "Project name", createControl: () => createTextControl(REQUIRED_TEXT) },
  {
    name: "timeZone",
    label: "Time zone",
    hint: "An IANA name. Reports count days in this zone, so changing it rebuilds them.",
    createControl: () => createSuggestionControl("time-zones", ["UTC", ...Intl.supportedValuesOf("timeZone")]),
  },
  {
    name: "reasons",
    label: "Reasons",
    hint: "Offered for a thumbs down, in this order. Existing feedback keeps a removed reason.",
    createControl: createReasonsControl,
    renderValue: renderReasonChips,
  },
  ...defineLinkSettings(
    "subject",
    "Subject",
    "Links a card to its subject. It may contain {subjectId}, {question}, {capability}, {turnId}, {traceId} and {conversationId}.",
  ),
  ...defineLinkSettings("replay", "Replay", "Links a card to a replay of its question, with the same placeholders."),
  ...defineLinkSettings("trace", "Trace", "Links a card to its trace, with the same placeholders."),
  {
    name: "allowPublicWrites",
    label: "Allow writes with the public key",
    hint: "When this is off, only tokens and API keys can write.",
    createControl: createCheckboxControl,
    renderValue: (isAllowed) => (isAllowed ? "Yes" : "No"),
  },
];
