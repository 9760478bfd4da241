/** The Settings view: a list of independent sections. */

import { h } from "../../shared/dom.js";
import { renderApiKeysSection } from "./api-keys-section.js";
import { renderProjectSection } from "./project-section.js";
import { renderPublicKeySection } from "./public-key-section.js";

/** Each section checks the permissions that it needs. */
const SECTIONS = [renderApiKeysSection, renderPublicKeySection, renderProjectSection];

/** @param {import("../types.js").ViewContext} viewContext */
export async function renderSettingsView(viewContext) {
  return h(
    "div",
    { class: "stack settings" },
    SECTIONS.map((renderSection) => renderSection(viewContext)),
  );
}
