from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.analysis.news import analyse
from tests.browser.conftest import open_page  # noqa: F401
from tests.corrections.desk import distinct, event


@pytest.fixture
def news(transactional_db, editor_client):
    analyse(distinct("a b c"))
    return event("a").get_absolute_url(), editor_client.cookies


def test_an_article_is_taken_out_and_put_back_by_keyboard(open_page, news):  # noqa: F811
    address, cookies = news
    page = open_page(address, width=390)
    page.context.add_cookies(
        [
            {"name": name, "value": one.value, "url": urljoin(page.url, "/")}
            for name, one in cookies.items()
        ]
    )
    page.reload()
    page.get_by_role("link", name="Correct", exact=True).press("Enter")
    page.get_by_role("checkbox").last.press("Space")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("button", name="Take out", exact=True).press("Enter")
    expect(page.get_by_role("checkbox")).to_have_count(2)
    page.get_by_role("button", name="Undo").press("Enter")
    expect(page.get_by_role("checkbox")).to_have_count(3)
