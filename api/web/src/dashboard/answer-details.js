/** The expandable part of a feedback card: the answer with its heatmap, and its context. */

import { h } from "../shared/dom.js";
import { executeQuery } from "./api.js";
import { DETAIL_DIMENSIONS } from "./dimensions.js";
import { formatCount } from "./format.js";
import { renderIcon } from "./icons.js";

/** @typedef {import("./types.js").Sentiment} Sentiment */
/** @typedef {{ start: number, end: number, likes: number, dislikes: number, neutrals: number }} HeatmapSegment */
/**
 * @typedef {{ focusSection: string | null, sentiment: Sentiment | null, explanation: string | null, anchor: string |
 *   null }} Highlight
 */

const ANSWER_QUERY = `query Answer($id: ID!) {
  feedback(id: $id) {
    originalOutput revisedOutput lookups turnId creatorUniqueId
    heatmap(unit: UTF16) { start end likes dislikes neutrals }
    partials { focusSection sentiment explanation anchor }
    context { surface overriddenPromptIds conversationId traceId }
    ${DETAIL_DIMENSIONS.map(({ detail }) => detail.selection).join(" ")}
  }
}`;
/** @type {Record<string, string | undefined>} */
const ANCHOR_WARNINGS = { NOT_FOUND: "Not found in the answer", AMBIGUOUS: "Occurs more than once" };
const SENTIMENT_ICONS = /** @type {const} */ ({
  LIKE: ["up", "positive", "Thumbs up"],
  DISLIKE: ["down", "negative", "Thumbs down"],
  NEUTRAL: ["neutral", "", "Neutral"],
  NONE: ["pen", "", "Not rated"],
});

/** @param {Sentiment | null} sentiment */
export function renderSentimentIcon(sentiment) {
  const [iconName, className, label] = SENTIMENT_ICONS[sentiment ?? "NONE"];
  return h("span", { class: `sentiment-icon ${className}`, role: "img", "aria-label": label }, renderIcon(iconName));
}

/** @param {string} id @param {AbortSignal} signal */
export async function loadAnswerDetails(id, signal) {
  const { feedback } = await executeQuery(ANSWER_QUERY, { id }, signal);
  if (!feedback) return h("p", { class: "muted" }, "This feedback has been deleted.");
  const { originalOutput, revisedOutput, lookups, context, heatmap, partials } = feedback;
  const details = [
    ...DETAIL_DIMENSIONS.map(({ label, detail }) => [label, detail.getValue(feedback)]),
    ["Overridden prompts", context.overriddenPromptIds.join(", ")],
    ["Rater", feedback.creatorUniqueId],
    ["Turn", feedback.turnId],
    ["Conversation", context.conversationId],
    ["Trace", context.traceId],
  ].filter(([, value]) => value);
  return [
    originalOutput
      ? h("div", { class: "user-text answer", dir: "auto" }, renderHeatmap(originalOutput, heatmap))
      : h(
          "p",
          { class: "muted" },
          context.surface === "EMBED"
            ? "Not stored: the vote came from an embedded host that keeps its content."
            : "No answer was sent with this feedback.",
        ),
    heatmap.length > 0 &&
      h(
        "p",
        { class: "legend muted small" },
        "Highlights by the people who saw this answer:",
        h("span", { class: "heatmap-segment disliked" }, "disliked"),
        h("span", { class: "heatmap-segment liked" }, "liked"),
        h("span", { class: "heatmap-segment mixed" }, "mixed or neutral"),
      ),
    partials.length > 0 &&
      h("ul", { class: "highlights", "aria-label": "This rater’s highlights" }, partials.map(renderHighlight)),
    revisedOutput &&
      h(
        "div",
        { class: "correction" },
        h("h3", {}, "Correction"),
        h("p", { class: "user-text", dir: "auto" }, revisedOutput),
      ),
    lookups !== null &&
      h(
        "details",
        { class: "disclosure" },
        h("summary", {}, renderIcon("chevron"), "Lookups"),
        h("pre", { class: "answer" }, JSON.stringify(lookups, null, 2)),
      ),
    details.length > 0 &&
      h(
        "dl",
        { class: "details small" },
        details.map(([name, value]) => h("div", {}, h("dt", { class: "muted" }, name), h("dd", {}, value))),
      ),
  ];
}

/** @param {string} text @param {HeatmapSegment[]} heatmap Sorted by offset, in UTF-16 code units. */
function renderHeatmap(text, heatmap) {
  /** @type {(string | Node)[]} */
  const nodes = [];
  let offset = 0;
  for (const { start, end, likes, dislikes, neutrals } of heatmap) {
    const className = dislikes > likes ? "disliked" : likes > dislikes ? "liked" : "mixed";
    const title = Object.entries({ disliked: dislikes, liked: likes, neutral: neutrals })
      .filter(([, ratingCount]) => ratingCount)
      .map(([name, ratingCount]) => `${formatCount(ratingCount)} ${name}`)
      .join(", ");
    const weight = Math.min(1, Math.log10(1 + Math.abs(likes - dislikes)));
    nodes.push(
      text.slice(offset, start),
      h("mark", { class: `heatmap-segment ${className}`, title, "--weight": weight }, text.slice(start, end)),
    );
    offset = end;
  }
  return [...nodes, text.slice(offset)];
}

/** @param {Highlight} partial */
function renderHighlight({ focusSection, sentiment, explanation, anchor }) {
  const anchorWarning = ANCHOR_WARNINGS[anchor ?? ""];
  return h(
    "li",
    {},
    renderSentimentIcon(sentiment),
    h(
      "div",
      {},
      h("q", { class: "user-text clamped muted", dir: "auto" }, focusSection),
      explanation && h("p", { class: "user-text", dir: "auto" }, explanation),
      anchorWarning && h("span", { class: "chip warning" }, anchorWarning),
    ),
  );
}
