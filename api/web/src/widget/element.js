/** @import { Rating, Settings } from "./types.js" */
import { isSameAnswer, readNormalizedText } from "./answer-identity.js";
import { fetchReasons } from "./client.js";
import { createButton, createIconButton, h } from "./dom.js";
import { createPassageRating } from "./passage-rating.js";
import { createReasonCard } from "./reason-card.js";
import { OBSERVED_ATTRIBUTES, readSettings } from "./settings.js";
import { widgetStyles } from "./styles.js";
import { extractText } from "./text.js";
import { TurnFeedback } from "./turn-feedback.js";

export class ThumbnoteFeedback extends HTMLElement {
  static observedAttributes = OBSERVED_ATTRIBUTES;

  // The host page may have set these properties before the element was upgraded.
  /** @type {unknown} */
  question = Reflect.get(this, "question");
  /** @type {unknown} */
  lookups = Reflect.get(this, "lookups");

  #turn = new TurnFeedback({ ...readSettings(this), stateKey: "" }, () => {});
  /** @type {HTMLElement | undefined} */
  #card;
  /** @type {ReturnType<typeof createPassageRating> | undefined} */
  #passageRating;
  #listenerController = new AbortController();
  #answerObserver = new MutationObserver((mutations) => {
    const { answer } = this;
    if (mutations.some(({ target }) => target.contains(answer) || answer?.contains(target))) this.#trackAnswer();
  });
  #statusMessage = "";
  #upButton = createIconButton("Helpful", () => this.#handleThumbClick("UP"), "up");
  #downButton = createIconButton("Not helpful", () => this.#handleThumbClick("DOWN"), "down");
  #statusRegion = h("small", { role: "status" });
  #alertRegion = h("small", { role: "alert" });
  #retryButton = createButton(
    "Try again",
    () => {
      this.#upButton.focus();
      this.#turn.retryQueue.retryFailed();
    },
    "chip",
  );
  #toolbar = h(
    "div",
    { className: "row toolbar", role: "group", ariaLabel: "Rate this answer" },
    this.#upButton,
    this.#downButton,
    this.#statusRegion,
    this.#alertRegion,
    this.#retryButton,
  );

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [widgetStyles];
    root.append(h("div", { className: "widget" }, this.#toolbar));
    this.#toolbar.onkeydown = (event) => {
      if (event.key === "Escape") this.#closeCard("");
    };
    this.#downButton.onpointerenter = () => fetchReasons(this.#turn.settings);
  }

  /** The element that attribute `for` refers to. */
  get answer() {
    const root = /** @type {Document} */ (this.getRootNode());
    return root.getElementById?.(this.getAttribute("for") ?? "");
  }

  disconnectedCallback() {
    this.#passageRating = undefined;
    this.#listenerController.abort();
    this.#answerObserver.disconnect();
  }

  attributeChangedCallback() {
    // Deferred, so that several attribute changes are applied together.
    queueMicrotask(() => this.isConnected && this.connectedCallback());
  }

  connectedCallback() {
    const settings = readSettings(this);
    const previousSettings = this.#turn.settings;
    if (this.#passageRating && JSON.stringify(settings) === JSON.stringify(previousSettings)) return;
    this.disconnectedCallback();
    if (settings.stateKey !== previousSettings.stateKey) {
      const turn = this.#resetTurn(settings);
      const canRestore = settings.claims && !settings.claims.writeOnly && settings.turnId;
      if (canRestore) turn.retryQueue.run("load", () => turn.restore(() => extractText(this.answer).text));
    }
    const turn = this.#turn;
    turn.settings = settings;
    if (settings.key !== previousSettings.key) turn.retryQueue.retryFailed();
    const { signal } = (this.#listenerController = new AbortController());
    addEventListener("online", () => turn.retryQueue.retryFailed(), { signal });
    if (settings.canSendContent && this.hasAttribute("for") && CSS.highlights) {
      const { popover, rateButton, chipList } = (this.#passageRating = createPassageRating(this, turn, signal));
      this.#toolbar.before(popover);
      this.#downButton.after(rateButton);
      this.#toolbar.parentNode?.append(chipList);
    }
    this.#render();
  }

  /** @param {Settings} settings */
  #resetTurn(settings) {
    const turn = (this.#turn = new TurnFeedback(settings, () => this.#render()));
    this.#closeCard("");
    return turn;
  }

  /** Resets the element if the rated answer has been replaced. An unrated answer is not observed. */
  #trackAnswer() {
    const turn = this.#turn;
    if (!this.isConnected || (turn.rating === undefined && !turn.passages.length)) return;
    const text = readNormalizedText(this.answer);
    if (isSameAnswer(turn.displayedText, text)) {
      if (text.length > turn.displayedText.length) turn.displayedText = text;
      this.#answerObserver.observe(this.getRootNode(), { subtree: true, childList: true, characterData: true });
    } else {
      this.#resetTurn(turn.settings).isRegenerated = true;
      this.disconnectedCallback();
      this.connectedCallback();
    }
  }

  /** @param {Rating} clickedRating */
  #handleThumbClick(clickedRating) {
    const rating = this.#turn.rating === clickedRating ? null : clickedRating;
    this.#submitVote(rating);
    this.#closeCard(
      rating === "UP" ? "Thanks for your feedback" : rating ? "Noted. Tell us more below." : "Vote removed",
    );
    if (rating === "DOWN") this.#openCard();
  }

  #openCard() {
    const turn = this.#turn;
    const { element, setReasons } = createReasonCard((details) => {
      this.#downButton.focus();
      if (details) this.#submitVote("DOWN", details);
      this.#closeCard("Thanks for your feedback");
    });
    this.#toolbar.after((this.#card = element));
    turn.retryQueue.run("reasons", async () => {
      setReasons(await fetchReasons(turn.settings));
      element.scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {string} message */
  #closeCard(message) {
    this.#card?.remove();
    this.#turn.retryQueue.pendingJobs.delete("reasons");
    this.#statusMessage = message;
    this.#render();
  }

  /** @param {Rating} rating */
  #submitVote(rating, details = { reasons: /** @type {string[]} */ ([]), note: "" }) {
    const { question, lookups } = this;
    if (this.hasAttribute("for") && !this.answer)
      console.warn(`Thumbnote: attribute "for" is "${this.getAttribute("for")}", but no element has that id.`);
    const answer = extractText(this.answer).text || undefined;
    const detail = this.#turn.submitVote({ rating, ...details }, { question, answer, lookups });
    this.dispatchEvent(new CustomEvent("thumbnote-feedback", { detail, bubbles: true, composed: true }));
  }

  #render() {
    this.#trackAnswer();
    const {
      rating,
      retryQueue: { pendingJobs },
    } = this.#turn;
    const failedJobKeys = [...pendingJobs].filter(([, entry]) => entry.hasFailed).map(([jobKey]) => jobKey);
    const hasUnsavedFeedback = failedJobKeys.some((jobKey) => jobKey !== "load" && jobKey !== "reasons");
    this.#upButton.ariaPressed = `${rating === "UP"}`;
    this.#downButton.ariaPressed = `${rating === "DOWN"}`;
    this.#retryButton.hidden = !failedJobKeys.length;
    updateLiveRegion(
      this.#alertRegion,
      hasUnsavedFeedback ? "Your feedback wasn’t saved." : failedJobKeys.length ? "Couldn’t load feedback." : "",
    );
    updateLiveRegion(this.#statusRegion, failedJobKeys.length || pendingJobs.has("vote") ? "" : this.#statusMessage);
    this.#passageRating?.render();
  }
}

/**
 * Sets a live region's text only if it changed, because screen readers announce every assignment.
 * @param {Element} region
 * @param {string} text
 */
function updateLiveRegion(region, text) {
  if (region.textContent !== text) region.textContent = text;
}

if (!customElements.get("thumbnote-feedback")) customElements.define("thumbnote-feedback", ThumbnoteFeedback);
