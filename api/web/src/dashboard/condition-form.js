/** A form that adds one condition: to the filters, or to a side of a comparison. */

import { h, setChildren } from "../shared/dom.js";
import { executeQuery, getErrorMessage } from "./api.js";
import { renderField, setSelectOptions } from "./components.js";
import {
  METADATA_PREFIX,
  NO_VALUE,
  NO_VALUE_LABEL,
  RATER_OPTIONS,
  TIME_CONDITIONS,
  findDimension,
  getMetadataKey,
} from "./conditions.js";
import { parseZonedTime } from "./time-zones.js";

/** @import { SelectOption } from "./dimensions.js" */

const MAX_VALUE_COUNT = 1000;

/** @param {string[]} keys @returns {SelectOption[]} */
export const buildMetadataOptions = (keys) => keys.map((key) => [METADATA_PREFIX + key, key]);

/**
 * Fetches the values of a dimension or a metadata key within `scope`, largest group first.
 * @param {string} name
 * @param {import("./conditions.js").Scope} scope
 * @param {AbortSignal} signal
 * @returns {Promise<SelectOption[]>}
 */
export async function fetchValueOptions(name, scope, signal) {
  const dimension = findDimension(name);
  const key = getMetadataKey(name);
  const field = dimension
    ? `groups(by: [${dimension.enumValue}], first: ${MAX_VALUE_COUNT}) { ${dimension.groupSelection ?? `value: ${name}`} }`
    : `byMetadata(key: $key, first: ${MAX_VALUE_COUNT}) { value }`;
  const document = `query Values($scope: Scope ${key && "$key: String!"}) { report(scope: $scope) { rows: ${field} } }`;
  const { report } = await executeQuery(document, key ? { scope, key } : { scope }, signal);
  return report.rows.map((/** @type {{ value?: string, workload?: { id: string, name: string } }} */ row) => {
    if (row.workload) return [row.workload.id, row.workload.name];
    if (!row.value) return [NO_VALUE, NO_VALUE_LABEL];
    return dimension?.fixedOptions?.find(([value]) => value === row.value) ?? [row.value, row.value];
  });
}

/**
 * @param {object} options
 * @param {string} options.nameLabel
 * @param {SelectOption[]} options.nameOptions
 * @param {() => string} options.getTimeZone
 * @param {(name: string, value: string) => void} options.onAdd
 * @param {AbortSignal} options.signal
 */
export function renderConditionForm({ nameLabel, nameOptions, getTimeZone, onAdd, signal }) {
  const nameSelect = h("select", { "aria-label": nameLabel, required: true, onchange: loadValues });
  setSelectOptions(nameSelect, [["", "Choose…"], ...nameOptions], "");
  const valueSelect = h("select", { "aria-label": "Value", required: true });
  const timeInput = h("input", { type: "datetime-local", max: "9999-12-31T23:59", required: true });
  const valueContainer = h("div", {}, renderField("Value", valueSelect));
  const errorMessage = h("p", { class: "negative small" });
  const isTimeSelected = () => TIME_CONDITIONS.includes(nameSelect.value);

  async function loadValues() {
    const name = nameSelect.value;
    setChildren(errorMessage);
    setChildren(valueSelect);
    setChildren(
      valueContainer,
      isTimeSelected() ? renderField(`Time (${getTimeZone()})`, timeInput) : renderField("Value", valueSelect),
    );
    if (!name || isTimeSelected()) return;
    try {
      const options = name === "raters" ? RATER_OPTIONS : await fetchValueOptions(name, {}, signal);
      if (name === nameSelect.value && options.length) setSelectOptions(valueSelect, options, options[0][0]);
    } catch (error) {
      setChildren(errorMessage, h("span", { role: "alert" }, getErrorMessage(error)));
    }
  }

  /** @param {SubmitEvent} event */
  function handleSubmit(event) {
    event.preventDefault();
    onAdd(nameSelect.value, isTimeSelected() ? parseZonedTime(timeInput.value, getTimeZone()) : valueSelect.value);
  }

  return h(
    "form",
    { class: "condition-form", onsubmit: handleSubmit },
    renderField(nameLabel, nameSelect),
    valueContainer,
    h("button", { class: "button" }, "Add"),
    errorMessage,
  );
}
