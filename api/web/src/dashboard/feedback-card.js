/** A feedback record in the Recent view. */

import { h } from "../shared/dom.js";
import { loadAnswerDetails, renderSentimentIcon } from "./answer-details.js";
import { renderAsync, renderFingerprint } from "./components.js";
import { METADATA_PREFIX } from "./conditions.js";
import { formatPlural, formatRelativeTime, formatTimestamp } from "./format.js";
import { renderIcon } from "./icons.js";
import { buildClearedFilters, renderLink } from "./router.js";

export const FEEDBACK_CARD_FRAGMENT = `fragment FeedbackCard on Feedback {
  id sentiment explanation question subjectUrl replayUrl traceUrl creatorType creatorUniqueId createdAt
  reasons { id label }
  rollup { partials { total } }
  context { capability promptFingerprint subjectId channel surface conversationId metadata { key value } }
}`;

/**
 * Renders a link for HTTP(S) URLs only: a `javascript:` URL template could read the stored key.
 * @param {string | null} url
 * @param {string} label
 */
function renderExternalLink(url, label) {
  if (!url || !URL.canParse(url, location.href)) return null;
  if (!/^https?:$/.test(new URL(url, location.href).protocol)) return null;
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, label, renderIcon("externalLink"));
}

/** @param {string} label @param {string} text */
const renderLabelledText = (label, text) =>
  h(
    "p",
    { class: "labelled-text" },
    h("span", { class: "muted" }, label),
    h("span", { class: "user-text", dir: "auto" }, text),
  );

/** @param {{ key: string, value: string }} entry */
const renderMetadataEntry = ({ key, value }) =>
  h(
    "li",
    {},
    renderLink(
      { [METADATA_PREFIX + key]: value, feedback: null },
      { class: "chip", title: "Filter by this value" },
      h("bdi", {}, key),
      ": ",
      h("bdi", {}, value),
    ),
  );

/**
 * @param {import("./types.js").Feedback} feedback
 * @param {import("./types.js").ViewContext} viewContext
 * @param {boolean} isExpanded Whether the answer is initially expanded.
 */
export function renderFeedbackCard(feedback, { project, signal }, isExpanded = false) {
  const { context, createdAt, explanation, question } = feedback;
  const isJudge = feedback.creatorType === "AGENT";
  const highlightCount = feedback.rollup.partials.total;
  const disclosure = h(
    "details",
    { class: "disclosure", open: isExpanded },
    h(
      "summary",
      {},
      renderIcon("chevron"),
      "Answer",
      highlightCount > 0 && h("span", { class: "chip" }, formatPlural(highlightCount, "highlight")),
    ),
  );
  // Answers can be long, so each is fetched when it is first opened.
  disclosure.addEventListener(
    "toggle",
    () => disclosure.append(renderAsync(signal, () => loadAnswerDetails(feedback.id, signal))),
    { once: true },
  );

  const contextItems = [
    context.capability,
    context.promptFingerprint && renderFingerprint(context.promptFingerprint),
    context.subjectId,
    context.channel === "VOICE" && "Voice",
    context.surface === "EMBED" && "Embedded",
    context.conversationId &&
      renderLink(
        { ...buildClearedFilters(), view: "recent", show: "all", conversationId: context.conversationId },
        { title: `All feedback in conversation ${context.conversationId}` },
        "Conversation",
      ),
  ].filter(Boolean);
  const links = [
    renderExternalLink(feedback.replayUrl, project.replayUrlLabel),
    renderExternalLink(feedback.subjectUrl, project.subjectUrlLabel),
    renderExternalLink(feedback.traceUrl, project.traceUrlLabel),
  ];
  const sentimentLabels = {
    LIKE: "Helpful",
    DISLIKE: "Not helpful",
    NEUTRAL: "Neutral",
    NONE: "No vote on the whole answer",
  };

  return h(
    "article",
    { class: "card feedback-card", tabindex: -1 },
    renderSentimentIcon(feedback.sentiment),
    h(
      "header",
      {},
      h(
        "div",
        { class: "chips" },
        isJudge &&
          h("span", { class: "chip judge" }, ["AI judge", feedback.creatorUniqueId].filter(Boolean).join(": ")),
        feedback.reasons.length
          ? feedback.reasons.map(({ label }) => h("span", { class: "chip negative" }, label))
          : h("span", { class: "muted" }, sentimentLabels[feedback.sentiment ?? "NONE"]),
      ),
      renderLink(
        { feedback: feedback.id, hotspot: null },
        { class: "muted small", title: formatTimestamp(createdAt, project.timeZone) },
        h("time", { datetime: createdAt }, formatRelativeTime(createdAt, project.timeZone)),
      ),
    ),
    explanation &&
      (isJudge
        ? renderLabelledText("Judge’s reasoning", explanation)
        : h("p", { class: "user-text note", dir: "auto" }, explanation)),
    question && renderLabelledText("Asked", question),
    disclosure,
    context.metadata.length > 0 &&
      h("ul", { class: "chips", "aria-label": "Metadata" }, context.metadata.map(renderMetadataEntry)),
    (contextItems.length > 0 || links.some(Boolean)) &&
      h(
        "footer",
        {},
        h(
          "ul",
          { class: "context-list muted" },
          contextItems.map((item) => h("li", {}, item)),
        ),
        h("div", { class: "feedback-links" }, links),
      ),
  );
}
