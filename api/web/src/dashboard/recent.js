/** The Recent view: the latest feedback, thumbs down by default, beside the hotspots. */

import { h, setChildren } from "../shared/dom.js";
import { executeQuery } from "./api.js";
import {
  renderError,
  renderNotice,
  renderRemovableTag,
  renderSegmentedControl,
  setSelectOptions,
} from "./components.js";
import { FEEDBACK_CARD_FRAGMENT, renderFeedbackCard } from "./feedback-card.js";
import { formatCount, formatPlural } from "./format.js";
import { createHotspotsCard } from "./hotspots.js";
import { renderOnboarding } from "./onboarding.js";
import { buildClearedFilters, getParam, hasActiveFilters, navigate, renderLink } from "./router.js";

/** @typedef {import("./types.js").ViewContext} ViewContext */
/** @typedef {import("./types.js").Feedback} Feedback */
/** @typedef {Record<string, string | boolean | string[]>} Filter */

/** @type {{ name: string, label: string, filter: Filter, emptyTitle: string }[]} */
const SHOW_OPTIONS = [
  { name: "", label: "Thumbs down", filter: { sentiments: ["DISLIKE"] }, emptyTitle: "No thumbs down" },
  { name: "up", label: "Thumbs up", filter: { sentiments: ["LIKE"] }, emptyTitle: "No thumbs up" },
  { name: "highlighted", label: "Highlighted", filter: { hasPartials: true }, emptyTitle: "No highlights" },
  { name: "all", label: "All", filter: {}, emptyTitle: "No feedback" },
];
/** The text inputs. Each name is a URL parameter and a field of `FeedbackFilter`. */
const TEXT_FILTERS = [
  { name: "search", label: "Search notes, highlights and questions" },
  { name: "conversationId", label: "Conversation id" },
  { name: "traceId", label: "Trace id" },
];
const VIEW_FILTER_PARAMS = ["reason", "credential", "disagreesWith", ...TEXT_FILTERS.map(({ name }) => name)];
const CLEARED_VIEW_FILTERS = Object.fromEntries(VIEW_FILTER_PARAMS.map((name) => [name, null]));
/** @type {[value: string, label: string][]} */
const CREDENTIAL_OPTIONS = [
  ["", "Any credential"],
  ["PUBLIC_KEY", "Public key"],
  ["TOKEN", "Token"],
  ["API_KEY", "API key"],
];

const PAGE_QUERY = `query Recent($scope: Scope, $filter: FeedbackFilter, $after: String) {
  feedbacks(scope: $scope, filter: $filter, first: 20, after: $after) {
    nodes { ...FeedbackCard }
    pageInfo { hasNextPage endCursor }
  }
} ${FEEDBACK_CARD_FRAGMENT}`;
const TOTAL_COUNT_QUERY = `query Total($scope: Scope, $filter: FeedbackFilter) {
  feedbacks(scope: $scope, filter: $filter, first: 1) { totalCount }
}`;

const getShowOption = () => SHOW_OPTIONS.find(({ name }) => name === getParam("show")) ?? SHOW_OPTIONS[0];
const getCredentialType = () => CREDENTIAL_OPTIONS.find(([value]) => value === getParam("credential"))?.[0] ?? "";

/**
 * Returns the view-specific filters as a GraphQL `FeedbackFilter`.
 * @returns {Filter}
 */
export function getCurrentFilter() {
  if (getParam("hotspot")) return { hasPartials: true };
  return {
    ...getShowOption().filter,
    ...(getParam("reason") && { reason: getParam("reason") }),
    ...Object.fromEntries(TEXT_FILTERS.map(({ name }) => [name, getParam(name)]).filter(([, value]) => value)),
    ...(getParam("disagreesWith") && { disagreesWithJudge: getParam("disagreesWith") }),
    ...(getCredentialType() && { credentialTypes: [getCredentialType()] }),
  };
}

