/** The project's settings: a form, or a read-only list for a key that may not update them. */

import { h } from "../../shared/dom.js";
import { executeQuery } from "../api.js";
import { renderAsync, renderCard } from "../components.js";
import { hasPermission } from "../session.js";
import { renderForm } from "./form.js";
import { PROJECT_SETTINGS } from "./project-settings.js";

/** @import { Project, ViewContext } from "../types.js" */

const UPDATE_MUTATION = `mutation UpdateProject($input: ProjectInput!) {
  updateProject(input: $input) { userErrors { field message } }
}`;

/** @param {unknown} left @param {unknown} right */
const isEqual = (left, right) => JSON.stringify(left) === JSON.stringify(right);

/** @param {ViewContext} viewContext */
export function renderProjectSection({ apiKey, reloadProject, signal }) {
  const canUpdate = hasPermission(apiKey, "PROJECT_UPDATE");
  return renderCard(
    { title: "Project", subtitle: canUpdate ? undefined : "Changing these needs an Admin key." },
    renderAsync(signal, async () => {
      const project = await reloadProject();
      return canUpdate ? renderProjectForm(project, reloadProject) : renderProjectValues(project);
    }),
  );
}

/** @param {Project} project */
function renderProjectValues(project) {
  return h(
    "dl",
    { class: "settings-form" },
    PROJECT_SETTINGS.map(({ name, label, renderValue = (value) => String(value ?? "Not set") }) =>
      h("div", { class: "field" }, h("dt", {}, label), h("dd", { class: "user-text" }, renderValue(project[name]))),
    ),
  );
}

/** @param {Project} project @param {ViewContext["reloadProject"]} reloadProject */
function renderProjectForm(project, reloadProject) {
  const fields = PROJECT_SETTINGS.map((setting) => {
    const control = setting.createControl();
    control.setValue(project[setting.name]);
    return { ...setting, control, savedValue: control.getValue() };
  });

  /** Sends only the changed fields, so that it does not revert a concurrent update of the others. */
  async function saveChanges() {
    const changedFields = fields.filter(({ control, savedValue }) => !isEqual(control.getValue(), savedValue));
    const input = Object.fromEntries(changedFields.map(({ name, control }) => [name, control.getValue()]));
    const { updateProject } = await executeQuery(UPDATE_MUTATION, { input });
    if (updateProject.userErrors.length) return updateProject.userErrors;
    for (const field of changedFields) field.savedValue = input[field.name];

    // Show the values as the server normalized them, except in a field that was edited during the request.
    const savedProject = await reloadProject();
    for (const field of fields) {
      if (!isEqual(field.control.getValue(), field.savedValue)) continue;
      field.control.setValue(savedProject[field.name]);
      field.savedValue = field.control.getValue();
    }
    return [];
  }

  return renderForm({
    id: "project",
    fields,
    submitLabel: "Save changes",
    successMessage: "Saved",
    onSubmit: saveChanges,
  });
}
