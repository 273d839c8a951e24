"""Headless Chromium, driven by Playwright."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from support import debian

_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextmanager
def chromium():
    executable = debian.program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=_OFFLINE)
        yield browser
        browser.close()


def watch(page):
    """A list that gathers console messages, errors, dialogs, and requests for anything else."""
    faults = []

    def on_request(request):
        if not (request.is_navigation_request() and request.url.startswith("file:")):
            faults.append(f"request: {request.url}")

    page.on("console", lambda message: faults.append(f"console: {message.text}"))
    page.on("pageerror", lambda error: faults.append(f"error: {error}"))
    page.on("dialog", lambda dialog: (faults.append("dialog"), dialog.dismiss()))
    page.on("request", on_request)
    return faults
