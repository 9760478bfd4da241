"""AGENT feedback in the dashboard."""

import pytest
from playwright.sync_api import expect

from tests.web.dashboard_driver import (
    expect_row,
    get_button,
    get_link,
    get_region,
    get_select,
    open_dashboard,
    submit_votes,
)

JUDGE = {"creatorUniqueId": "grader", "creatorType": "AGENT"}


@pytest.fixture
def backend():
    return "sqlite"


def test_judge_is_counted_apart_from_people_and_is_not_quoted(page, project, api):
    submit_votes(api, 45, 5, promptFingerprint="v1")
    submit_votes(api, 10, 40, promptFingerprint="v2")
    fields = JUDGE | {"context": {"promptFingerprint": "v2"}}
    api.submit_batch(
        [{"feedback": fields | {"turnId": f"t{n}", "sentiment": "LIKE"}} for n in range(299)]
    )
    api.submit_feedback(sentiment="DISLIKE", explanation="Not grounded", **fields)
    open_dashboard(page, project, "?view=compare&a=v1&b=v2")
    expect(get_region(page, "Verdict").get_by_role("heading")).to_have_text("A is better than B")
    get_link(page, "Overview").click()
    expect(get_region(page, "Helpful rate")).to_contain_text("from 100 votes")
    expect(get_region(page, "AI judges")).to_contain_text("99.7% helpful in 300 ratings")

    page.get_by_role("link", name="thumbs down").click()
    expect(page.get_by_text("45 results")).to_be_visible()
    get_button(page, "Filters").click()
    get_select(page, "Raters").select_option(label="AI judges")
    card = page.get_by_role("article")
    expect(card).to_have_count(1)
    expect(card).to_contain_text("AI judge: grader")
    expect(card).to_contain_text("Judge’s reasoningNot grounded")
    expect(card.locator(".note")).to_have_count(0)


def test_agreement_shows_kappa_and_links_to_the_disagreements(page, project, api):
    ratings = [("UP", "LIKE"), ("UP", "LIKE"), ("DOWN", "DISLIKE"), ("UP", "DISLIKE")]
    for index, (person_rating, sentiment) in enumerate(ratings):
        api.submit_vote(f"t{index}", person_rating, creatorUniqueId="ann")
        api.submit_feedback(turnId=f"t{index}", sentiment=sentiment, question=f"Q{index}", **JUDGE)
    open_dashboard(page, project)
    judges = get_region(page, "AI judges")
    expect_row(judges, 0, "4", "0.50", "75.0%")
    get_link(judges, "1 disagreement").click()
    expect(page.get_by_role("article")).to_have_count(1)
    expect(page.get_by_role("article")).to_contain_text("Q3")
