import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from newsbrowser.accounts.models import User
from tests.browser.conftest import open_page  # noqa: F401
from tests.pages.factories import event
from tests.readers.test_every_page import PAGES


@pytest.fixture
def news(transactional_db):
    User.objects.create_user("rute", password="certa")
    event("Ponte")
    event("Greve")


@pytest.fixture
def page(open_page):  # noqa: F811
    page = open_page("/accounts/login/", width=360)
    page.fill("[name=username]", "rute")
    page.fill("[name=password]", "certa")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="For you")).to_be_visible()
    return page


def test_no_page_has_a_serious_finding_or_scrolls_sideways(page, live_server):
    page.get_by_label("Read: Ponte").click()
    for path in ("/", *PAGES):
        page.goto(live_server.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        findings = Axe().run(page).response["violations"]
        assert [each for each in findings if each["impact"] in ("serious", "critical")] == []


def test_a_click_or_opening_an_event_marks_it(page):
    bridge, strike = (page.get_by_label(f"Read: {name}") for name in ("Ponte", "Greve"))

    bridge.click()
    expect(bridge).to_have_attribute("aria-pressed", "true")
    page.get_by_role("link", name="Greve").click()
    expect(strike).to_have_attribute("aria-pressed", "true")
    strike.click()
    expect(strike).to_have_attribute("aria-pressed", "false")

    page.get_by_role("link", name="Front page").click()
    expect(bridge).to_have_attribute("aria-pressed", "true")
    expect(strike).to_have_attribute("aria-pressed", "false")
    page.get_by_role("button", name="Mark all read").click()
    expect(strike).to_have_attribute("aria-pressed", "true")
