"""A real Chromium for the tests of the pages and the widget."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.widget_driver import WidgetDriver
from tests.web.widget_host import run_host_site

# High, because only a failing test or a loaded machine reaches it.
TIMEOUT_MS = 30_000
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")


# Not session-scoped: Playwright's running event loop would break asyncio.run in other packages.
@pytest.fixture(scope="package")
def browser():
    executable_path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if executable_path is None:
        pytest.skip(f"no Chromium on PATH (looked for {', '.join(CHROMIUM_NAMES)})")
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=executable_path, args=["--disable-gpu"]
        )
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Return a factory of pages in new contexts; its keywords go to `Browser.new_context`.

    An uncaught error in any page of those contexts fails the test.
    """
    contexts, errors = [], []

    def open_page(**options):
        context = browser.new_context(**options)
        context.set_default_timeout(TIMEOUT_MS)
        context.on("weberror", lambda event: errors.append(event.error.stack or str(event.error)))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors, "uncaught errors in the page:\n" + "\n".join(errors)


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def host_site():
    with run_host_site() as site:
        yield site


@pytest.fixture
def widget(page, host_site, sqlite_server):
    return WidgetDriver(page, host_site, sqlite_server.create_project())
