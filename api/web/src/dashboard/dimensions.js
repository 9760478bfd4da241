/**
 * The dimensions by which feedback is filtered and grouped. The filter bar, the URL parameters,
 * the group queries, the export parameters and the answer details all derive from `DIMENSIONS`.
 */

/** @typedef {[value: string, label: string]} SelectOption */

/**
 * @typedef {object} Dimension
 * @property {string} name The URL parameter, and the field of `Scope` and of a report group.
 * @property {string} label
 * @property {string} enumValue The value of the GraphQL `Dimension` enum.
 * @property {string} [primaryLabel] If set, the filter is always visible, with this label for "no filter".
 * @property {SelectOption[]} [fixedOptions] The filter's options, if they do not depend on the data.
 * @property {OptionSource} [optionSource] Where the options come from. Defaults to the largest groups.
 * @property {string} [groupSelection] The selection of a report group's value, if it is not the field `name`.
 * @property {Detail} [detail] If set, the value is listed below an expanded answer.
 */

/**
 * @typedef {object} OptionSource
 * @property {string} selection A field of `Query`, with its selection set.
 * @property {(result: any) => SelectOption[]} getOptions Converts that field's result.
 * @property {boolean} [hasOpaqueValues] Whether an active filter needs the options to display its value.
 */

/**
 * @typedef {object} Detail
 * @property {string} selection A field of `Feedback`, with its selection set.
 * @property {(feedback: any) => string | null | undefined} getValue
 */

/** @type {Dimension} */
export const CAPABILITY = {
  name: "capability",
  label: "Capability",
  enumValue: "CAPABILITY",
  primaryLabel: "All capabilities",
  // Unlike `groups`, `byCapability` has no row limit.
  optionSource: createReportOptionSource("byCapability { value: capability }"),
};

/** @type {Dimension} */
const PROMPT_FINGERPRINT = { name: "promptFingerprint", label: "Prompt set", enumValue: "PROMPT_FINGERPRINT" };

/** @type {Dimension[]} */
export const DIMENSIONS = [
  CAPABILITY,
  PROMPT_FINGERPRINT,
  { name: "model", label: "Model", enumValue: "MODEL", detail: createContextDetail("model") },
  {
    name: "workloadId",
    label: "Workload",
    enumValue: "WORKLOAD",
    groupSelection: "workload { id name }",
    optionSource: {
      selection: "workloads { id name mergedInto { id } }",
      getOptions: (/** @type {{ id: string, name: string, mergedInto: unknown }[]} */ workloads) =>
        workloads.filter(({ mergedInto }) => !mergedInto).map(({ id, name }) => [id, name]),
      hasOpaqueValues: true,
    },
    detail: { selection: "workload { name }", getValue: ({ workload }) => workload?.name },
  },
  {
    name: "channel",
    label: "Channel",
    enumValue: "CHANNEL",
    fixedOptions: [
      ["TEXT", "Text"],
      ["VOICE", "Voice"],
    ],
  },
  {
    name: "surface",
    label: "Surface",
    enumValue: "SURFACE",
    fixedOptions: [
      ["APP", "App"],
      ["EMBED", "Embed"],
    ],
  },
  { name: "locale", label: "Locale", enumValue: "LOCALE", detail: createContextDetail("locale") },
  { name: "brand", label: "Brand", enumValue: "BRAND", detail: createContextDetail("brand") },
];

export const PROMPT_SET_DIMENSIONS = [CAPABILITY, PROMPT_FINGERPRINT];

export const DETAIL_DIMENSIONS = DIMENSIONS.flatMap(({ label, detail }) => (detail ? { label, detail } : []));

/**
 * Returns the report field that selects the `limit` largest groups by `dimensions`.
 * @param {Dimension[]} dimensions
 * @param {number} limit
 * @param {string} extraFields
 */
export function buildGroupsField(dimensions, limit, extraFields = "") {
  const enumValues = dimensions.map(({ enumValue }) => enumValue).join(", ");
  const fields = dimensions.map(({ name }) => name).join(" ");
  return `groups(by: [${enumValues}], first: ${limit}) { ${fields} ${extraFields} }`;
}

/** @param {Dimension} dimension @returns {OptionSource} */
export function getOptionSource({ name, enumValue, optionSource }) {
  return optionSource ?? createReportOptionSource(`groups(by: [${enumValue}]) { value: ${name} }`);
}

/** @param {string} groupsField A report field whose rows have a `value`. @returns {OptionSource} */
function createReportOptionSource(groupsField) {
  return {
    selection: `report { rows: ${groupsField} }`,
    getOptions: (/** @type {{ rows: { value: string | null }[] }} */ { rows }) =>
      rows
        .flatMap(({ value }) => value ?? [])
        .sort()
        .map((value) => [value, value]),
  };
}

/** @param {string} field A field of the feedback's context. @returns {Detail} */
function createContextDetail(field) {
  return { selection: `context { ${field} }`, getValue: ({ context }) => context[field] };
}
