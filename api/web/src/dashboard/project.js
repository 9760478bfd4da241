/** Loads the project with all of its settings. */

import { executeQuery } from "./api.js";
import { PROJECT_SETTINGS } from "./settings/project-settings.js";

// `reasons` is a field of Query, not of Project.
const PROJECT_FIELDS = PROJECT_SETTINGS.map(({ name }) => name).filter((name) => name !== "reasons");
const PROJECT_QUERY = `query Project { project { publicKey ${PROJECT_FIELDS.join(" ")} } reasons { id label } }`;

/** @param {AbortSignal} signal @returns {Promise<import("./types.js").Project>} */
export async function fetchProject(signal) {
  const { project, reasons } = await executeQuery(PROJECT_QUERY, {}, signal);
  return { ...project, reasons };
}
