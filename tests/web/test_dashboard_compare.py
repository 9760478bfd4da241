"""Compare with any two scopes, its links, and its explanations of the mix and the raters."""

from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.web.dashboard_driver import (
    build_metadata,
    expect_row,
    get_button,
    get_link,
    get_region,
    get_select,
    get_url_params,
    has_horizontal_overflow,
    open_dashboard,
    submit_votes,
)


@pytest.fixture
def backend():
    return "sqlite"


def expect_vote_counts(page, count_a, count_b):
    expect(get_region(page, "Side A")).to_contain_text(f"helpful in {count_a} vote")
    expect(get_region(page, "Side B")).to_contain_text(f"helpful in {count_b} vote")


def click_compare(page, row_text):
    row = get_region(page, "By prompt set").locator("tr", has_text=row_text)
    get_link(row, "Compare").click()


def test_set_opens_against_its_predecessor_and_the_url_keeps_the_pair(page, project, api):
    for version, vote_count, hour in (("v1", 9, 10), ("v2", 3, 11), ("v3", 3, 12)):
        context = {"capability": "chat", "promptFingerprint": version}
        submit_votes(api, up_count=vote_count, created_at=f"2026-03-02T{hour}:00Z", **context)
    submit_votes(api, 1, capability="chat", promptFingerprint="v1", created_at="2026-03-02T13:00Z")
    open_dashboard(page, project)
    click_compare(page, "v2")
    expect_vote_counts(page, 10, 3)
    get_link(page.get_by_role("navigation"), "Compare").click()
    expect_vote_counts(page, 3, 3)
    params = get_url_params(page)
    assert (params["a.promptFingerprint"], params["b.promptFingerprint"]) == ("v2", "v3")

    submit_votes(api, up_count=20, capability="chat", promptFingerprint="v4")
    api.wait_for_rollups()
    page.reload()
    expect_vote_counts(page, 3, 3)
    assert get_url_params(page) == params


def test_last_seven_days_become_a_fixed_start(page, project, api):
    for version in ("v1", "v2"):
        submit_votes(api, up_count=1, promptFingerprint=version, created_at="2026-03-03T12:00Z")
        submit_votes(api, up_count=2, promptFingerprint=version, created_at="2026-03-04T12:00Z")
    page.clock.set_fixed_time(datetime.fromisoformat("2026-03-10T08:00Z"))
    open_dashboard(page, project, "?view=compare")
    expect_vote_counts(page, 3, 3)
    get_select(page, "Period").select_option(label="Last 7 days")
    expect_vote_counts(page, 2, 2)
    assert get_url_params(page)["from"] == "2026-03-04"

    page.clock.set_fixed_time(datetime.fromisoformat("2026-03-11T08:00Z"))
    page.reload()
    expect_vote_counts(page, 2, 2)


def test_rows_without_a_value_compare_and_list_only_their_records(page, project, api):
    submit_votes(api, 5, 5, promptFingerprint="v1", created_at="2026-03-02")
    submit_votes(api, 4, 4, promptFingerprint="v2", created_at="2026-03-03")
    submit_votes(api, up_count=100, capability="chat", promptFingerprint="v2")
    submit_votes(api, down_count=3, capability="chat")
    open_dashboard(page, project)
    click_compare(page, "No capabilityv2")
    expect_vote_counts(page, 10, 8)
    expect(get_region(page, "Verdict")).to_contain_text("No clear difference yet")
    get_link(get_region(page, "Side B"), "Read thumbs down").click()
    expect(page.get_by_text("4 results")).to_be_visible()
    expect(get_select(page, "Capability").locator(":checked")).to_have_text("Not given")

    open_dashboard(page, project)
    click_compare(page, "No fingerprint")
    expect_vote_counts(page, 100, 3)
    get_link(get_region(page, "Side B"), "Read thumbs down").click()
    expect(page.get_by_text("3 results")).to_be_visible()


