"""Loading, accessibility and theming of the widget."""

import gzip

import pytest
from playwright.sync_api import expect

from tests.web.widget_driver import DOWN, UP
from tests.web.widget_host import LOOKUPS, build_chat_page

# The WCAG contrast of an element's text with the backgrounds behind it, as painted.
GET_CONTRAST_SCRIPT = """(element) => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  const getLuminance = (color) => {
    canvas.fillStyle = color;
    canvas.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((c) => c / 255)
      .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const layers = [];
  for (let node = element; node; node = node.parentElement ?? node.parentNode.host) {
    layers.unshift(getComputedStyle(node).backgroundColor);
  }
  const background = ["white", ...layers].map(getLuminance).pop();
  const text = getLuminance(getComputedStyle(element).webkitTextFillColor);
  return Math.max(text / background, background / text);
}"""


def test_loader_and_bundle_are_under_15_kb_gzipped_and_from_the_api_origin(widget):
    responses = []
    widget.page.on("response", lambda response: responses.append(response))
    widget.open_chat(surface="app").click_buttons(
        "Not helpful", "Skip", "Rate a passage", "Like passage"
    )
    _host_page, *loaded = [r for r in responses if r.request.method == "GET"]
    assert all(response.url.startswith(widget.url) for response in loaded)
    assert len(loaded) == 2
    assert 5_000 < sum(len(gzip.compress(response.body(), 6)) for response in loaded) < 15_000


def test_widget_loads_repeatedly_as_a_classic_script(widget):
    classic = f'<script src="{widget.url}/widget.js"></script>'
    widget.open_html(build_chat_page(classic * 2, widget.build_element())).click_buttons("Helpful")
    widget.expect_votes(UP)


def test_widget_finds_the_api_behind_a_path_prefix(widget):
    url, proxied_urls = widget.url, []

    def strip_prefix(route):
        proxied_urls.append(route.request.url)
        route.fulfill(response=route.fetch(url=route.request.url.replace("/team/notes", "")))

    widget.page.route(f"{url}/team/notes/**", strip_prefix)
    script = f'<script type="module" src="{url}/team/notes/widget.js?v=1"></script>'
    widget.open_html(build_chat_page(script, widget.build_element())).click_buttons("Helpful")
    expect(widget.status).to_have_text("Thanks for your feedback")
    assert f"{url}/team/notes/graphql" in proxied_urls


def test_widget_works_under_a_strict_content_security_policy(widget):
    url = widget.url
    policy = (
        f"default-src 'none'; script-src {url}; connect-src {url}; "
        "require-trusted-types-for 'script'"
    )
    element_html = widget.build_element(surface="app")
    html = f'<!doctype html><p id="answer">Yes.</p>{element_html}{widget.script}'
    widget.open_html(html, {"Content-Security-Policy": policy})
    widget.click_buttons("Rate a passage", "Like passage", "Done", "Helpful")
    widget.expect_votes(UP)
    expect(widget.get_button("Helpful")).to_have_css("width", "32px")


def test_widget_works_in_a_sandbox_without_storage(widget):
    html = build_chat_page(widget.script, widget.build_element())
    widget.open_html(html, {"Content-Security-Policy": "sandbox allow-scripts"}).click_buttons(
        "Helpful"
    )
    widget.expect_votes(UP)
    widget.click_buttons("Not helpful")
    widget.expect_votes(DOWN)


def test_element_can_be_configured_after_creation(widget):
    widget.open_chat().page.evaluate(
        """([key, lookups]) => {
          const element = document.createElement("thumbnote-feedback");
          document.querySelector("thumbnote-feedback").replaceWith(element);
          const attributes = { "api-key": key, for: "answer", surface: "app" };
          for (const pair of Object.entries(attributes)) element.setAttribute(...pair);
          element.lookups = lookups;
        }""",
        [widget.project.keys.public_key, LOOKUPS],
    )
    widget.click_buttons("Helpful")
    widget.expect_votes(UP)
    assert widget.list_feedback()[0]["lookups"] == LOOKUPS


def test_card_is_operable_by_keyboard(widget):
    keys = widget.open_chat().page.keyboard
    for key in ("Tab", "Tab", "Enter"):
        keys.press(key)
    expect(widget.get_button("Other")).to_be_visible()
    for key in ("Tab", "Space", "Control+Enter"):
        keys.press(key)
    widget.expect_votes(("DISLIKE", ["incorrect"], None))
    expect(widget.get_button("Not helpful")).to_be_focused()


@pytest.mark.parametrize("tabs", [0, 1], ids=["thumb-focused", "card-focused"])
def test_escape_closes_the_card(widget, tabs):
    widget.open_chat().click_buttons("Not helpful")
    for key in ["Tab"] * tabs + ["Escape"]:
        widget.page.keyboard.press(key)
    expect(widget.card).to_be_hidden()
    expect(widget.get_button("Not helpful")).to_be_focused()
    widget.expect_votes(DOWN)


def test_accessibility_tree_matches_snapshot(widget):
    widget.open_chat(surface="app").click_buttons("Not helpful", "Other")
    expect(widget.page.locator("thumbnote-feedback")).to_match_aria_snapshot("""
      - group "Rate this answer":
        - button "Helpful" [pressed=false]
        - button "Not helpful" [pressed]
        - button "Rate a passage"
        - status: Noted. Tell us more below.
      - group "What went wrong?":
        - button "Wrong or made up" [pressed=false]
        - button "Other" [pressed]
        - textbox "Note (optional)"
        - button "Skip"
        - button "Send"
    """)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_contrast_meets_wcag_in_light_and_dark_schemes(widget, scheme):
    widget.page.emulate_media(color_scheme=scheme)
    widget.open_chat(surface="app").click_buttons(
        "Not helpful", "Other", "Rate a passage", "Like passage"
    )
    texts = widget.page.locator("thumbnote-feedback").locator("button, b, small, textarea")
    contrasts = [text.evaluate(GET_CONTRAST_SCRIPT) for text in texts.all()]
    assert min(contrasts) >= 4.5


def test_css_variables_set_the_theme(widget):
    widget.open_chat().page.add_style_tag(
        content="body { --thumbnote-accent: #639; --thumbnote-radius: 0px }"
    )
    widget.click_buttons("Not helpful", "Other")
    expect(widget.get_button("Send")).to_have_css("background-color", "rgb(102, 51, 153)")
    expect(widget.card).to_have_css("border-radius", "0px")
