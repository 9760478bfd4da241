"""Overview, Compare, and the filters that they share."""

from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.web.dashboard_driver import (
    expect_row,
    get_link,
    get_region,
    get_select,
    get_url_params,
    open_dashboard,
    submit_votes,
)


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def sample_votes(api):
    old = {"capability": "coverage", "promptFingerprint": "old", "created_at": "2026-03-02T10:00Z"}
    new = {"capability": "coverage", "promptFingerprint": "new", "created_at": "2026-03-04T10:00Z"}
    submit_votes(api, up_count=60, down_count=50, reasons=["incorrect"], **old)
    submit_votes(api, down_count=10, reasons=["unclear"], **old)
    submit_votes(api, up_count=90, down_count=10, reasons=["unclear"], **new)
    status = {"capability": "status", "channel": "VOICE", "created_at": "2026-03-05T10:00Z"}
    submit_votes(api, up_count=7, down_count=5, promptFingerprint="plain", **status)
    submit_votes(api, up_count=5, down_count=3, promptFingerprint="sorry", **status)


def test_overview_shows_rate_interval_reasons_and_tables(page, project, sample_votes):
    open_dashboard(page, project)
    expect(get_region(page, "Helpful rate")).to_contain_text("67.5%")
    expect(get_region(page, "Helpful rate")).to_contain_text("61.3% to 73.1%, from 240 votes")
    expect(get_region(page, "Reasons").get_by_role("listitem")).to_have_text(
        ["Wrong or made up5064.1%", "Too long or unclear2025.6%"]
    )
    capabilities, sets = get_region(page, "By capability"), get_region(page, "By prompt set")
    expect(capabilities.get_by_role("rowheader")).to_have_text(["coverage", "status"])
    expect_row(capabilities, 0, "150", "70", "68.2%")
    expect(sets.locator("code")).to_have_text(["old", "new", "plain", "sorry"])
    expect_row(sets, 3, "5", "3", "62.5%", "30.6% to 86.3%")


def test_rate_is_absent_without_votes(page, project, api):
    api.submit_partial("b", originalOutput="a b", sentiment="DISLIKE")
    open_dashboard(page, project)
    expect(get_region(page, "Helpful rate")).to_contain_text("No thumbs up or down yet")
    expect(get_region(page, "Trend")).to_contain_text("No votes to draw")
    expect_row(get_region(page, "By capability"), 0, "0", "0", "–")


def test_trend_has_gap_for_day_without_votes_and_shows_tooltips(new_page, project, sample_votes):
    page = new_page(timezone_id="America/Los_Angeles")
    open_dashboard(page, project)
    chart = page.locator("trend-chart")
    expect(chart.locator("polyline")).to_have_count(2)
    chart.press("Home")
    expect(chart.get_by_role("status")).to_contain_text("Mar 2, 202650.0% of 120 votes")
    chart.press("ArrowRight")
    expect(chart.get_by_role("status")).to_have_text("Mar 3, 2026No votes")
    get_link(page, "Week").click()
    expect(chart.locator("polyline")).to_have_count(1)
    chart.hover()
    expect(chart.get_by_role("status")).to_contain_text("Week of Mar 2, 202667.5% of 240 votes")


def test_long_history_defaults_to_months_and_long_table_is_truncated(page, project, api):
    for year in range(2010, 2025):
        submit_votes(api, up_count=1, capability=f"c{year}", created_at=f"{year}-01-01T00:00Z")
    open_dashboard(page, project)
    expect(get_link(page, "Month")).to_have_attribute("aria-current", "true")
    table = get_region(page, "By capability")
    expect(table.get_by_role("rowheader")).to_have_count(12)
    table.get_by_role("button", name="Show all").click()
    expect(table.get_by_role("rowheader")).to_have_count(15)


@pytest.fixture
def many_prompt_sets(api):
    """Create more prompt sets than any list loads initially, plus two with the fewest votes."""
    contexts = [{"capability": "busy", "promptFingerprint": f"v{n:03}"} for n in range(210)] * 2
    api.submit_batch(
        [
            {"vote": {"turnId": f"t{n}", "rating": "UP", "context": context}}
            for n, context in enumerate(contexts)
        ]
    )
    submit_votes(
        api, up_count=1, capability="rare", promptFingerprint="new", created_at="2026-03-04"
    )
    submit_votes(
        api, down_count=1, capability="rare", promptFingerprint="old", created_at="2026-03-02"
    )


