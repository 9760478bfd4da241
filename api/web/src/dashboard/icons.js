import { createSvgElement } from "../shared/dom.js";

const ICON_PATHS = {
  up: "M3 11h4v10H3zM7 11l4.5-8c2 0 3 1.5 2.5 3.5L13.5 9H19c1.4 0 2.3 1.2 2 2.5l-1.7 7.7c-.3 1.1-1.1 1.8-2.3 1.8H7",
  down: "M3 13h4V3H3zM7 13l4.5 8c2 0 3-1.5 2.5-3.5l-.5-2.5H19c1.4 0 2.3-1.2 2-2.5l-1.7-7.7C19 3.7 18.2 3 17 3H7",
  neutral: "M6 12h12",
  pen: "M4 20h16M6 16l1-4 8.5-8.5 3 3L10 15z",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  refresh: "M19.5 14a8 8 0 1 1-1.8-7.6L20 9M20 4v5h-5",
  filter: "M4 7h16M7 12h10M10 17h4",
  swap: "M4 8h15l-4-4M20 16H5l4 4",
  externalLink: "M7 17 17 7M9 7h8v8",
  close: "M7 7l10 10M17 7 7 17",
  chevron: "m9 6 6 6-6 6",
  arrowUp: "M12 19V5M6 11l6-6 6 6",
  arrowDown: "M12 5v14M6 13l6 6 6-6",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
};

/** @param {keyof typeof ICON_PATHS} name */
export const renderIcon = (name) =>
  createSvgElement(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    createSvgElement("path", { d: ICON_PATHS[name] }),
  );
