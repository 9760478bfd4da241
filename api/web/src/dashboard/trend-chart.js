/** Charts the helpful rate over time with its confidence band, above bars for the vote counts. */

import { createSvgElement, h, setChildren } from "../shared/dom.js";
import { countVotes, formatDate, formatInterval, formatPercent, formatPlural } from "./format.js";

/** @typedef {import("./types.js").SeriesPoint} SeriesPoint */
/** @typedef {import("./types.js").Estimate & { index: number }} IndexedEstimate */

const HEIGHT = 264;
const LEFT_MARGIN = 42;
const PLOT = { top: 8, bottom: 192 };
const BARS = { height: 32, bottom: 240 };
const LABEL_WIDTH = 84;

export class TrendChart extends HTMLElement {
  #resizeObserver = new ResizeObserver(() => this.#render());
  #tooltip = h("div", { class: "tooltip", role: "status" });
  #cursor = createSvgElement("line", { class: "cursor", y1: PLOT.top, y2: BARS.bottom, visibility: "hidden" });
  #selectedIndex = -1;

  /** @param {SeriesPoint[]} series @param {string} interval Day, Week or Month */
  constructor(series, interval) {
    super();
    this.series = series;
    this.interval = interval;
    /** @param {PointerEvent} event */
    const selectPointAtPointer = ({ clientX }) =>
      this.#selectPoint(Math.floor((clientX - this.getBoundingClientRect().left - LEFT_MARGIN) / this.#pointSpacing));
    this.addEventListener("pointermove", selectPointAtPointer);
    this.addEventListener("pointerdown", selectPointAtPointer);
    this.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.#clearSelection());
    this.addEventListener("blur", () => this.#clearSelection());
    this.addEventListener("focus", () => this.#selectedIndex < 0 && this.#selectPoint(series.length - 1));
    this.addEventListener("keydown", (event) => {
      const indexDelta = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
      if (!indexDelta) return;
      event.preventDefault();
      this.#selectPoint(this.#selectedIndex + indexDelta);
    });
  }

  connectedCallback() {
    this.tabIndex = 0;
    this.role = "group";
    this.ariaLabel = `Helpful rate by ${this.interval.toLowerCase()}. The arrow keys read out each one.`;
    this.#resizeObserver.observe(this);
  }

  disconnectedCallback() {
    this.#resizeObserver.disconnect();
  }

  get #pointSpacing() {
    return (this.clientWidth - LEFT_MARGIN) / this.series.length;
  }

  /** @param {number} index */
  #getX(index) {
    return LEFT_MARGIN + (index + 0.5) * this.#pointSpacing;
  }

  #render() {
    const width = this.clientWidth;
    if (width <= LEFT_MARGIN) return;
    const segments = splitAtGaps(this.series);
    const lowestBound = segments.flat().reduce((minimum, { low }) => Math.min(minimum, low), 1);
    const axisMinimum = Math.min(Math.floor(lowestBound * 5) / 5, 0.6);
    /** @param {number} rate */
    const getY = (rate) => PLOT.bottom - ((rate - axisMinimum) / (1 - axisMinimum)) * (PLOT.bottom - PLOT.top);
    /** @param {IndexedEstimate[]} segment @param {"value" | "low" | "high"} field */
    const formatCoordinates = (segment, field) =>
      segment.map((rate) => `${this.#getX(rate.index)},${getY(rate[field])}`).join(" ");
    const gridRates = [0, 0.2, 0.4, 0.6, 0.8, 1].filter((gridRate) => gridRate > axisMinimum - 0.01);

