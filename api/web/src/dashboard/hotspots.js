/** The Hotspots card: the most frequently highlighted passages, each linking to its answers. */

import { h } from "../shared/dom.js";
import { executeQuery } from "./api.js";
import { renderAsync, renderCard, renderNotice, renderSegmentedControl } from "./components.js";
import { formatCount } from "./format.js";
import { getParam, renderLink } from "./router.js";

/** @typedef {{ text: string, count: number, examples?: { feedbackId: string }[] }} Hotspot */

const HOTSPOTS_QUERY = `query Hotspots($scope: Scope, $sentiment: Sentiment!, $examples: Boolean!) {
  report(scope: $scope) {
    hotspots(sentiment: $sentiment, first: 8) {
      text
      count
      examples(first: 20) @include(if: $examples) { feedbackId }
    }
  }
}`;

/**
 * Hashes a passage for use in the URL, so that its text does not appear in access logs.
 * @param {string} text
 */
function hashPassage(text) {
  let hash = 0;
  for (const character of text.toLowerCase().replace(/\s/g, "")) {
    hash = (Math.imul(hash, 31) + (character.codePointAt(0) ?? 0)) >>> 0;
  }
  return hash.toString(36);
}

/** @param {import("./types.js").ViewContext} viewContext */
export function createHotspotsCard({ scope, signal }) {
  const showLiked = getParam("passages") === "liked";
  const variables = { scope, sentiment: showLiked ? "LIKE" : "DISLIKE", examples: Boolean(getParam("hotspot")) };
  /** @type {Promise<Hotspot[]> | undefined} */
  let hotspotsPromise;
  function fetchHotspots() {
    hotspotsPromise ??= executeQuery(HOTSPOTS_QUERY, variables, signal)
      // A deleted passage has no text until the aggregates are updated.
      .then(({ report }) => report.hotspots.filter((/** @type {Hotspot} */ hotspot) => hotspot.text));
    hotspotsPromise.catch(() => (hotspotsPromise = undefined));
    return hotspotsPromise;
  }
  // Start now, so that this request runs in parallel with that of the feedback list.
  fetchHotspots();
  /** @param {Hotspot} hotspot */
  const isSelected = (hotspot) => hashPassage(hotspot.text) === getParam("hotspot");

  /** @param {Hotspot} hotspot */
  const renderItem = (hotspot) =>
    h(
      "li",
      {},
      renderLink(
        { hotspot: hashPassage(hotspot.text), feedback: null },
        { "aria-current": isSelected(hotspot) && "true" },
        h("span", { class: "user-text clamped", dir: "auto" }, hotspot.text),
        h("span", { class: `chip ${showLiked ? "positive" : "negative"}` }, `${formatCount(hotspot.count)}×`),
      ),
    );

  function render() {
    const actions = renderSegmentedControl("Passages", [
      ["Disliked", { passages: null, hotspot: null }, !showLiked],
      ["Liked", { passages: "liked", hotspot: null }, showLiked],
    ]);
    return renderCard(
      { title: "Hotspots", actions, className: "hotspots" },
      renderAsync(signal, async () => {
        const hotspots = await fetchHotspots();
        if (!hotspots.length) {
          return renderNotice(
            `No ${showLiked ? "liked" : "disliked"} passages`,
            "They appear when people select part of an answer and rate it.",
          );
        }
        const items = hotspots.map(renderItem);
        const list = h("ol", {}, items);
        // On narrow screens the list scrolls horizontally: bring the selected item into view.
        requestAnimationFrame(() => list.scrollTo(items[hotspots.findIndex(isSelected)]?.offsetLeft ?? 0, 0));
        return list;
      }),
    );
  }

  return { render, getSelected: async () => (await fetchHotspots()).find(isSelected) };
}
