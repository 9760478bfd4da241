"""API keys in the dashboard: their management, their roles and the end of a session."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from models.services.auth.key_repository import find_key, save_key
from models.storage.table_gateway import API_KEYS
from tests.web.dashboard_driver import (
    create_api_key,
    get_button,
    get_link,
    get_region,
    get_select,
    open_dashboard,
    revoke_api_key,
    submit_votes,
)

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def backend():
    return "sqlite"


def expect_login_form(page, message):
    expect(page.locator(".login-form").get_by_role("alert")).to_contain_text(message)
    expect(page.get_by_label("API key")).to_be_focused()
    assert page.evaluate("sessionStorage.length") == 0


def test_key_is_created_after_a_field_error_and_its_secret_is_shown_once(new_page, project):
    page = new_page(permissions=["clipboard-read", "clipboard-write"], timezone_id="Asia/Tokyo")
    open_dashboard(page, project, "?view=settings")
    page.get_by_label("Key name").fill(MARKUP)
    get_select(page, "Role").select_option("REVIEWER")
    expiry_input = page.get_by_label("Expiry")
    expiry_input.fill("2020-01-01T09:00")
    get_button(page, "Create key").click()
    expect(page.locator("#new-api-key-expiresAt-error")).to_contain_text("future")
    expect(expiry_input).to_be_focused()

    expiry_input.fill("2099-01-01T09:00")
    get_button(page, "Create key").click()
    panel = get_region(page, "New API key")
    expect(panel).to_be_focused()
    get_button(panel, "Copy").click()
    expect(get_button(panel, "Copied")).to_be_visible()
    secret = page.evaluate("navigator.clipboard.readText()")
    client = project.server.create_client(secret)
    api_key = client.execute_query("{ currentApiKey { name role expiresAt } }")["currentApiKey"]
    assert (api_key["name"], api_key["role"]) == (MARKUP, "REVIEWER")
    assert datetime.fromisoformat(api_key["expiresAt"]) == datetime(2099, 1, 1, tzinfo=UTC)
    row = page.get_by_role("row").filter(has_text=MARKUP)
    expect(row).to_contain_text("Jan 1, 2099, 9:00")
    expect(row).not_to_contain_text("In use")
    assert page.locator("main img").count() == 0

    get_button(panel, "Done").click()
    assert secret not in page.content() + page.evaluate("JSON.stringify(sessionStorage)")


def test_revocation_needs_confirmation_and_signs_out_the_key_in_use(page, project, api):
    _, viewer_secret = create_api_key(api, "VIEWER", "Analyst")
    _, admin_secret = create_api_key(api, "ADMIN", "Operator")
    viewer = project.server.create_client(viewer_secret)
    open_dashboard(page, project, "?view=settings", admin_secret)
    expect(page.get_by_role("row").filter(has_text="In use")).to_contain_text("Operator")

    get_button(page, "Revoke Analyst").press("Enter")
    expect(get_button(page, "Cancel")).to_be_focused()
    page.keyboard.press("Enter")
    expect(get_button(page, "Revoke Analyst")).to_be_focused()
    assert viewer.execute_query("{ project { name } }")

    page.keyboard.press("Enter")
    get_button(page, "Revoke key").click()
    expect(page.get_by_role("rowheader")).to_have_count(2)
    assert viewer.get_error("{ project { name } }")[0] == "UNAUTHENTICATED"

    get_button(page, "Revoke Operator").click()
    expect(page.get_by_role("dialog")).to_contain_text("you will be signed out")
    get_button(page, "Revoke key").click()
    expect_login_form(page, "You revoked the API key in use")


def test_rejected_revocation_is_explained_in_the_dialog(page, project):
    open_dashboard(page, project, "?view=settings")
    page.get_by_role("button", name="Revoke").click()
    get_button(page, "Revoke key").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("ADMIN")


@pytest.mark.parametrize("role", ["VIEWER", "REVIEWER"])
def test_read_only_role_sees_every_view_without_editing_controls(page, project, api, role):
    submit_votes(api, down_count=1)
    open_dashboard(page, project, key=create_api_key(api, role)[1])
    expect(page.locator("trend-chart")).to_be_visible()
    get_link(page, "Recent").click()
    expect(page.get_by_role("article")).to_have_count(1)
    expect(page.get_by_text("Export", exact=True)).to_be_visible()
    get_link(page, "Settings").click()
    expect(get_region(page, "Project")).to_contain_text("Wrong or made up")
    expect(get_region(page, "API keys")).to_contain_text(f"Test key {role.title()}")
    expect(page.get_by_role("main").get_by_role("button")).to_have_text(["Copy"])
    expect(page.locator(".settings :is(input, select)")).to_have_count(0)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_ingest_key_gets_an_explanation_at_login(page, project, api):
    open_dashboard(page, project, key=create_api_key(api, "INGEST")[1])
    expect_login_form(page, "That is an Ingest key")


def test_idle_page_locks_when_its_key_is_revoked(page, project, api):
    key_id, secret = create_api_key(api, "VIEWER")
    page.clock.install()
    open_dashboard(page, project, "?view=settings", secret)
    expect(get_region(page, "Project")).to_contain_text("UTC")
    revoke_api_key(api, key_id)
    page.clock.fast_forward(15_000)
    expect_login_form(page, "no longer accepted")


def test_export_locks_the_page_when_its_key_has_expired(page, project, api):
    submit_votes(api, up_count=1)
    key_id, secret = create_api_key(api, "VIEWER")
    # Disables the key polling, so that only the export can lock the page.
    page.add_init_script("window.setInterval = () => 0")
    open_dashboard(page, project, "?view=recent&show=all", secret)
    expect(page.get_by_role("status").filter(has_text="1 result")).to_be_visible()
    with project.server.open_database() as database, database.write() as tx:
        key = find_key(tx, id=key_id)
        expired_key = API_KEYS.copy(key)
        expired_key.expires_at = key.created_at
        save_key(tx, key, expired_key)
    page.get_by_text("Export", exact=True).click()
    page.get_by_role("button", name="Spreadsheet").click()
    expect_login_form(page, "no longer accepted")
