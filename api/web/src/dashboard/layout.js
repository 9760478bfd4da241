/** The page layout: the header, the filter bar, and the view that the URL selects. */

import { h, setChildren } from "../shared/dom.js";
import { renderCompareView } from "./compare.js";
import { renderClearFiltersLink, renderError, renderSkeleton } from "./components.js";
import { buildScope } from "./conditions.js";
import { renderExportMenu } from "./export.js";
import { createFilterBar } from "./filters.js";
import { renderIcon } from "./icons.js";
import { renderOverview } from "./overview.js";
import { fetchProject } from "./project.js";
import { getCurrentFilter, renderRecentView } from "./recent.js";
import { getCurrentFilters, getParam, refreshView, renderLink, replaceParams } from "./router.js";
import { hasPermission } from "./session.js";
import { renderSettingsView } from "./settings/view.js";

const VIEWS = [
  { name: "", title: "Overview", render: renderOverview },
  { name: "compare", title: "Compare", render: renderCompareView, hasFixedStart: true },
  { name: "recent", title: "Recent", render: renderRecentView },
  { name: "settings", title: "Settings", render: renderSettingsView, hidesFilters: true },
];

const getCurrentView = () => VIEWS.find(({ name }) => name === getParam("view")) ?? VIEWS[0];

/**
 * @param {import("./types.js").Project} project
 * @param {import("./types.js").CurrentApiKey} apiKey
 * @param {AbortSignal} sessionSignal Aborted when the dashboard is locked.
 * @param {() => void} onLock
 */
export function renderLayout(project, apiKey, sessionSignal, onLock) {
  const projectName = h("strong", {}, project.name);
  const tabs = h("nav", { class: "tabs", "aria-label": "Views" });
  const heading = h("h1", { class: "visually-hidden" });
  const viewContainer = h("div", { class: "view-container" });
  const filterBar = createFilterBar(() => project.timeZone, sessionSignal);
  const getExportParams = () => ({
    ...buildScope(getCurrentFilters(project.timeZone)),
    ...(getCurrentView().name === "recent" ? getCurrentFilter() : {}),
  });
  const filterBarElement = filterBar.render(
    h(
      "button",
      { class: "button square", onclick: reloadData, "aria-label": "Refresh", title: "Refresh" },
      renderIcon("refresh"),
    ),
    hasPermission(apiKey, "FEEDBACK_EXPORT") && renderExportMenu(getExportParams, sessionSignal),
  );
  let viewController = new AbortController();

  function renderTitles() {
    projectName.textContent = project.name;
    document.title = `${getCurrentView().title} · ${project.name} · Thumbnote`;
  }

  async function reloadProject() {
    project = await fetchProject(sessionSignal);
    renderTitles();
    return project;
  }

  async function renderCurrentView() {
    viewController.abort();
    viewController = new AbortController();
    const signal = AbortSignal.any([viewController.signal, sessionSignal]);
    const view = getCurrentView();
    const filters = getCurrentFilters(project.timeZone);
    // A sequential test needs a sample that only grows, so "Last 7 days" becomes a date.
    if (view.hasFixedStart && getParam("days")) replaceParams({ days: null, from: filters.from });
    renderTitles();
    filterBarElement.hidden = Boolean(view.hidesFilters);
    filterBar.syncWithUrl();
    replaceKeepingFocus(
      tabs,
      VIEWS.map((tab) =>
        renderLink({ view: tab.name }, { id: `tab-${tab.title}`, "aria-current": tab === view && "page" }, tab.title),
      ),
    );
    // Within a view, the previous content stays visible but dimmed, to avoid a layout shift.
    if (heading.textContent !== view.title) {
      heading.textContent = view.title;
      setChildren(viewContainer, h("div", { class: "card" }, renderSkeleton(6)));
      scrollTo(0, 0);
    }
    viewContainer.ariaBusy = "true";
    const content = await view
      .render({ project, apiKey, reloadProject, filters, scope: buildScope(filters), signal })
      .catch((error) =>
        signal.aborted ? null : h("div", { class: "card" }, renderError(error, refreshView, renderClearFiltersLink())),
      );
    if (signal.aborted) return;
    replaceKeepingFocus(viewContainer, [content]);
    viewContainer.ariaBusy = "false";
  }

  function reloadData() {
    filterBar.loadOptions();
    refreshView();
  }

  addEventListener("popstate", renderCurrentView, { signal: sessionSignal });
  renderCurrentView();
  return [
    h(
      "header",
      { class: "app-header" },
      h(
        "div",
        { class: "brand" },
        h("img", { src: "static/shared/icon.svg", alt: "Thumbnote", width: 24, height: 24 }),
        projectName,
      ),
      tabs,
      h(
        "div",
        { class: "app-header-actions" },
        h("a", { class: "button ghost", href: "graphql" }, "Console"),
        h("button", { class: "button ghost", onclick: onLock, title: "Forget the key" }, renderIcon("lock"), "Lock"),
      ),
    ),
    h("main", { class: "page" }, heading, filterBarElement, viewContainer),
  ];
}

/**
 * Replaces an element's children, and moves the focus to the new control with the same id.
 * @param {HTMLElement} element
 * @param {import("../shared/dom.js").Child[]} children
 */
function replaceKeepingFocus(element, children) {
  const focusedId = element.contains(document.activeElement) && document.activeElement?.id;
  setChildren(element, children);
  if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
}
