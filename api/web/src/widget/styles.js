/** @param {string} css */
function createStyleSheet(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

// Colors derive from currentColor, so that they match any light or dark theme of the host page.
const deriveColor = (/** @type {number} */ hue) =>
  `oklch(from currentColor clamp(.48, (l - .6) * 999, .8) .15 ${hue} / 1)`;
const applyOpacity = (/** @type {number} */ percent, color = "currentColor") =>
  `color-mix(in srgb, ${color} ${percent}%, transparent)`;

export const highlightStyles = createStyleSheet(`
::highlight(thumbnote-like) { background-color: var(--thumbnote-like, #22b06038); text-decoration: underline #2a9d5c; }
::highlight(thumbnote-dislike) { background-color: var(--thumbnote-dislike, #f0504838); text-decoration: underline wavy #e5534b; }
::highlight(thumbnote-neutral) { background-color: var(--thumbnote-neutral, #4c8dff45); }`);

export const widgetStyles = createStyleSheet(`
:host { display: block; }
:host([hidden]), [hidden], .row:empty { display: none !important; }
* { box-sizing: border-box; }
.widget {
--accent: var(--thumbnote-accent, ${deriveColor(260)});
--surface: var(--thumbnote-surface, oklch(from currentColor clamp(.26, (.6 - l) * 999, 1) 0 0 / 1));
--border: 1px solid var(--thumbnote-border, ${applyOpacity(20)});
--radius: var(--thumbnote-radius, 8px);
--variant-color: var(--accent);
display: grid; gap: 8px; grid-template-columns: minmax(0, 1fr);
color: var(--thumbnote-text); font-size: var(--thumbnote-font-size, .875rem); line-height: 1.4; white-space: normal;
}
.up { --variant-color: var(--thumbnote-up, ${deriveColor(150)}); }
.down, [role=alert] { --variant-color: var(--thumbnote-down, ${deriveColor(25)}); }
.row { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; }
.toolbar { gap: 2px; }
.end { justify-content: end; }
button, textarea { font: inherit; color: inherit; background: none; border: 1px solid transparent; border-radius: var(--radius); }
button { display: flex; align-items: center; gap: 6px; min-height: 32px; padding: 0 12px; cursor: pointer; user-select: none; }
@media (hover) { button:hover { background: ${applyOpacity(8)}; } }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
textarea:focus { outline-offset: -1px; }
svg { flex: none; width: 18px; height: 18px; fill: none; stroke: ${applyOpacity(72)}; stroke-width: 1.7; stroke-linejoin: round; }
.down svg { rotate: 180deg; }
.icon { width: 32px; padding: 0; justify-content: center; }
.icon[aria-pressed=true] { background: ${applyOpacity(14, "var(--variant-color)")}; }
[aria-pressed=true] svg, .passage-list svg { stroke: var(--variant-color); fill: ${applyOpacity(55, "var(--variant-color)")}; }
.chip { border: var(--border); border-radius: calc(var(--radius) * 3); max-width: 100%; overflow-wrap: anywhere; }
.passage-list span { max-width: 24ch; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
button.primary, .chip[aria-pressed=true] { background: var(--accent); border-color: transparent; -webkit-text-fill-color: var(--surface); }
.primary { font-weight: bold; }
button:disabled { opacity: .4; cursor: default; }
small { font-size: .93em; color: ${applyOpacity(75)}; }
small:not(:empty) { margin-inline: 6px; }
[role=alert] { flex: 1; max-width: max-content; color: var(--variant-color); }
.card, .details, :popover-open { display: grid; gap: 12px; }
.card, [popover] { border: var(--border); border-radius: calc(var(--radius) * 1.5); }
.card { max-width: 36em; padding: 14px; scroll-margin: 12px; background: var(--thumbnote-surface, ${applyOpacity(3)}); }
textarea { width: 100%; min-height: 4.2em; padding: 8px 10px; border-color: ${applyOpacity(45)}; resize: vertical; }
::placeholder { color: ${applyOpacity(68)}; }
[popover] { width: min(25em, 100vw - 16px); inset: auto; margin: 0; padding: 4px; gap: 4px; color: inherit; background: var(--surface); box-shadow: 0 6px 24px #0003; }
[popover] b { flex: 1; }
[popover] b, #hint { margin-inline: 8px; }
.details { padding: 0 6px 6px; gap: 8px; }
.visually-hidden { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
@media (pointer: coarse) { button { min-height: 44px; } .icon { width: 44px; } textarea { font-size: 16px; } #hint { display: none; } }
@media (forced-colors) { svg { stroke: ButtonText; } [aria-pressed=true] { border: 3px solid Highlight !important; } * { -webkit-text-fill-color: currentColor !important; } }`);