/** @param {ViewContext} viewContext */
export async function renderRecentView(viewContext) {
  const hotspotsCard = createHotspotsCard(viewContext);
  let list;
  if (getParam("feedback")) list = await renderFeedbackByIds(viewContext, "One answer", [getParam("feedback")]);
  else if (getParam("hotspot")) list = await renderHotspotExamples(viewContext, await hotspotsCard.getSelected());
  else list = await renderLatestFeedback(viewContext);
  if (!list) return renderOnboarding(viewContext);
  return h("div", { class: "recent" }, h("div", { class: "stack feed" }, list), hotspotsCard.render());
}

/** @param {ViewContext} viewContext @returns {Promise<Node[] | null>} Null if the project has no feedback. */
async function renderLatestFeedback(viewContext) {
  const { signal } = viewContext;
  const variables = { scope: viewContext.scope, filter: getCurrentFilter() };
  const { feedbacks: firstPage } = await executeQuery(PAGE_QUERY, variables, signal);
  const totalLabel = h("span", { class: "muted total", role: "status" });
  if (!firstPage.nodes.length) {
    const { feedbacks: unfilteredPage } = await executeQuery(
      "query AnyFeedback { feedbacks(first: 1) { nodes { id } } }",
      {},
      signal,
    );
    return unfilteredPage.nodes.length ? [renderToolbar(viewContext, totalLabel), renderEmptyState()] : null;
  }
  // Counting is slow in a large project, so the list does not wait for it.
  executeQuery(TOTAL_COUNT_QUERY, variables, signal).then(
    ({ feedbacks }) => setChildren(totalLabel, formatPlural(feedbacks.totalCount, "result")),
    () => totalLabel.remove(),
  );

  const cardList = h("div", { class: "stack" });
  const footer = h("div", { class: "feed-footer" });
  /** @param {{ nodes: Feedback[], pageInfo: { hasNextPage: boolean, endCursor: string } }} page */
  function appendPage({ nodes, pageInfo }) {
    const cards = nodes.map((node) => renderFeedbackCard(node, viewContext));
    cardList.append(...cards);
    const showMoreButton = h("button", { class: "button", onclick: loadNextPage }, "Show more");
    async function loadNextPage() {
      showMoreButton.disabled = true;
      try {
        const { feedbacks } = await executeQuery(PAGE_QUERY, { ...variables, after: pageInfo.endCursor }, signal);
        appendPage(feedbacks)[0]?.focus({ preventScroll: true });
      } catch (error) {
        if (!signal.aborted)
          setChildren(
            footer,
            renderError(error, () => (setChildren(footer, showMoreButton), loadNextPage())),
          );
      }
    }
    setChildren(footer, pageInfo.hasNextPage && showMoreButton);
    return cards;
  }
  appendPage(firstPage);
  return [renderToolbar(viewContext, totalLabel), cardList, footer];
}

