"""The project form in the Settings view."""

import pytest
from playwright.sync_api import expect

from tests.web.dashboard_driver import (
    create_api_key,
    get_button,
    get_link,
    get_region,
    get_select,
    has_horizontal_overflow,
    intercept_graphql,
    open_dashboard,
    submit_votes,
)

SETTINGS_QUERY = """{
    project { name timeZone subjectUrlTemplate replayUrlTemplate allowPublicWrites }
    reasons { id label }
}"""


@pytest.fixture
def backend():
    return "sqlite"


def save_changes(page):
    get_button(page, "Save changes").click()
    expect(get_region(page, "Project").get_by_role("status")).to_have_text("Saved")


def test_only_changed_settings_are_saved(page, project, api):
    api.update_project(subjectUrlTemplate="https://app.example/{subjectId}")
    name = f"<b>{project.keys.id}</b>"
    open_dashboard(page, project, "?view=settings")
    expect(get_region(page, "Public key")).to_contain_text(project.keys.public_key)
    page.get_by_label("Project name").fill(name)
    page.get_by_label("Time zone").fill("europe/berlin")
    page.get_by_label("Subject URL template").clear()
    page.get_by_label("Allow writes with the public key").uncheck()
    api.update_project(replayUrlTemplate="https://app.example/concurrent")
    save_changes(page)
    assert api.execute_query(SETTINGS_QUERY)["project"] == {
        "name": name,
        "timeZone": "Europe/Berlin",
        "subjectUrlTemplate": None,
        "replayUrlTemplate": "https://app.example/concurrent",
        "allowPublicWrites": False,
    }
    expect(page.get_by_label("Time zone")).to_have_value("Europe/Berlin")
    expect(page.get_by_role("banner")).to_contain_text(name)
    get_link(page, "Overview").click()
    expect(page.get_by_text("This snippet cannot send votes")).to_be_visible()


def test_reasons_are_added_relabelled_removed_and_reordered_by_keyboard(page, project, api):
    api.update_project(reasons=[{"id": reason_id, "label": reason_id} for reason_id in "abc"])
    submit_votes(api, down_count=1)
    open_dashboard(page, project, "?view=settings")
    page.get_by_label("Label of reason 1").fill("<i>First</i>")
    get_button(page, "Remove reason 2").press("Enter")
    get_button(page, "Add reason").press("Enter")
    page.keyboard.type("Too slow")
    get_button(page, "Move reason 3 up").press("Enter")
    page.keyboard.press("Enter")
    expect(get_button(page, "Move reason 1 up")).to_be_focused()
    save_changes(page)
    assert api.execute_query(SETTINGS_QUERY)["reasons"] == [
        {"id": "too_slow", "label": "Too slow"},
        {"id": "a", "label": "<i>First</i>"},
        {"id": "c", "label": "c"},
    ]
    get_link(page, "Recent").click()
    expect(get_select(page, "Reason").get_by_role("option")).to_have_text(
        ["Any reason", "Too slow", "<i>First</i>", "c"]
    )


def test_errors_appear_beside_their_fields_and_keep_the_input(page, project, api):
    open_dashboard(page, project, "?view=settings")
    form = get_region(page, "Project")
    template_input = page.get_by_label("Replay URL template")
    template_input.fill("ftp://app.example")
    get_button(page, "Add reason").click()
    page.keyboard.type("Other")
    get_button(page, "Save changes").click()
    expect(page.locator("#project-reasons-error")).to_contain_text("'other'")

    page.get_by_label("Id of reason 7").fill("another")
    get_button(page, "Save changes").click()
    expect(page.locator("#project-replayUrlTemplate-error")).to_contain_text("http(s) URL")
    expect(form.get_by_role("alert")).to_have_count(1)
    expect(template_input).to_be_focused()
    expect(template_input).to_have_value("ftp://app.example")

    template_input.fill("https://app.example")
    intercept_graphql(page, "mutation UpdateProject", lambda route: route.abort())
    get_button(page, "Save changes").click()
    expect(form.get_by_role("status")).to_contain_text("could not be reached")
    page.unroute("**/graphql")
    save_changes(page)
    settings = api.execute_query(SETTINGS_QUERY)
    assert settings["project"]["replayUrlTemplate"] == "https://app.example"
    assert settings["reasons"][-1] == {"id": "another", "label": "Other"}


def test_settings_fit_a_phone_with_long_text(new_page, project, api):
    long_word = "w" * 100
    api.update_project(reasons=[{"id": long_word, "label": long_word}])
    _, viewer_secret = create_api_key(api, "VIEWER", long_word)
    page = new_page(viewport={"width": 340, "height": 700})
    open_dashboard(page, project, "?view=settings")
    page.get_by_label("Key name").fill(f"x{long_word}")
    get_button(page, "Create key").click()
    expect(page.get_by_role("rowheader")).to_have_count(3)
    expect(get_button(page, "Save changes")).to_be_visible()
    assert not has_horizontal_overflow(page)
    open_dashboard(page, project, "?view=settings", viewer_secret)
    expect(page.get_by_role("definition").filter(has_text=long_word)).to_be_visible()
    assert not has_horizontal_overflow(page)
