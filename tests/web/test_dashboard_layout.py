"""Login, page layout, and the empty, loading and error states."""

import re

import pytest
from playwright.sync_api import expect

from models.services.projects.provisioning import find_project, replace_keys
from tests.web.dashboard_driver import (
    get_link,
    get_region,
    has_horizontal_overflow,
    intercept_graphql,
    open_dashboard,
    submit_votes,
)
from tests.web.widget_host import run_host_site


@pytest.fixture
def backend():
    return "sqlite"


def test_login_accepts_only_an_api_key(page, project):
    page.goto(project.server.url)
    for invalid_key in ("nonsense", project.keys.public_key, "ключ"):
        page.reload()
        page.get_by_label("API key").fill(invalid_key)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not an API key")
    page.get_by_label("API key").fill(f" {project.keys.private_key} ")
    page.get_by_role("button", name="Open dashboard").click()
    expect(page.get_by_role("banner")).to_contain_text(project.keys.name)


def test_key_from_url_is_kept_in_session_storage_until_locked(page, project, api):
    submit_votes(api, up_count=1)
    requested_urls = []
    page.on("request", lambda request: requested_urls.append(request.url))
    open_dashboard(page, project, "?days=7")
    expect(get_region(page, "Helpful rate")).to_be_visible()
    assert page.url == f"{project.server.url}/?days=7"
    page.reload()
    expect(get_region(page, "Helpful rate")).to_be_visible()
    assert all(url.startswith(project.server.url) for url in requested_urls)
    assert not any(project.keys.private_key in url for url in requested_urls)
    assert page.evaluate("[localStorage.length, document.cookie]") == [0, ""]

    page.get_by_role("button", name="Lock").click()
    expect(page.get_by_label("API key")).to_be_focused()
    assert page.evaluate("sessionStorage.length") == 0


def test_rotated_key_locks_the_dashboard(page, project, api):
    submit_votes(api, up_count=1)
    open_dashboard(page, project)
    expect(page.locator("trend-chart")).to_be_visible()
    with project.server.open_database() as database, database.write() as tx:
        replace_keys(tx, find_project(tx, project.keys.id).id, private_key=project.keys.id * 2)
    get_link(page, "Recent").click()
    expect(page.get_by_role("alert")).to_contain_text("no longer accepted")
    expect(page.get_by_label("API key")).to_be_visible()


def test_onboarding_snippet_works_and_first_vote_shows_the_overview(new_page, project):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    open_dashboard(page, project)
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    snippet = page.evaluate("navigator.clipboard.readText()")
    assert snippet == page.locator("pre").inner_text()
    assert project.keys.private_key not in snippet

    host = new_page()
    with run_host_site() as site:
        host.goto(site.publish(snippet))
    host.get_by_role("button", name="Helpful", exact=True).click()
    expect(get_region(page, "Helpful rate")).to_contain_text("from 1 vote")


def test_empty_states_show_explanation_and_link(page, project, api):
    submit_votes(api, up_count=1, capability="chat")
    open_dashboard(page, project, "?capability=other")
    expect(page.get_by_text("No feedback matches these filters")).to_be_visible()
    get_link(page, "Clear filters").click()
    expect(get_region(page, "Reasons")).to_contain_text("No reasons given")
    get_link(page, "Compare").click()
    expect(page.get_by_text("Two prompt sets are needed")).to_be_visible()
    get_link(page, "Recent").click()
    expect(get_region(page, "Hotspots")).to_contain_text("No disliked passages")
    get_link(page, "Show all feedback").click()
    expect(page.get_by_role("article")).to_have_count(1)


def test_slow_view_shows_loading_state_and_is_aborted_on_navigation(page, project, api):
    submit_votes(api, down_count=1)
    paused_routes = []
    intercept_graphql(page, "query Overview", paused_routes.append)
    with page.expect_request(lambda request: "query Overview" in (request.post_data or "")):
        open_dashboard(page, project)
    expect(page.get_by_role("status", name="Loading")).to_be_visible()
    with page.expect_event("requestfailed"):
        get_link(page, "Recent").click()
    expect(page.get_by_role("article")).to_have_count(1)
    paused_routes[0].fallback()
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("operation", ["query Project", "query Overview", "query Trend"])
@pytest.mark.parametrize(
    ("fail", "message"),
    [
        (lambda route: route.abort(), "could not be reached"),
        (lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"), "status 502"),
    ],
    ids=["unreachable", "proxy"],
)
def test_request_failure_is_shown_and_can_be_retried(page, project, api, operation, fail, message):
    submit_votes(api, up_count=1)
    intercept_graphql(page, operation, fail)
    open_dashboard(page, project)
    expect(page.get_by_role("alert")).to_contain_text(message)
    page.unroute("**/graphql")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("trend-chart")).to_be_visible()