def test_small_prompt_sets_load_on_demand_and_can_be_compared(page, project, many_prompt_sets):
    with page.expect_response(lambda r: "query Overview" in (r.request.post_data or "")) as first:
        open_dashboard(page, project)
    assert first.value.text().count("promptFingerprint") == 13
    table = get_region(page, "By prompt set")
    table.get_by_role("button", name="Show all").click()
    expect(table.locator("tbody tr")).to_have_count(212)

    get_link(table.locator("tr", has_text="old"), "Compare").click()
    for side, name in (("A", "rare · old"), ("B", "rare · new")):
        expect(get_select(page, f"Prompt set {side}").locator(":checked")).to_have_text(name)
    expect(get_region(page, "Side A")).to_contain_text("0.0%helpful in 1 vote")
    expect(get_region(page, "Verdict")).to_contain_text("B leads")
    expect(get_select(page, "Prompt set A").locator(":disabled")).to_contain_text("smaller sets")


def test_counts_link_to_their_answers(page, project, sample_votes):
    open_dashboard(page, project)
    get_region(page, "Reasons").get_by_role("link", name="Too long or unclear").click()
    expect(page.get_by_text("20 results")).to_be_visible()
    page.go_back()
    get_link(get_region(page, "By prompt set"), "7").click()
    expect(page.get_by_text("7 results")).to_be_visible()


def test_filters_and_view_are_stored_in_the_url(page, project, sample_votes):
    rate = get_region(page, "Helpful rate")
    open_dashboard(page, project)
    get_select(page, "Capability").select_option("coverage")
    expect(rate).to_contain_text("220 votes")
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("From", exact=True).fill("2026-03-03")
    get_select(page, "Prompt set").select_option("new")
    expect(rate).to_contain_text("100 votes")
    get_link(page, "Recent").click()
    expected_filters = {"capability": "coverage", "from": "2026-03-03", "promptFingerprint": "new"}
    assert get_url_params(page) == expected_filters | {"view": "recent"}

    page.reload()
    expect(page.get_by_text("10 results")).to_be_visible()
    expect(get_select(page, "Capability")).to_have_value("coverage")
    expect(get_select(page, "Period")).to_have_value("custom")
    page.go_back()
    expect(rate).to_contain_text("100 votes")
    get_link(page, "Remove filter Prompt set new").click()
    assert "promptFingerprint" not in get_url_params(page)
    get_link(page, "Clear all").click()
    expect(rate).to_contain_text("240 votes")


@pytest.mark.parametrize("name", ["Model", "Workload", "Channel", "Surface", "Locale", "Brand"])
def test_each_panel_filter_restricts_the_report(page, project, api, name):
    workload = api.record_request_log(output="Hello", workloadKey="intake")["requestLog"][
        "workload"
    ]["id"]
    context = {"model": "m", "channel": "VOICE", "surface": "APP", "locale": "de", "brand": "b"}
    api.submit_feedback(sentiment="DISLIKE", workloadId=workload, context=context)
    submit_votes(api, up_count=2)
    open_dashboard(page, project)
    page.get_by_role("button", name="Filters").click()
    choices = {"Model": "m", "Workload": "intake", "Channel": "Voice", "Surface": "App"}
    get_select(page, name).select_option(label=(choices | {"Locale": "de", "Brand": "b"})[name])
    expect(get_region(page, "Helpful rate")).to_contain_text("from 1 vote")


def test_last_seven_days_use_the_project_time_zone(new_page, project, api):
    api.update_project(timeZone="Pacific/Auckland")
    submit_votes(api, up_count=1, created_at="2026-03-03T23:59+13:00")
    submit_votes(api, down_count=2, created_at="2026-03-04T00:01+13:00")
    page = new_page(timezone_id="America/Los_Angeles")
    page.clock.set_fixed_time(datetime.fromisoformat("2026-03-10T08:00+13:00"))
    open_dashboard(page, project)
    expect(get_region(page, "Helpful rate")).to_contain_text("3 votes")
    get_select(page, "Period").select_option(label="Last 7 days")
    expect(get_region(page, "Helpful rate")).to_contain_text("2 votes")


