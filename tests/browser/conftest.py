import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)


@pytest.fixture
def open_page(live_server, news):
    """Opens a path in Chromium, and fails the test on any console error.

    Playwright's event loop blocks the ORM, so the test's `news` is made first.
    """
    if CHROMIUM is None:
        pytest.skip("the browser tests need Chromium on PATH")
    errors = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)

        def open_path(path, width=1400):
            # Another zone than the site's, which must make no difference.
            page = browser.new_page(
                viewport={"width": width, "height": 900}, locale="en", timezone_id="Asia/Tokyo"
            )
            page.on("console", lambda line: line.type == "error" and errors.append(line.text))
            page.on("pageerror", errors.append)
            page.goto(live_server.url + path)
            return page

        yield open_path
        browser.close()
    assert errors == []
