"""A page object that operates the widget and reads the stored feedback from the server."""

import time

from playwright.sync_api import expect

from tests.web.widget_host import ANSWER_HTML, build_chat_page, build_element

TIMEOUT_SECONDS = 30
UP = ("LIKE", [], None)
DOWN = ("DISLIKE", [], None)

# Selects from the nth occurrence of one text to the end of the next occurrence of another.
SELECT_TEXT_SCRIPT = """(answer, [from, to, nth]) => {
  const walker = document.createTreeWalker(answer, NodeFilter.SHOW_TEXT), hits = [[], []];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    [from, to].forEach((text, i) => {
      for (let at = -1; (at = node.data.indexOf(text, at + 1)) >= 0; ) hits[i].push([node, at]);
    });
  }
  const [node, at] = hits[1][nth];
  getSelection().setBaseAndExtent(...hits[0][nth], node, at + to.length);
}"""
GET_HIGHLIGHTS_SCRIPT = """() => Object.fromEntries([...CSS.highlights]
  .filter(([, ranges]) => ranges.size)
  .map(([name, ranges]) => [name.replace("thumbnote-", ""), [...ranges].map(String)]))"""


class WidgetDriver:
    def __init__(self, page, site, project):
        self.page, self.site, self.project = page, site, project
        self.url = project.server.url
        self.script = f'<script type="module" src="{self.url}/widget.js"></script>'
        self.requests = []
        page.on("request", self._record_request)

    def _record_request(self, request):
        if request.method == "POST":
            self.requests.append(request.post_data)

    def build_element(self, **attributes):
        return build_element(
            **({"api_key": self.project.keys.public_key, "turn_id": "t1"} | attributes)
        )

    def open_chat(self, answer=ANSWER_HTML, **attributes):
        return self.open_html(
            build_chat_page(self.script, self.build_element(**attributes), answer)
        )

    def open_html(self, html, headers=None):
        self.page.goto(self.site.publish(html, headers))
        expect(self.get_button("Helpful").first).to_be_visible()
        return self

    def get_button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click_buttons(self, *names):
        for name in names:
            self.get_button(name).click()

    def set_attribute(self, name, value):
        self.page.locator("thumbnote-feedback").evaluate(
            "(element, pair) => element.setAttribute(...pair)", [name, value]
        )

    @property
    def card(self):
        return self.page.get_by_role("group", name="What went wrong?")

    @property
    def editor(self):
        return self.page.get_by_role("dialog", name="Rate this passage")

    @property
    def note(self):
        return self.page.get_by_role("textbox", name="Note")

    @property
    def status(self):
        return self.page.get_by_role("status")

    @property
    def alert(self):
        return self.page.get_by_role("alert")

    def expect_pressed(self, *pressed):
        for name in ("Helpful", "Not helpful"):
            state = "true" if name in pressed else "false"
            expect(self.get_button(name)).to_have_attribute("aria-pressed", state)

    def select_text(self, start, end=None, nth=0):
        self.page.locator("#answer").evaluate(SELECT_TEXT_SCRIPT, [start, end or start, nth])

    def get_host_events(self, event_type):
        """Return the events of `event_type` that the host page's listeners recorded."""
        return self.page.evaluate(f"hostEvents.{event_type}")

    def wait_until_equal(self, get_actual, expected):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while (actual := get_actual()) != expected and time.monotonic() < deadline:
            # Unlike time.sleep, this lets Playwright run its route handlers.
            self.page.wait_for_timeout(25)
        assert actual == expected, f"{actual!r} != {expected!r}"

    def list_feedback(self):
        return self.project.private.list_feedback()

    def list_partials(self):
        return [partial for row in self.list_feedback() for partial in row["partials"]]

    def expect_votes(self, *votes):
        """Wait for the stored `votes`: (sentiment, reason ids, note), newest first."""
        self.wait_until_equal(
            lambda: [
                (row["sentiment"], [reason["id"] for reason in row["reasons"]], row["explanation"])
                for row in self.list_feedback()
            ],
            list(votes),
        )

    def expect_partials(self, *partials):
        """Wait for the stored `partials`: (passage, sentiment, note), oldest first."""
        self.wait_until_equal(
            lambda: [
                (partial["focusSection"], partial["sentiment"], partial["explanation"])
                for partial in self.list_partials()
            ],
            list(partials),
        )

    def expect_highlights(self, **highlights):
        self.wait_until_equal(lambda: self.page.evaluate(GET_HIGHLIGHTS_SCRIPT), highlights)

    def intercept_requests(self, operation, handler, times=None):
        """Route the first `times` requests for `operation` to `handler`, and return the routes."""
        routes = []

        def dispatch_route(route):
            if operation in (route.request.post_data or "") and len(routes) != times:
                routes.append(route)
                handler(route)
            else:
                route.fallback()

        self.page.route(f"{self.url}/graphql", dispatch_route)
        return routes

    def pause_requests(self, operation, times=None):
        return self.intercept_requests(operation, lambda route: None, times)

    def resume_request(self, route):
        """Continue a paused request, and wait until the page has received the response."""
        with self.page.expect_event("requestfinished", lambda request: request == route.request):
            route.continue_()

    def mint_turn_token(self, **claims):
        turn, _ = self.project.mint_turn(**claims)
        return turn["token"]

    def mint_rater_token(self, creator):
        return self.project.create_rater_client(creator).credential
