/** Renders the demo page that matches the URL path. */

import { consumeKeyFromUrl, getStoredKey } from "../shared/credentials.js";
import { getRequiredElement, h, setChildren } from "../shared/dom.js";
import { fetchJson } from "./assistant.js";
import { renderChatPage } from "./chat.js";
import { renderClaimPage } from "./claim.js";
import { renderTracePage } from "./trace.js";
import { renderTryItPage } from "./try-it.js";

const PAGES = [
  { path: "", title: "Chat", render: renderChatPage },
  { path: "claim", title: "Claim", render: renderClaimPage },
  { path: "try", title: "Try It", render: renderTryItPage },
  { path: "trace", title: "Trace", render: renderTracePage, isUnlisted: true },
];

consumeKeyFromUrl();
Object.assign(getRequiredElement("dashboard"), { hidden: !getStoredKey(), href: "../?view=recent&show=all" });

const currentPage = PAGES.find(({ path }) => path === location.pathname.split("/").pop()) ?? PAGES[0];
document.title = `${currentPage.title} · Thumbnote demo`;

try {
  /** @type {import("./assistant.js").Catalog} */
  const catalog = await fetchJson("catalogue");
  const claimId = new URLSearchParams(location.search).get("claim") || catalog.claims[0].id;
  const claim = catalog.claims.find(({ id }) => id === claimId);
  setChildren(
    getRequiredElement("pages"),
    PAGES.filter(({ isUnlisted }) => !isUnlisted).map((page) =>
      h(
        "a",
        { href: `./${page.path}${claim ? `?claim=${claim.id}` : ""}`, "aria-current": page === currentPage && "page" },
        page.title,
      ),
    ),
  );
  if (!claim) throw new Error(`The demo has no claim ${claimId}.`);
  setChildren(getRequiredElement("page"), currentPage.render(claim, catalog));
} catch (error) {
  setChildren(
    getRequiredElement("page"),
    h("p", { class: "card", role: "alert" }, /** @type {Error} */ (error).message),
  );
}
