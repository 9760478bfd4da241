/** The Export menu: downloads the feedback that matches the current filters. */

import { h, setChildren } from "../shared/dom.js";
import { sendRequest } from "./api.js";
import { renderIcon } from "./icons.js";

const FORMATS = [
  ["csv", "Spreadsheet", "CSV, one row for each feedback"],
  ["jsonl", "Archive", "JSON Lines with every field, to import again"],
  ["dpo", "DPO pairs", "Corrections as chosen and rejected answers"],
  ["kto", "KTO examples", "Answers labelled by their thumbs"],
];
const BLOB_LIFETIME_MS = 60_000;

/**
 * @param {() => Record<string, any>} getExportParams Returns the scope and filter fields.
 * @param {AbortSignal} signal
 */
export function renderExportMenu(getExportParams, signal) {
  const toggleButton = h("summary", { class: "button" }, renderIcon("download"), "Export");
  const status = h("p", { role: "status", class: "small" });
  const buttons = FORMATS.map(([format, name, description]) =>
    h(
      "button",
      { onclick: () => startExport(format) },
      h("strong", {}, name),
      h("span", { class: "muted" }, description),
    ),
  );
  const menu = h(
    "details",
    { class: "menu" },
    toggleButton,
    h(
      "div",
      { class: "menu-list" },
      h("p", { class: "muted small" }, "Downloads what the filters select."),
      buttons,
      status,
    ),
  );

  /** @param {string} format */
  async function startExport(format) {
    for (const button of buttons) button.disabled = true;
    setChildren(status, "Preparing the file…");
    try {
      const wasSaved = await downloadExport(format, getExportParams(), signal);
      setChildren(status, !wasSaved && "Nothing that the filters select fits this format.");
      menu.open = !wasSaved;
    } catch (error) {
      setChildren(
        status,
        h("span", { class: "negative" }, `The export failed. ${/** @type {Error} */ (error).message}`),
      );
      menu.open = true;
    }
    for (const button of buttons) button.disabled = false;
  }

  addEventListener(
    "click",
    (event) => {
      if (event.isTrusted && !event.composedPath().includes(menu)) menu.open = false;
    },
    { signal },
  );
  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape" || !menu.open) return;
      menu.open = false;
      toggleButton.focus();
    },
    { signal },
  );
  return menu;
}

/**
 * Downloads the export with fetch instead of a link, because the key must be sent in a header.
 * @param {string} format
 * @param {Record<string, any>} exportParams
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>} False if the export was empty.
 */
async function downloadExport(format, exportParams, signal) {
  const params = new URLSearchParams({ format });
  for (const [name, values] of Object.entries(exportParams)) {
    for (const value of [values ?? []].flat())
      params.append(name, name === "metadata" ? `${value.key}=${value.value}` : String(value));
  }
  const response = await sendRequest(`export?${params}`, { signal });
  if (!response.ok) {
    const body = await response.json().catch(() => null);
    throw new Error(body?.error ?? `The server responded with HTTP status ${response.status}.`);
  }
  const file = await response.blob();
  if (!file.size) return false;
  const href = URL.createObjectURL(file);
  const fileName = response.headers.get("Content-Disposition")?.split('"')[1];
  h("a", { href, download: fileName ?? true }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_LIFETIME_MS);
  return true;
}