/** @param {ViewContext} viewContext @param {Node} totalLabel */
function renderToolbar({ project: { reasons } }, totalLabel) {
  const reasonSelect = h("select", {
    id: "reason",
    "aria-label": "Reason",
    onchange: ({ target }) => navigate({ reason: target.value }),
  });
  setSelectOptions(
    reasonSelect,
    [["", "Any reason"], ...reasons.map(({ id, label }) => /** @type {[string, string]} */ ([id, label]))],
    getParam("reason"),
  );
  const credentialSelect = h("select", {
    id: "credential",
    "aria-label": "Credential",
    onchange: ({ target }) => navigate({ credential: target.value }),
  });
  setSelectOptions(credentialSelect, CREDENTIAL_OPTIONS, getCredentialType());
  const textInputs = TEXT_FILTERS.map(({ name, label }) =>
    h("input", {
      id: name,
      type: "search",
      value: getParam(name),
      placeholder: label,
      "aria-label": label,
      oninput: ({ target }) => target.value || navigate({ [name]: null }),
    }),
  );
  /** @param {SubmitEvent} event */
  function handleSubmit(event) {
    event.preventDefault();
    navigate(Object.fromEntries(textInputs.map(({ id, value }) => [id, value.trim()])));
  }
  // Only a thumbs down has reasons.
  return h(
    "form",
    { class: "toolbar", role: "search", onsubmit: handleSubmit },
    renderSegmentedControl(
      "Show",
      SHOW_OPTIONS.map((option) => [
        option.label,
        { show: option.name, ...(option.name === "up" && { reason: null }) },
        option === getShowOption(),
      ]),
    ),
    totalLabel,
    h("div", { class: "toolbar-fields" }, textInputs[0], h("button", { id: "apply", class: "button" }, "Search")),
    h(
      "div",
      { class: "toolbar-fields" },
      getShowOption().name !== "up" && reasonSelect,
      credentialSelect,
      textInputs.slice(1),
    ),
    getParam("disagreesWith") &&
      h(
        "div",
        { class: "active-filters" },
        renderRemovableTag("People disagree with", getParam("disagreesWith"), { disagreesWith: null }),
      ),
  );
}

function renderEmptyState() {
  const isFiltered = hasActiveFilters() || VIEW_FILTER_PARAMS.some(getParam);
  return h(
    "div",
    { class: "card" },
    isFiltered
      ? renderNotice(
          `${getShowOption().emptyTitle} within these filters`,
          "Try a longer period or fewer filters.",
          renderLink({ ...buildClearedFilters(), ...CLEARED_VIEW_FILTERS }, { class: "button" }, "Clear filters"),
        )
      : renderNotice(
          `${getShowOption().emptyTitle} yet`,
          "There is other feedback to read.",
          renderLink({ show: "all" }, { class: "button" }, "Show all feedback"),
        ),
  );
}

/** @param {ViewContext} viewContext @param {import("./hotspots.js").Hotspot | undefined} hotspot */
function renderHotspotExamples(viewContext, hotspot) {
  const examples = hotspot?.examples ?? [];
  const title =
    hotspot && hotspot.count > examples.length
      ? `Answers behind ${formatCount(examples.length)} of the ${formatCount(hotspot.count)} highlights on this passage`
      : "Answers with this passage";
  return renderFeedbackByIds(
    viewContext,
    title,
    examples.map(({ feedbackId }) => feedbackId),
    hotspot?.text,
  );
}

/**
 * Renders the records with the given ids, with their answers expanded.
 * @param {ViewContext} viewContext
 * @param {string} title
 * @param {string[]} feedbackIds
 * @param {string} [passage]
 */
async function renderFeedbackByIds(viewContext, title, feedbackIds, passage) {
  const variables = Object.fromEntries([...new Set(feedbackIds)].map((id, index) => [`id${index}`, id]));
  const variableNames = Object.keys(variables);
  const document = `query FeedbackByIds(${variableNames.map((name) => `$${name}: ID!`).join(" ")}) {
    ${variableNames.map((name) => `${name}: feedback(id: $${name}) { ...FeedbackCard }`).join(" ")}
  } ${FEEDBACK_CARD_FRAGMENT}`;
  /** @type {Feedback[]} */
  const records = variableNames.length
    ? Object.values(await executeQuery(document, variables, viewContext.signal)).filter(Boolean)
    : [];
  return [
    h(
      "header",
      { class: "selection-header" },
      renderLink({ hotspot: null, feedback: null }, { id: "back" }, "← Back to recent"),
      h("h2", {}, title),
      passage && h("blockquote", { class: "user-text clamped", dir: "auto" }, passage),
    ),
    ...records.map((node) => renderFeedbackCard(node, viewContext, true)),
    !records.length &&
      h(
        "div",
        { class: "card" },
        renderNotice("Nothing here any more", "The feedback was deleted, or lies outside these filters."),
      ),
  ];
}
