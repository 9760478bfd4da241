"""Locators, assertions and test data for the dashboard tests."""

from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

from playwright.sync_api import expect


def open_dashboard(page, project, relative_url="", key=None):
    project.private.wait_for_rollups()
    page.goto(f"{project.server.url}/{relative_url}#key={key or project.keys.private_key}")


def create_api_key(api, role, name="Test key"):
    selection = "apiKey { id } secret userErrors { message }"
    key_input = {"name": name, "role": role}
    payload = api.execute_mutation("createApiKey", "ApiKeyInput", selection, key_input)
    return payload["apiKey"]["id"], payload["secret"]


def revoke_api_key(api, key_id):
    api.execute_mutation("revokeApiKey", "ID", "userErrors { message }", key_id, argument="id")


def get_button(parent, name):
    return parent.get_by_role("button", name=name, exact=True)


def get_url_params(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))


def get_region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def get_link(parent, name):
    return parent.get_by_role("link", name=name, exact=True)


def get_select(page, name):
    return page.get_by_role("combobox", name=name, exact=True)


def expect_row(table, index, *expected_cells):
    """Assert the text of the data cells in the row at `index`."""
    row = table.locator("tbody tr").nth(index)
    for column, text in enumerate(expected_cells):
        expect(row.get_by_role("cell").nth(column)).to_have_text(text)


def submit_votes(api, up_count=0, down_count=0, reasons=(), created_at=None, rater=None, **context):
    """Submit votes on new turns. `rater` holds further fields of each vote."""
    votes = [{"rating": "UP"}] * up_count + [
        {"rating": "DOWN", "reasons": list(reasons)}
    ] * down_count
    common_fields = {"context": context, "createdAt": created_at, **(rater or {})}
    results = api.submit_batch(
        [{"vote": {"turnId": uuid4().hex, **common_fields, **vote}} for vote in votes]
    )
    assert not any(result["userErrors"] for result in results)


def build_metadata(**values):
    return [{"key": key, "value": value} for key, value in values.items()]


def click_export_format(page, name):
    page.get_by_text("Export", exact=True).click()
    page.get_by_role("button", name=name).click()


def download_export(page, name):
    with page.expect_download() as download_info:
        click_export_format(page, name)
    return download_info.value.suggested_filename, download_info.value.path().read_text("utf-8-sig")


def intercept_graphql(page, body_substring, handler):
    """Route GraphQL requests whose body contains `body_substring` to `handler`."""
    page.route(
        "**/graphql",
        lambda route: (
            handler(route) if body_substring in route.request.post_data else route.fallback()
        ),
    )


def has_horizontal_overflow(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
