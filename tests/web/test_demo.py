"""`thumbnote serve --demo`: its data, and the pages that it links to."""

import re

import pytest
from playwright.sync_api import expect

from api.web.demo import generator
from models.domain import timestamps
from tests.support.server import Server
from tests.web.dashboard_driver import get_link, get_region, get_select, has_horizontal_overflow


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("demo"), None, "--demo") as server:
        yield server


@pytest.fixture
def links(demo):
    return dict(re.findall(r"^(\w+) +(http\S+)$", demo.output, re.MULTILINE))


def is_vote_response(response):
    return "submitVote" in (response.request.post_data or "")


def test_generated_data_is_deterministic():
    now = timestamps.now()
    assert list(generator.generate_submissions(now)) == list(generator.generate_submissions(now))


def test_data_is_labelled_and_has_a_significant_and_an_inconclusive_change(page, links):
    page.goto(links["Dashboard"])
    expect(page.get_by_role("banner")).to_contain_text("generated data")
    compare = get_link(get_region(page, "By prompt set"), "Compare")
    compare.first.click()
    expect(get_region(page, "Verdict")).to_contain_text("B is better than A")
    expect(get_region(page, "Which reasons moved").get_by_role("rowheader").first).to_have_text(
        "Wrong or made up"
    )
    page.go_back()
    compare.last.click()
    expect(get_region(page, "Verdict")).to_contain_text("No clear difference yet")


def test_chat_vote_appears_in_recent_with_working_claim_and_replay_links(page, links):
    question, note = "Is 50% of this & that covered?", "It ignored my question"
    page.goto(links["Chat"])
    get_select(page, "Claim").select_option("CLM-1063")
    page.wait_for_url("**/?claim=CLM-1063")
    page.get_by_label("Message").fill(question)
    page.keyboard.press("Enter")
    expect(page.get_by_role("log")).to_contain_text("the bicycle theft is covered")
    page.get_by_role("button", name="Not helpful").click()
    page.locator("thumbnote-feedback").get_by_role("textbox").press_sequentially(note)
    with page.expect_response(lambda response: note in (response.request.post_data or "")):
        page.get_by_role("button", name="Send").click()
    expect(page.get_by_role("log").locator("> *")).to_have_count(2)
    expect(page.get_by_label("Message")).to_be_empty()
    assert note not in page.evaluate("JSON.stringify(sessionStorage)")

    page.reload()
    expect(page.get_by_role("button", name="Not helpful")).to_have_attribute("aria-pressed", "true")
    get_link(page, "See your votes").click()
    card = page.get_by_role("article").filter(has_text=note)
    with page.context.expect_page() as page_info:
        get_link(card, "Open claim").click()
    expect(page_info.value.get_by_role("heading", level=1)).to_have_text("Bicycle theft")
    with page.context.expect_page() as page_info:
        get_link(card, "Replay in Try It").click()
    try_it_page = page_info.value
    expect(try_it_page.get_by_role("textbox", name="Question")).to_have_value(question)
    expect(get_select(try_it_page, "Claim")).to_have_value("CLM-1063")
    expect(get_select(try_it_page, "Capability")).to_have_value("coverage")
    try_it_page.get_by_role("button", name="Run").click()
    expect(try_it_page.get_by_role("article")).to_contain_text(["no excess", "Your excess is $100"])


def test_overview_shows_answers_a_judge_and_a_better_metadata_arm(page, links):
    page.goto(links["Dashboard"])
    expect(get_region(page, "Answers")).to_contain_text("% rated")
    expect(get_region(page, "AI judges")).to_contain_text("disagreements")
    get_link(get_region(page, "By metadata").locator("tr", has_text="semantic"), "Compare").click()
    expect(get_region(page, "Verdict")).to_contain_text("B is better than A")


def test_regenerated_chat_answer_is_rated_separately_in_one_conversation(page, links):
    page.goto(links["Chat"])
    page.get_by_role("button", name="How much will I be paid?").click()
    with page.expect_response(is_vote_response):
        page.get_by_role("button", name="Not helpful").click()
    page.get_by_role("button", name="Regenerate").click()
    expect(page.get_by_role("button", name="Not helpful")).to_have_attribute(
        "aria-pressed", "false"
    )
    with page.expect_response(is_vote_response):
        page.get_by_role("button", name="Helpful", exact=True).click()

    get_link(page, "See your votes").click()
    get_link(page.get_by_role("article").first, "Conversation").click()
    expect(page.get_by_role("article")).to_have_count(2)
    with page.context.expect_page() as page_info:
        get_link(page, "Open trace").first.click()
    expect(page_info.value.get_by_role("heading", level=1)).to_have_text("Trace")


def test_pages_fit_a_phone_and_report_an_unknown_claim(new_page, demo):
    page = new_page(viewport={"width": 340, "height": 700})
    for path in ("", "claim", "try", "trace"):
        page.goto(f"{demo.url}/demo/{path}")
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        assert not has_horizontal_overflow(page)
    page.goto(f"{demo.url}/demo/claim?claim=<b>7</b>")
    expect(page.get_by_role("alert")).to_have_text("The demo has no claim <b>7</b>.")
    assert demo.http.get("/demo/answers?claim=CLM-1042&capability=poetry").status_code == 404


def test_only_the_printed_links_contain_the_private_key(demo, links):
    key = links["Dashboard"].partition("#key=")[2]
    assert demo.create_client(key).execute_query("{ report { pending } }")
    for path in ("/demo/", "/demo/catalogue", "/demo/answers?claim=CLM-1042"):
        response = demo.http.get(path)
        assert response.status_code == 200
        assert key not in response.text


def test_settings_show_the_demo_key_and_url_templates(page, links):
    page.goto(links["Dashboard"])
    get_link(page, "Settings").click()
    expect(page.get_by_role("row").filter(has_text="In use")).to_contain_text("Admin")
    expect(page.get_by_label("Subject URL template")).to_have_value(re.compile("/demo/claim"))
