"""Recorded answers, metadata, conversations and traces in the dashboard."""

import csv

import pytest
from playwright.sync_api import expect

from tests.web.dashboard_driver import (
    build_metadata,
    download_export,
    expect_row,
    get_button,
    get_link,
    get_region,
    get_select,
    get_url_params,
    open_dashboard,
    submit_votes,
)

MARKUP = "<b>a=b&c</b>"


@pytest.fixture
def backend():
    return "sqlite"


def count_exported_rows(page):
    _, text = download_export(page, "Spreadsheet")
    return len(list(csv.DictReader(text.splitlines())))


def test_answers_and_rated_share_appear_once_answers_are_recorded(page, project, api):
    api.submit_vote("t0", "UP")
    open_dashboard(page, project)
    expect(get_region(page, "Helpful rate")).to_be_visible()
    expect(get_region(page, "Answers")).to_have_count(0)
    api.submit_batch([{"answer": {"turnId": f"t{index}"}} for index in range(4)])
    api.wait_for_rollups()
    get_button(page, "Refresh").click()
    expect(get_region(page, "Answers")).to_have_text("Answers425.0% rated")


def test_metadata_groups_and_filters_apply_to_lists_and_exports(page, project, api):
    submit_votes(api, 3, 1, metadata=build_metadata(arm="x", plan=MARKUP))
    submit_votes(api, 1, 2, metadata=build_metadata(arm="x"))
    open_dashboard(page, project)
    get_select(page, "Group by").select_option("plan")
    table = get_region(page, "By metadata")
    expect(table.get_by_role("rowheader")).to_contain_text([MARKUP, "Not given"])
    expect_row(table, 0, "3", "1", "75.0%")
    get_link(table, "2").click()
    expect(page.get_by_text("2 results")).to_be_visible()
    assert count_exported_rows(page) == 2

    get_button(page, "Filters").click()
    get_select(page, "Metadata key").select_option(label="plan")
    get_select(page, "Value").select_option(MARKUP)
    get_button(page, "Add").click()
    assert get_url_params(page) == {"view": "recent", "metadata.plan": MARKUP}
    page.reload()
    expect(page.get_by_role("article").get_by_role("list", name="Metadata")).to_have_text(
        f"arm: xplan: {MARKUP}"
    )
    assert count_exported_rows(page) == 1


def test_conversation_and_trace_filter_the_list_and_the_export(page, project, api):
    submit_votes(api, 1, 1, conversationId="c1", traceId="tr1")
    submit_votes(api, down_count=1, conversationId="c1", traceId="tr2")
    submit_votes(api, down_count=4, conversationId="c2")
    open_dashboard(page, project, "?view=recent")
    page.get_by_label("Trace id").fill("tr2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("article")).to_have_count(1)
    assert get_url_params(page)["traceId"] == "tr2"
    get_link(page, "Conversation").click()
    expect(page.get_by_text("3 results")).to_be_visible()
    expect(page.get_by_label("Conversation id")).to_have_value("c1")
    assert count_exported_rows(page) == 3


def test_trace_link_uses_the_template_and_label_from_settings(page, project, api):
    submit_votes(api, down_count=1, traceId="a/b")
    open_dashboard(page, project, "?view=settings")
    page.get_by_label("Trace URL template").fill("https://traces.example/{traceId}")
    page.get_by_label("Trace link label").fill(MARKUP)
    get_button(page, "Save changes").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    get_link(page, "Recent").click()
    expect(get_link(page, MARKUP)).to_have_attribute("href", "https://traces.example/a%2Fb")


def test_search_finds_questions_and_ignores_accents(page, project, api):
    api.submit_vote("t1", "DOWN", content={"question": "Quelle réponse?"})
    api.submit_vote("t2", "DOWN", note="Outdated")
    open_dashboard(page, project, "?view=recent")
    page.get_by_placeholder("Search notes, highlights and questions").fill("reponse")
    page.keyboard.press("Enter")
    expect(page.get_by_role("article")).to_have_count(1)
    expect(page.get_by_role("article")).to_contain_text("Quelle réponse?")
