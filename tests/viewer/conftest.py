import pytest
from playwright.sync_api import expect

from support import browser


# Not for the session: while Playwright runs, its event loop keeps any other from starting.
@pytest.fixture(scope="module")
def chromium(emptied_environment):
    with browser.chromium() as running:
        yield running


@pytest.fixture(scope="module")
def tab(chromium):
    page = chromium.new_page()
    page.set_default_timeout(20_000)
    expect.set_options(timeout=20_000)
    return page, browser.watch(page)


@pytest.fixture
def visit(tab):
    """Opens a project's page. Any console message, error or request then fails the test."""
    page, faults = tab

    def open_page(project, address="", width=1280):
        file = project.root / ".brain/cache/viewer.html"
        if not file.exists():
            project.json("view", "--no-open")
        page.goto("about:blank")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(file.as_uri() + address)
        page.wait_for_selector("main > *")
        return page

    faults.clear()
    yield open_page
    assert faults == []
