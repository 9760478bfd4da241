/** The chat page. Its history is in sessionStorage, so a reload demonstrates restored votes and highlights. */

import { h, setChildren } from "../shared/dom.js";
import { fetchJson, renderAnswerWithWidget, renderClaimSelect } from "./assistant.js";

/** @typedef {{ question: string, turn: import("./assistant.js").Turn, attempt?: number }} Exchange */

/** @param {import("./assistant.js").Claim} claim @param {import("./assistant.js").Catalog} catalogue */
export function renderChatPage(claim, { project, claims, questions }) {
  const storageKey = `thumbnote-demo:${project}:${claim.id}`;
  /** @type {Exchange[]} */
  const exchanges = JSON.parse(sessionStorage.getItem(storageKey) ?? "[]");
  const conversationKey = `${storageKey}:conversation`;
  /** @type {string} */
  const conversation = (sessionStorage[conversationKey] ??= `chat-${crypto.getRandomValues(new Uint32Array(1))}`);
  const saveExchanges = () => sessionStorage.setItem(storageKey, JSON.stringify(exchanges));
  const messageList = h(
    "div",
    { class: "message-list", role: "log", "aria-label": "Conversation" },
    exchanges.flatMap(renderExchange),
  );
  const input = h("input", {
    "aria-label": "Message",
    placeholder: "Ask about your claim",
    autocomplete: "off",
    maxlength: 500,
  });
  const errorMessage = h("p", { class: "negative", role: "alert" });

  /** @param {string} question */
  async function askQuestion(question) {
    try {
      const [turn] = await fetchJson("answers", { claim: claim.id, question, conversation });
      const exchange = { question, turn };
      exchanges.push(exchange);
      saveExchanges();
      setChildren(errorMessage);
      messageList.append(...renderExchange(exchange));
      scrollTo(0, document.body.scrollHeight);
    } catch (error) {
      setChildren(errorMessage, /** @type {Error} */ (error).message);
      input.value ||= question;
    }
  }

  /** @param {Exchange} exchange */
  function renderExchange(exchange) {
    const { question, turn } = exchange;
    const [answer, widget] = renderAnswerWithWidget(turn);
    // Only the text is replaced. The widget detects that and resets.
    async function regenerateAnswer() {
      try {
        const attempt = (exchange.attempt ?? 0) + 1;
        const params = { claim: claim.id, question, conversation, turn: turn.turnId, attempt: String(attempt) };
        [{ answer: turn.answer }] = await fetchJson("answers", params);
        exchange.attempt = attempt;
        saveExchanges();
        setChildren(errorMessage);
        setChildren(answer, turn.answer);
      } catch (error) {
        setChildren(errorMessage, /** @type {Error} */ (error).message);
      }
    }
    const regenerateButton = h("button", { class: "button ghost regenerate", onclick: regenerateAnswer }, "Regenerate");
    return [
      h("p", { class: "user-message", dir: "auto" }, question),
      h("div", { class: "card assistant-message" }, answer, widget, regenerateButton),
    ];
  }

  /** @param {SubmitEvent} event */
  function handleSubmit(event) {
    event.preventDefault();
    const question = input.value.trim();
    input.value = "";
    if (question) askQuestion(question);
  }

  return h(
    "div",
    { class: "chat" },
    h(
      "div",
      { class: "heading" },
      h(
        "div",
        {},
        h("h1", {}, "How can I help?"),
        h("p", { class: "muted" }, "Ask, then rate the answer with a thumb, or select a passage of it."),
      ),
      renderClaimSelect(claim, claims, {
        "aria-label": "Claim",
        onchange: ({ target }) => location.assign(`?claim=${target.value}`),
      }),
    ),
    messageList,
    h(
      "div",
      { class: "composer" },
      errorMessage,
      h(
        "div",
        { class: "suggestions" },
        Object.values(questions).map((question) =>
          h("button", { class: "button", onclick: () => askQuestion(question) }, question),
        ),
      ),
      h("form", { onsubmit: handleSubmit }, input, h("button", { class: "button primary" }, "Ask")),
    ),
  );
}
