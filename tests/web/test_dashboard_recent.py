"""Recent and its hotspots."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.processes import wait_until
from tests.web.dashboard_driver import (
    get_link,
    get_region,
    get_select,
    get_url_params,
    intercept_graphql,
    open_dashboard,
)


@pytest.fixture
def backend():
    return "sqlite"


ANSWER = "Ship it 🚀 today. There is no excess. Goodbye."


def submit_thumbs_down(api, turn, note=None, answer=ANSWER, **fields):
    content = {"question": f"Question {turn}?", "answer": answer}
    return api.submit_vote(turn, "DOWN", note=note, content=content, **fields)["feedback"]


def test_recent_lists_thumbs_down_by_default_and_filters(page, project, api):
    submit_thumbs_down(api, "a", "Too vague", reasons=["unclear"])
    submit_thumbs_down(api, "b", "Made up", reasons=["incorrect", "other"])
    api.submit_vote("c", "UP", content={"question": "Liked one?"})
    open_dashboard(page, project, "?view=recent")
    cards = page.get_by_role("article")
    expect(cards).to_contain_text(["Made up", "Too vague"])
    expect(cards).to_have_count(2)
    expect(cards.first.locator(".chip")).to_have_text(["Wrong or made up", "Other"])
    expect(cards.first).to_contain_text("Question b?")
    expect(page.get_by_text("There is no excess")).to_have_count(0)
    expect(page.get_by_role("link", name="Open claim")).to_have_count(0)

    get_select(page, "Reason").select_option(label="Too long or unclear")
    expect(cards.locator(".note")).to_have_text(["Too vague"])
    get_link(page, "Thumbs up").click()
    expect(cards).to_contain_text(["Liked one?"])
    get_link(page, "All").click()
    expect(cards).to_have_count(3)
    page.get_by_label("Search notes").fill("made UP")
    page.keyboard.press("Enter")
    expect(cards.locator(".note")).to_have_text(["Made up"])
    expect(page.get_by_label("Search notes")).to_be_focused()
    assert get_url_params(page) == {"view": "recent", "show": "all", "search": "made UP"}


def test_expanded_answer_shows_heatmap(page, project, api):
    submit_thumbs_down(api, "t", creatorUniqueId="ann")
    api.submit_feedback(turnId="t", creatorUniqueId="ann", revisedOutput="The excess is 250.")
    by_ann = {"turnId": "t", "creatorUniqueId": "ann"}
    api.submit_partial("today", sentiment="LIKE", **by_ann)
    api.submit_partial("no excess", sentiment="DISLIKE", explanation="It is 250", **by_ann)
    api.submit_partial("never said", sentiment="DISLIKE", **by_ann)
    by_bob = {"turnId": "t", "creatorUniqueId": "bob", "originalOutput": ANSWER}
    api.submit_partial("excess", sentiment="LIKE", **by_bob)
    open_dashboard(page, project, "?view=recent")
    card = page.get_by_role("article")
    card.get_by_text("3 highlights").click()
    expect(card.locator("div.answer")).to_have_text(ANSWER)
    expect(card.locator("mark.liked")).to_have_text("today")
    expect(card.locator("mark.disliked")).to_have_text("no")
    expect(card.locator("mark.mixed")).to_have_attribute("title", "1 disliked, 1 liked")
    get_colors_script = "marks => marks.map(mark => getComputedStyle(mark).backgroundColor)"
    assert len(set(card.locator("mark").evaluate_all(get_colors_script))) == 3
    for text in ("It is 250", "Not found in the answer", "The excess is 250."):
        expect(card).to_contain_text(text)


def test_embedded_vote_explains_missing_answer(page, project, api):
    submit_thumbs_down(api, "t", context={"surface": "EMBED"})
    open_dashboard(page, project, "?view=recent")
    page.get_by_text("Answer", exact=True).click()
    expect(page.get_by_role("article")).to_contain_text("Not stored")


def test_replay_and_claim_links_use_url_templates(page, project, api):
    base = project.server.url
    api.update_project(
        subjectUrlTemplate=f"{base}/claims/{{subjectId}}",
        replayUrlTemplate=f"{base}/lab?q={{question}}",
    )
    submit_thumbs_down(api, "a&b", context={"subjectId": "C/7", "surface": "APP"})
    open_dashboard(page, project, "?view=recent")
    expect(get_link(page, "Open claim")).to_have_attribute("href", f"{base}/claims/C%2F7")
    replay = f"{base}/lab?q={quote('Question a&b?')}"
    expect(get_link(page, "Replay in Try It")).to_have_attribute("href", replay)


def test_pagination_recovers_from_a_failed_request(page, project, api):
    api.submit_batch(
        [{"vote": {"turnId": f"{n}", "rating": "DOWN", "note": f"{n}"}} for n in range(45)]
    )
    open_dashboard(page, project, "?view=recent")
    show_more_button = page.get_by_role("button", name="Show more")
    show_more_button.click()
    expect(page.get_by_role("article")).to_have_count(40)
    intercept_graphql(page, "query Recent", lambda route: route.abort())
    show_more_button.click()
    expect(page.get_by_role("alert")).to_be_visible()
    page.unroute("**/graphql")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("article")).to_have_count(45)
    assert sorted(map(int, page.locator(".note").all_text_contents())) == list(range(45))
    expect(show_more_button).to_have_count(0)


def test_list_does_not_wait_for_count_or_hotspots(page, project, api):
    submit_thumbs_down(api, "t")
    paused_routes = []
    intercept_graphql(page, "totalCount", paused_routes.append)
    intercept_graphql(page, "hotspots", paused_routes.append)
    open_dashboard(page, project, "?view=recent")
    expect(page.get_by_role("article")).to_have_count(1)
    expect(get_region(page, "Hotspots").get_by_role("status", name="Loading")).to_be_visible()
    wait_until(lambda: page.title() and len(paused_routes) == 2, "both slow requests")
    for route in paused_routes:
        route.continue_()
    expect(page.get_by_text("1 result")).to_be_visible()
    expect(get_region(page, "Hotspots")).to_contain_text("No disliked passages")


def test_hotspot_links_to_its_answers(page, project, api):
    for turn, passage in (("a", "no excess"), ("b", "no excess"), ("c", "Goodbye")):
        submit_thumbs_down(api, turn, f"note {turn}")
        api.submit_partial(passage, turnId=turn, sentiment="DISLIKE")
    api.submit_partial("today", turnId="c", sentiment="LIKE")
    open_dashboard(page, project, "?view=recent")
    hotspots = get_region(page, "Hotspots").get_by_role("listitem")
    expect(hotspots).to_have_text(["no excess2×", "Goodbye1×"])
    hotspots.first.click()
    assert "excess" not in page.url
    page.reload()
    expect(page.locator(".note")).to_have_text(["note b", "note a"])
    expect(page.locator("mark")).to_have_text(["no excess"] * 2)
    get_link(page, "Liked").click()
    expect(hotspots).to_have_text(["today1×"])
    hotspots.click()
    expect(page.locator(".note")).to_have_text(["note c"])
    page.get_by_role("link", name="Back to recent").click()
    expect(page.get_by_role("article")).to_have_count(3)


def test_feedback_has_a_permalink(page, project, api):
    submit_thumbs_down(api, "a")
    newest = submit_thumbs_down(api, "b")
    open_dashboard(page, project, "?view=recent")
    page.locator("time").first.click()
    expect(page.locator("div.answer")).to_have_text([ANSWER])
    assert get_url_params(page)["feedback"] == newest["id"]
    api.delete_feedback(newest["id"])
    page.get_by_role("button", name="Refresh").click()
    expect(page.get_by_text("Nothing here any more")).to_be_visible()


def test_user_markup_is_rendered_as_text_in_every_view(new_page, project, api):
    text = "<script>window.ran=1</script><img id=injected src=x onerror='window.ran=1'>"
    api.update_project(name=text, reasons=[{"id": "r", "label": text}])
    for turn in "ab":
        context = {"capability": text, "promptFingerprint": turn + text, "model": text}
        content = {"question": text, "answer": text, "lookups": [text]}
        api.submit_vote(turn, "DOWN", reasons=["r"], note=text, context=context, content=content)
        api.submit_partial(text, turnId=turn, sentiment="DISLIKE", explanation=text)
    # Bypass the content security policy, so that only the rendering code is under test.
    page = new_page(bypass_csp=True)

    def expect_text(locator):
        expect(locator).to_contain_text(text)
        assert page.evaluate("[window.ran, document.getElementById('injected')]") == [None, None]

    open_dashboard(page, project, f"?model={quote(text)}")
    expect_text(get_region(page, "By prompt set"))
    get_link(page.get_by_role("navigation"), "Compare").click()
    expect_text(get_region(page, "Which reasons moved"))
    get_link(page, "Recent").click()
    expect_text(page.locator(".note").first)
    get_region(page, "Hotspots").get_by_role("listitem").click()
    expect_text(page.locator("mark").first)