    setChildren(
      this,
      createSvgElement(
        "svg",
        { width, height: HEIGHT, "aria-hidden": "true" },
        gridRates.flatMap((gridRate) => [
          createSvgElement("line", {
            class: "grid",
            x1: LEFT_MARGIN,
            x2: width,
            y1: getY(gridRate),
            y2: getY(gridRate),
          }),
          createSvgElement(
            "text",
            { x: LEFT_MARGIN - 8, y: getY(gridRate) + 4, "text-anchor": "end" },
            `${Math.round(gridRate * 100)}%`,
          ),
        ]),
        segments.flatMap((segment) => [
          createSvgElement("polygon", {
            class: segment.length > 1 ? "confidence-band" : "confidence-band single-point",
            points: `${formatCoordinates(segment, "high")} ${formatCoordinates(segment.toReversed(), "low")}`,
          }),
          createSvgElement("polyline", { class: "line", points: formatCoordinates(segment, "value") }),
          ...(segment.length === 1 || this.#pointSpacing > 24 ? segment : []).map((rate) =>
            createSvgElement("circle", { class: "dot", cx: this.#getX(rate.index), cy: getY(rate.value), r: 3.5 }),
          ),
        ]),
        createSvgElement("text", { x: LEFT_MARGIN - 8, y: BARS.bottom - 2, "text-anchor": "end" }, "Votes"),
        this.#renderVoteBars(),
        this.#renderDateLabels(),
        this.#cursor,
      ),
      this.#tooltip,
    );
  }

  #renderVoteBars() {
    const maxVoteCount = this.series.reduce((maximum, { stats }) => Math.max(maximum, countVotes(stats)), 1);
    const width = Math.max(1, Math.min(this.#pointSpacing * 0.7, 28));
    return this.series.flatMap(({ stats }, index) => {
      if (!countVotes(stats)) return [];
      const height = Math.max(1, (countVotes(stats) / maxVoteCount) * BARS.height);
      return createSvgElement("rect", {
        class: "vote-bar",
        x: this.#getX(index) - width / 2,
        y: BARS.bottom - height,
        width,
        height,
        rx: 1.5,
      });
    });
  }

  #renderDateLabels() {
    const labelStride = Math.ceil(LABEL_WIDTH / this.#pointSpacing);
    /** @type {Intl.DateTimeFormatOptions} */
    const dateOptions =
      this.interval === "Month" || labelStride * (this.interval === "Week" ? 7 : 1) > 45
        ? { month: "short", year: "numeric" }
        : { month: "short", day: "numeric" };
    return this.series.flatMap(({ date }, index) =>
      index % labelStride || this.#getX(index) > this.clientWidth - 24
        ? []
        : createSvgElement(
            "text",
            { x: this.#getX(index), y: HEIGHT - 4, "text-anchor": "middle" },
            formatDate(date, dateOptions),
          ),
    );
  }

  /** @param {number} requestedIndex */
  #selectPoint(requestedIndex) {
    const index = Math.max(0, Math.min(requestedIndex, this.series.length - 1));
    if (index === this.#selectedIndex) return;
    this.#selectedIndex = index;
    const { date, stats } = this.series[index];
    const dateLabel = formatDate(
      date,
      this.interval === "Month" ? { month: "long", year: "numeric" } : { dateStyle: "medium" },
    );
    const rate = stats.helpfulRate;
    setChildren(
      this.#tooltip,
      h("span", { class: "muted" }, this.interval === "Week" ? `Week of ${dateLabel}` : dateLabel),
      h("strong", {}, rate ? `${formatPercent(rate.value)} of ${formatPlural(countVotes(stats), "vote")}` : "No votes"),
      rate && h("span", { class: "muted" }, formatInterval(rate)),
    );
    const x = this.#getX(index);
    const left = x > this.clientWidth / 2 ? x - this.#tooltip.offsetWidth - 10 : x + 10;
    this.#tooltip.style.left = `${Math.max(0, Math.min(left, this.clientWidth - this.#tooltip.offsetWidth))}px`;
    this.#cursor.setAttribute("transform", `translate(${x})`);
    this.#cursor.setAttribute("visibility", "visible");
  }

  #clearSelection() {
    this.#selectedIndex = -1;
    setChildren(this.#tooltip);
    this.#cursor.setAttribute("visibility", "hidden");
  }
}

/**
 * Splits the series at periods without votes, where the rate is undefined rather than 0.
 * @param {SeriesPoint[]} series
 */
function splitAtGaps(series) {
  /** @type {IndexedEstimate[][]} */
  const segments = [];
  series.forEach(({ stats }, index) => {
    if (!stats.helpfulRate) return;
    if (!series[index - 1]?.stats.helpfulRate) segments.push([]);
    segments[segments.length - 1].push({ ...stats.helpfulRate, index });
  });
  return segments;
}

customElements.define("trend-chart", TrendChart);
