/** The view of a project without feedback: the widget snippet to copy. */

import { SERVER_ROOT_URL } from "../shared/credentials.js";
import { h } from "../shared/dom.js";
import { executeQuery } from "./api.js";
import { renderCopyButton } from "./clipboard.js";
import { refreshView } from "./router.js";

const POLL_INTERVAL_MS = 2000;

/** @param {import("./types.js").ViewContext} viewContext */
export function renderOnboarding({ project, signal }) {
  const snippet = `<script type="module" src="${new URL("widget.js", SERVER_ROOT_URL)}"></script>

<p id="answer">The answer to be rated.</p>
<thumbnote-feedback
  for="answer"
  api-key="${project.publicKey}"
  capability="chat"
  surface="app"
></thumbnote-feedback>`;
  const codeBlock = h("pre", { tabindex: 0 }, snippet);

  async function pollForFeedback() {
    if (signal.aborted) return;
    const data = await executeQuery("query FeedbackCount { report { totals { feedbackCount } } }", {}, signal).catch(
      () => null,
    );
    if (data?.report.totals.feedbackCount) refreshView();
    else setTimeout(pollForFeedback, POLL_INTERVAL_MS);
  }
  setTimeout(pollForFeedback, POLL_INTERVAL_MS);

  return h(
    "section",
    { class: "card onboarding" },
    h(
      "div",
      {},
      h("h2", {}, "Collect your first vote"),
      h(
        "p",
        { class: "muted" },
        "Paste this into your app. Its key is the public one, which can send feedback but not read it.",
      ),
    ),
    h("div", { class: "snippet" }, codeBlock, renderCopyButton(codeBlock)),
    !project.allowPublicWrites &&
      h("p", { class: "negative" }, "This snippet cannot send votes until Settings allows writes with the public key."),
    h(
      "p",
      { class: "onboarding-footer muted" },
      h("span", { class: "waiting" }, "Waiting for the first vote"),
      h("span", {}, "Or send one from the ", h("a", { href: "graphql" }, "console"), "."),
    ),
  );
}
