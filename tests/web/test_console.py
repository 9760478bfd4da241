"""GraphiQL at /graphql."""

import json

import pytest
from playwright.sync_api import expect

from api.web import console

EXAMPLES = ["Report", "Recent", "Vote", "Highlight", "Compare", "Settings"]


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def vendor_directory():
    if not console.VENDOR_DIRECTORY.is_dir():
        pytest.skip("the package was installed without npm")
    return console.VENDOR_DIRECTORY


def block_external_requests(page, server):
    """Abort every request to another origin, and return the list that collects their URLs."""
    external_urls = []
    page.route(
        lambda url: not url.startswith(server.url),
        lambda route: (external_urls.append(route.request.url), route.abort()),
    )
    return external_urls


def execute_operation(page):
    with page.expect_response(
        lambda response: (
            "IntrospectionQuery" not in (response.request.post_data or "IntrospectionQuery")
        )
    ) as response_info:
        page.get_by_role("button", name="Execute query").click()
    return response_info.value.json()


def get_result_pane(page):
    return page.get_by_role("region", name="Result Window")


def test_every_example_runs_without_external_requests(page, project, api, vendor_directory):
    external_urls, console_errors = block_external_requests(page, project.server), []
    page.on(
        "console", lambda message: message.type == "error" and console_errors.append(message.text)
    )
    page.goto(f"{project.server.url}/graphql")
    page.get_by_label("Key", exact=True).fill(project.keys.private_key)
    expect(page.locator(".graphiql-tab-button")).to_have_text(EXAMPLES)
    for name in EXAMPLES:
        page.locator(".graphiql-tab-button", has_text=name).click()
        response = execute_operation(page)
        assert "errors" not in response
        assert not any(
            "userErrors" in field and field["userErrors"] for field in response["data"].values()
        )
    expect(get_result_pane(page)).to_contain_text(project.keys.name)
    (record,) = api.list_feedback()
    assert [partial["anchor"] for partial in record["partials"]] == ["EXACT"]
    assert (external_urls, console_errors) == ([], [])
    assert project.keys.private_key not in json.dumps(page.context.storage_state()) + page.url


def test_schema_docs_need_no_key_but_queries_do(page, server, vendor_directory):
    page.goto(f"{server.url}/graphql")
    page.get_by_role("button", name="Show Documentation Explorer").click()
    page.get_by_role("link", name="Mutation", exact=True).click()
    expect(page.get_by_role("link", name="submitVote")).to_be_visible()
    execute_operation(page)
    expect(get_result_pane(page)).to_contain_text("UNAUTHENTICATED")


def test_console_reuses_the_dashboard_key(page, project, vendor_directory):
    page.goto(f"{project.server.url}/#key={project.keys.private_key}")
    page.get_by_role("link", name="Console", exact=True).click()
    assert execute_operation(page)["data"]["report"]["totals"]["helpful"] == 0


@pytest.fixture
def cdn_page(page, server, monkeypatch, tmp_path):
    """Return a page that gets the console of an install without npm, with the CDN blocked."""
    with monkeypatch.context() as patch:
        patch.setattr(console, "VENDOR_DIRECTORY", tmp_path)
        response = console.serve_console(None)
    block_external_requests(page, server)
    page.route(
        f"{server.url}/graphql",
        lambda route: (
            route.fulfill(body=response.body, headers=dict(response.headers))
            if route.request.method == "GET"
            else route.fallback()
        ),
    )
    return page


def test_console_loads_from_cdn_without_vendored_assets(vendor_directory, cdn_page, project):
    # The browser verifies the integrity hashes, so this also checks cdn.html against package.json.
    for name in ("graphiql.min.js", "graphiql.min.css", "react.min.js", "react-dom.min.js"):
        cdn_page.route(
            f"{console.CDN_ORIGIN}/**/{name.replace('.min', '*.min')}".replace("react*", "react.*"),
            lambda route, _, name=name: route.fulfill(
                path=vendor_directory / name, headers={"Access-Control-Allow-Origin": "*"}
            ),
        )
    cdn_page.goto(f"{project.server.url}/graphql#key={project.keys.private_key}")
    execute_operation(cdn_page)
    expect(get_result_pane(cdn_page)).to_contain_text("helpfulRate")
    assert project.keys.private_key not in json.dumps(cdn_page.context.storage_state())


def test_console_shows_error_without_vendored_assets_or_network(cdn_page, server):
    cdn_page.goto(f"{server.url}/graphql")
    expect(cdn_page.get_by_role("alert")).to_contain_text("install Thumbnote again with npm")


def test_result_is_below_the_editor_on_a_phone(new_page, server, vendor_directory):
    page = new_page(viewport={"width": 340, "height": 700})
    page.goto(f"{server.url}/graphql")
    editor_box = page.get_by_role("region", name="Query Editor").bounding_box()
    assert get_result_pane(page).bounding_box()["y"] >= editor_box["y"] + editor_box["height"]