def test_sides_can_be_models_metadata_values_or_periods(new_page, project, api):
    api.update_project(timeZone="Pacific/Auckland")
    before, after = "2026-03-04T13:59+13:00", "2026-03-04T14:00+13:00"
    submit_votes(api, 1, model="large", metadata=build_metadata(arm="x"), created_at=before)
    submit_votes(api, 2, model="small", metadata=build_metadata(arm="x"), created_at=after)
    submit_votes(api, 4, model="small", metadata=build_metadata(arm="y"), created_at=before)
    page = new_page(timezone_id="America/Los_Angeles", viewport={"width": 340, "height": 700})
    open_dashboard(page, project, "?view=compare")
    get_select(page, "Compare by").select_option(label="Model")
    expect_vote_counts(page, 1, 6)

    side_b = get_region(page, "Side B")
    side_b.get_by_text("Add a condition").press("Enter")
    get_select(side_b, "Condition").select_option(label="arm")
    get_select(side_b, "Value").select_option("y")
    assert not has_horizontal_overflow(page)
    get_button(side_b, "Add").click()
    expect_vote_counts(page, 1, 4)
    expect(get_region(page, "Verdict")).to_contain_text("several conditions (Model, arm)")

    get_select(page, "Compare by").select_option(label="Metadata: arm")
    expect_vote_counts(page, 3, 4)

    get_select(page, "Compare by").select_option(label="Before and after")
    time_input = page.get_by_label("Time of the change (Pacific/Auckland)")
    time_input.fill("2026-03-04T14:00")
    get_button(page, "Apply").click()
    expect_vote_counts(page, 5, 2)
    page.reload()
    expect_vote_counts(page, 5, 2)
    expect(time_input).to_have_value("2026-03-04T14:00")
    assert not has_horizontal_overflow(page)


def test_one_rater_with_many_votes_is_explained(page, project, api):
    for version in ("v1", "v2"):
        submit_votes(api, 400, 100, promptFingerprint=version)
    submit_votes(api, down_count=60, rater={"creatorUniqueId": "tester"}, promptFingerprint="v2")
    open_dashboard(page, project, "?view=compare&a=v1&b=v2")
    verdict = get_region(page, "Verdict")
    expect(verdict.get_by_role("heading")).to_have_text("No clear difference yet")
    expect(verdict).to_contain_text("one rater cast 11% of B’s votes")
    expect(verdict).not_to_contain_text("you can act")


def test_large_comparison_does_not_scan_the_raters(page, project, api):
    def raise_vote_count(route):
        if "query Compare(" not in route.request.post_data:
            return route.fallback()
        body = route.fetch().json()
        body["data"]["compare"]["a"]["helpful"] = 20_000
        return route.fulfill(json=body)

    for version in ("v1", "v2"):
        submit_votes(api, 3, 2, rater={"creatorUniqueId": "tester"}, promptFingerprint=version)
    open_dashboard(page, project, "?view=compare&a=v1&b=v2")
    expect(get_region(page, "Verdict")).to_contain_text("One rater cast every vote")

    request_bodies = []
    page.on("request", lambda request: request_bodies.append(request.post_data or ""))
    page.route("**/graphql", raise_vote_count)
    page.reload()
    expect_vote_counts(page, "20,002", 5)
    assert not any("raterCount" in body for body in request_bodies)


def test_changed_mix_is_explained_with_its_segments(page, project, api):
    for version, locale, up_count, down_count in (
        ("v1", "en", 320, 80),
        ("v1", "de", 50, 50),
        ("v2", "en", 85, 15),
        ("v2", "de", 220, 180),
    ):
        submit_votes(api, up_count, down_count, promptFingerprint=version, locale=locale)
    open_dashboard(page, project, "?view=compare&a=v1&b=v2")
    verdict = get_region(page, "Verdict")
    expect(verdict).to_contain_text("B leads by 5.0 points at an equal mix")
    expect(verdict).to_contain_text("The mix of traffic changed this result")
    expect(verdict).to_contain_text("different mix of locale. Over all votes A leads by 13.0")
    expect(verdict).not_to_contain_text("you can act")
    segments = get_region(page, "Segments")
    expect(segments.get_by_role("rowheader")).to_have_text(["de", "en"])
    expect_row(segments, 0, "50.0%100 votes20% of side", "55.0%400 votes80% of side", "+5.0")


def test_verdict_is_actionable_only_without_caveats(page, project, api):
    submit_votes(api, 10, 40, promptFingerprint="v1", model="small")
    submit_votes(api, 45, 5, promptFingerprint="v2", model="small")
    submit_votes(api, 45, 5, promptFingerprint="v3", model="large")
    verdict = get_region(page, "Verdict")
    open_dashboard(page, project, "?view=compare&a=v1&b=v2")
    expect(verdict).to_contain_text("you can act")
    get_select(page, "Prompt set B").select_option(label="No capability · v3")
    expect(verdict).to_contain_text("also differ in model")
    expect(verdict.get_by_role("heading")).to_have_text("B is better than A")
    expect(verdict).not_to_contain_text("you can act")