@pytest.mark.parametrize("relative_url", ["?workloadId=gone", "?channel=FAX", "?from=soon"])
def test_invalid_filter_in_url_can_be_cleared(page, project, api, relative_url):
    submit_votes(api, up_count=1)
    open_dashboard(page, project, relative_url)
    get_link(page.get_by_role("alert"), "Clear filters").click()
    expect(get_region(page, "Helpful rate")).to_contain_text("100.0%")


def test_pending_rollups_show_a_notice(page, project, api):
    def add_pending_count(route):
        response = route.fetch().json()
        response["data"]["report"]["pending"] = 1200
        route.fulfill(json=response)

    submit_votes(api, up_count=1)
    intercept_graphql(page, "query Overview", add_pending_count)
    open_dashboard(page, project)
    note = page.get_by_role("status").filter(has_text="1,200 changes not counted yet")
    expect(note).to_be_visible()
    page.unroute("**/graphql")
    note.get_by_role("button").click()
    expect(note).to_have_count(0)


def test_every_view_fits_a_phone_with_long_text(new_page, project, api):
    long_word = "w" * 250
    api.update_project(
        name=project.keys.id + long_word[:200], reasons=[{"id": "long", "label": long_word}]
    )
    for turn in "ab":
        context = {
            "capability": long_word,
            "promptFingerprint": turn + long_word,
            "subjectId": long_word,
        }
        content = {"question": long_word, "answer": long_word, "lookups": [long_word]}
        api.submit_vote(
            turn, "DOWN", reasons=["long"], note=long_word, context=context, content=content
        )
        api.submit_partial(long_word, turnId=turn, sentiment="DISLIKE", explanation=long_word)
    page = new_page(viewport={"width": 340, "height": 700})
    open_dashboard(page, project, f"?promptFingerprint=a{long_word}")
    expect(page.locator("trend-chart svg")).to_be_visible()
    page.get_by_role("button", name="Filters").click()
    page.get_by_text("Export", exact=True).click()
    assert not has_horizontal_overflow(page)
    get_link(page.get_by_role("navigation"), "Compare").click()
    expect(get_region(page, "Which reasons moved")).to_be_visible()
    assert not has_horizontal_overflow(page)
    get_link(page, "Recent").click()
    get_region(page, "Hotspots").get_by_role("listitem").click()
    expect(page.locator("mark")).to_be_visible()
    assert not has_horizontal_overflow(page)


def test_dashboard_follows_the_color_scheme(page, project):
    open_dashboard(page, project)
    for scheme, is_dark in (("light", False), ("dark", True)):
        page.emulate_media(color_scheme=scheme)
        background = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (int(re.findall(r"\d+", background)[0]) < 128) == is_dark


def test_dashboard_works_behind_a_path_prefix(page, project, api):
    prefix = f"{project.server.url}/tools/feedback/"

    def forward_request(route):
        if not route.request.url.startswith(prefix):
            return route.abort()
        upstream_url = route.request.url.replace(prefix, f"{project.server.url}/")
        return route.fulfill(response=route.fetch(url=upstream_url))

    submit_votes(api, down_count=1)
    page.route("**/*", forward_request)
    open_dashboard(page, project, "tools/feedback/?view=recent")
    expect(page.get_by_role("article")).to_have_count(1)
    get_link(page, "Overview").click()
    expect(page.locator("trend-chart")).to_be_visible()
    assert page.url == prefix
    page.unroute_all(behavior="wait")


def test_dashboard_loads_one_script_bundle(page, project):
    scripts = []
    page.on(
        "request", lambda request: request.resource_type == "script" and scripts.append(request.url)
    )
    open_dashboard(page, project)
    expect(page.get_by_text("Collect your first vote")).to_be_visible()
    assert scripts == [f"{project.server.url}/static/dashboard/main.js"]


def test_responses_have_csp_content_type_compression_and_etag(server):
    policy = server.http.get("/").headers["content-security-policy"]
    assert "default-src 'none'; script-src 'self'; style-src 'self';" in policy
    module = server.http.get("/static/dashboard/main.js")
    assert module.headers["content-type"].startswith("text/javascript")
    assert module.headers["content-encoding"] == "gzip"
    revalidation = server.http.get(module.url, headers={"If-None-Match": module.headers["etag"]})
    assert revalidation.status_code == 304
    assert server.http.get("/static/nothing.js").status_code == 404
    assert server.http.get("/demo/").status_code == 404