def get_plotted_interval(page):
    """Return the plotted interval's bounds as fractions of the axis, where zero is at 0.5."""
    return page.locator(".difference .gauge").evaluate("""gauge => {
        const { left, width } = getComputedStyle(gauge, "::before");
        const [start, size] = [parseFloat(left), parseFloat(width)];
        return [start / gauge.clientWidth, (start + size) / gauge.clientWidth];
    }""")


def test_compare_shows_verdict_interval_and_sorted_reasons(page, project, sample_votes):
    open_dashboard(page, project)
    get_link(get_region(page, "By prompt set"), "Compare").nth(1).click()
    verdict = get_region(page, "Verdict")
    expect(verdict.get_by_role("heading")).to_have_text("B is better than A")
    expect(verdict).to_contain_text("40.0 points higher")
    low, high = get_plotted_interval(page)
    assert 0.5 < low < high < 1
    reason_changes = get_region(page, "Which reasons moved")
    expect(reason_changes.get_by_role("rowheader")).to_have_text(
        ["Wrong or made up", "Too long or unclear"]
    )
    expect_row(reason_changes, 0, "41.7%", "0.0%", "−41.7")
    expect_row(reason_changes, 1, "8.3%", "10.0%", "+1.7")

    get_link(page, "Swap A and B").click()
    expect(verdict.get_by_role("heading")).to_have_text("A is better than B")
    assert get_plotted_interval(page) == pytest.approx([1 - high, 1 - low], abs=0.01)
    page.reload()
    expect(get_region(page, "Side A")).to_contain_text("90.0%")


def test_compare_defaults_to_the_older_set_as_a(page, project, sample_votes):
    submit_votes(
        project.private,
        up_count=40,
        capability="coverage",
        promptFingerprint="new",
        created_at="2026-03-05",
    )
    open_dashboard(page, project, "?view=compare")
    expect(get_region(page, "Side A")).to_contain_text("120 votes")
    expect(get_region(page, "Side A")).to_contain_text("Rated Mar 2, 2026")
    expect(get_region(page, "Side B")).to_contain_text("Rated Mar 4 \N{EN DASH} 5, 2026")
    for row in (0, 1):
        get_link(page, "Overview").click()
        get_link(get_region(page, "By prompt set"), "Compare").nth(row).click()
        expect(get_region(page, "Side A")).to_contain_text("120 votes")
        expect(get_region(page, "Side B")).to_contain_text("140 votes")


def test_compare_reports_insignificant_difference_as_inconclusive(page, project, sample_votes):
    open_dashboard(page, project, "?view=compare")
    get_select(page, "Prompt set A").focus()
    get_select(page, "Prompt set A").select_option(label="status · plain")
    verdict = get_region(page, "Verdict")
    expect(verdict).to_contain_text("No clear difference yet")
    expect(verdict).to_contain_text("B leads by 4.2 points, which could be chance")
    expect(verdict).to_contain_text("more votes on each side")
    expect(get_select(page, "Prompt set A")).to_be_focused()
    low, high = get_plotted_interval(page)
    assert low < 0.5 < high

    get_select(page, "Prompt set B").select_option(label="coverage · new")
    expect(verdict).to_contain_text("different capabilities")
    get_select(page, "Prompt set B").select_option(label="status · plain")
    expect(page.get_by_text("A and B are the same prompt set")).to_be_visible()


def test_compare_applies_the_filters_to_both_sides(page, project, sample_votes):
    sides = "a=old&aCapability=coverage&b=new&bCapability=coverage"
    open_dashboard(page, project, f"?view=compare&{sides}&from=2026-03-03")
    expect(get_region(page, "Side A")).to_contain_text("No votes within these filters")
    expect(get_region(page, "Verdict")).to_contain_text("Not enough votes to compare")
    get_select(page, "Capability").select_option("status")
    expect(get_region(page, "Side A")).to_contain_text("12 votes")
