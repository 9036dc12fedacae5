import pytest
from playwright.sync_api import expect

from newsbrowser.accounts.models import User
from tests.browser.conftest import open_page  # noqa: F401
from tests.pages.factories import event


@pytest.fixture
def news(transactional_db):
    User.objects.create_user("rute", password="certa")
    event("Ponte")
    event("Greve")


def test_a_click_or_opening_an_event_marks_it(open_page):  # noqa: F811
    page = open_page("/accounts/login/", width=390)
    page.fill("[name=username]", "rute")
    page.fill("[name=password]", "certa")
    page.keyboard.press("Enter")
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
