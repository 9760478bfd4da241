/**
 * Creates an element, in the style of hyperscript.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
export function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} label @param {() => void} onclick */
export const createButton = (label, onclick, className = "") => h("button", { onclick, className }, label);

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {string} iconName
 */
export const createIconButton = (label, onclick, iconName) =>
  h("button", { onclick, className: `icon ${iconName}`, ariaLabel: label, title: label }, createIcon(iconName));

const THUMB_PATH = "M7 11v9H3v-9zl4-8q4 0 3 4l-.5 2H19q2.5 0 2 3l-1.5 6q-.5 2-3 2H7";
/** @type {Record<string, string>} */
const ICON_PATHS = {
  up: THUMB_PATH,
  down: THUMB_PATH,
  next: "m9 6 6 6-6 6",
  previous: "m15 6-6 6 6 6",
  highlighter: "m6 13 9-9 4 4-9 9H5zM4 21h16",
};

/** @param {string} iconName */
export function createIcon(iconName) {
  const createSvgElement = (/** @type {string} */ tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const image = createSvgElement("svg");
  image.ariaHidden = "true";
  image.setAttribute("viewBox", "0 0 24 24");
  image.appendChild(createSvgElement("path")).setAttribute("d", ICON_PATHS[iconName]);
  return image;
}

export const createNoteInput = () =>
  h("textarea", { ariaLabel: "Note (optional)", placeholder: "Add a note (optional)", maxLength: 10000, dir: "auto" });

/** @type {WeakMap<EventTarget, (event: KeyboardEvent) => void>} */
const isolatedHandlers = new WeakMap();

// Stopped in the capture phase, before the host page's listeners. Tab propagates, for focus traps.
for (const type of `keydown keypress keyup beforeinput textInput input paste cut copy
  compositionstart compositionupdate compositionend`.split(/\s+/)) {
  addEventListener(
    type,
    (untypedEvent) => {
      const event = /** @type {KeyboardEvent} */ (untypedEvent);
      const handler = event
        .composedPath()
        .map((node) => isolatedHandlers.get(node))
        .find(Boolean);
      if (!handler || event.key === "Tab") return;
      event.stopImmediatePropagation();
      if (type === "input" || (type === "keydown" && !event.isComposing)) handler(event);
    },
    true,
  );
}

/**
 * Hides the keyboard, input, clipboard and click events inside `element` from the host page.
 * @param {HTMLElement} element
 * @param {(event: KeyboardEvent) => void} handler Receives the keydown and input events.
 */
export function isolateEvents(element, handler) {
  isolatedHandlers.set(element, handler);
  // Many chat pages focus their own input on any click, which would then receive the note's text.
  for (const type of ["mousedown", "mouseup", "click"])
    element.addEventListener(type, (event) => event.stopPropagation());
}
