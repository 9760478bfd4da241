/** @import { Content, RequestError, Passage, TextSpan, Rating, Settings, Vote } from "./types.js" */
import { isSameAnswer, normalizeText } from "./answer-identity.js";
import { fetchFeedback, sendMutation } from "./client.js";
import { RetryQueue } from "./retry-queue.js";
import { generateRandomId } from "./settings.js";

let lastCastAtMs = 0;

/** One rater's feedback on one answer. */
export class TurnFeedback {
  /** @type {Rating | undefined} */
  rating;
  /** @type {Passage[]} */
  passages = [];
  /** The longest normalized text shown since the first rating. */
  displayedText = "";
  /** Whether the turn had another answer before, which has a record of its own. */
  isRegenerated = false;
  /** The answer as it was last submitted. */
  #ratedAnswer = "";
  #writeQueue = Promise.resolve();

  /** @param {Settings} settings @param {() => void} onChange */
  constructor(settings, onChange) {
    this.settings = settings;
    this.turnId = settings.turnId ?? generateRandomId();
    this.retryQueue = new RetryQueue(onChange);
  }

  /** @param {() => string} getAnswer Returns the answer's current text. */
  async restore(getAnswer) {
    const records = await fetchFeedback(this.settings.key, this.turnId);
    const currentText = normalizeText(getAnswer());
    const storedFeedback = records.find(({ originalOutput }) =>
      isSameAnswer(normalizeText(originalOutput ?? ""), currentText),
    );
    this.isRegenerated ||= records.some((record) => record !== storedFeedback);
    if (!storedFeedback) return;
    // A rating set while the request was in flight is newer than the stored one.
    if (this.rating === undefined) {
      this.rating = storedFeedback.sentiment === "LIKE" ? "UP" : storedFeedback.sentiment === "DISLIKE" ? "DOWN" : null;
    }
    for (const partial of storedFeedback.partials) {
      const range = partial.submittedRange ?? partial.focusRange;
      const passage = range && { ...partial, ...range, isSubmitted: true };
      if (passage && !this.findPassage(passage)) this.passages.push(passage);
    }
  }

  /**
   * Returns the text to submit: `answer` if it continues the rated text, and otherwise the rated text,
   * because the server would store another rendering as a second answer.
   */
  #selectAnswer(answer = "") {
    if (normalizeText(answer).startsWith(normalizeText(this.#ratedAnswer))) this.#ratedAnswer = answer;
    return this.#ratedAnswer;
  }

  /** @param {TextSpan} span */
  findPassage(span) {
    return this.passages.find(({ start, text }) => start === span.start && text === span.text);
  }

  /**
   * Sends the vote without waiting for earlier ones: the server orders votes by `castAt`.
   * @param {Vote} vote
   * @param {Content} content
   */
  submitVote(vote, content) {
    this.rating = vote.rating;
    const answer = this.#selectAnswer(content.answer) || undefined;
    // A withdrawal without text would apply to the turn's newest record, which may be another answer's.
    const voteContent = vote.rating ? { ...content, answer } : this.isRegenerated ? { answer } : undefined;
    lastCastAtMs = Math.max(Date.now(), lastCastAtMs + 1);
    const input = {
      ...this.settings.input,
      ...vote,
      turnId: this.turnId,
      castAt: new Date(lastCastAtMs).toISOString(),
    };
    const sendVote = (/** @type {unknown} */ content) =>
      sendMutation(this.settings.key, "submitVote", "VoteInput", { ...input, content });
    this.retryQueue.run("vote", () =>
      sendVote(this.settings.canSendContent ? voteContent : undefined).catch((error) => {
        if (error.code !== "TOO_LARGE") throw error;
        console.warn("Thumbnote:", error);
        return sendVote(undefined);
      }),
    );
    return { ...structuredClone(input), content: { ...content, answer } };
  }

  /** @param {Passage} passage @param {string} answer */
  savePassage(passage, answer) {
    if (!this.passages.includes(passage)) this.passages.push(passage);
    const originalOutput = this.#selectAnswer(answer);
    const writePassage = () => this.#writePassage(passage, originalOutput);
    // Partials have no `castAt`, so their writes are serialized.
    this.retryQueue.run(passage, () => (this.#writeQueue = this.#writeQueue.then(writePassage, writePassage)));
  }

  /**
   * @param {Passage} passage
   * @param {string} originalOutput
   * @returns {Promise<void>}
   */
  async #writePassage(passage, originalOutput) {
    const { key, input, canSendContent } = this.settings;
    const { start, text, sentiment, note, isSubmitted } = passage;
    const ratingFields = { sentiment, explanation: note || null };
    if (!canSendContent || !(isSubmitted || sentiment)) return;
    passage.isSubmitted = true;
    try {
      // submitPartial is idempotent, so a retry after a lost response returns the same partial.
      const id = (passage.id ??= (
        await sendMutation(
          key,
          "submitPartial",
          "PartialInput",
          {
            ...input,
            ...ratingFields,
            turnId: this.turnId,
            originalOutput,
            focusSection: text,
            focusRange: { start, end: start + text.length },
          },
          "partial { id }",
        )
      ).partial.id);
      if (!sentiment) {
        await sendMutation(key, "deletePartial", "ID", id);
        passage.id = passage.isSubmitted = undefined;
      } else if (isSubmitted) await sendMutation(key, "updatePartial", "UpdatePartialInput", { id, ...ratingFields });
    } catch (error) {
      const { code } = /** @type {RequestError} */ (error);
      if (code) passage.isSubmitted = isSubmitted;
      if (code !== "NOT_FOUND" || !passage.id) throw error;
      passage.id = passage.isSubmitted = undefined;
      await this.#writePassage(passage, originalOutput);
    }
  }
}
