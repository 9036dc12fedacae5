import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from stories.models import Correction, Flag
from tests.review.desk import article, ask, event, load_news


@pytest.fixture
def news(transactional_db, editor):
    editor.set_password("a long password")
    editor.save()
    load_news()
    Flag.objects.create(article=article("v1"), complaint="other", note="Falta uma fonte")
    ask("miss", "v1", "o1", priority=4)
    ask("join", "b1", "b2", priority=3)
    ask("miss", "v1", "f2", priority=2)
    ask("link", "f1", "g1", priority=1)


@pytest.fixture
def outcome(news):
    """Checked once the browser has gone, since Playwright's event loop blocks the ORM."""
    yield
    standing = Correction.objects.filter(undone=None).order_by("pk")
    assert [one.action for one in standing] == ["same_event", "same_storyline", "unrelated"]
    assert event("v1") == event("o1")
    assert event("b1") != event("b2")


def logged_in(page):
    expect(page.get_by_label("Username")).to_be_focused()
    page.keyboard.type("editor")
    page.keyboard.press("Tab")
    page.keyboard.type("a long password\n")
    return page.locator("#review")


def test_the_queue_is_cleared_by_keyboard_alone(outcome, open_page, settings):
    page = open_page("/desk/")
    review = logged_in(page)
    for shown, key in (
        ("Falta uma fonte", "c"),
        ("Soprano Ilka Marowitz", "3"),
        ("These are shown as one event", "z"),
        ("These are shown as unrelated", "1"),
        ("These are shown as one event", "2"),
        ("These are shown as unrelated", "3"),
        ("B is shown as following from A", "s"),
    ):
        expect(review).to_contain_text(shown)
        expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)
        expect(review).to_be_focused()
        page.keyboard.press(key)
    expect(review).to_contain_text("Bring back the item")

    page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)
    page.keyboard.press("z")
    expect(page.get_by_role("heading", level=1)).to_have_text("Log in")


def test_the_pages_have_no_serious_finding_on_a_dark_phone(open_page):
    page = open_page("/desk/?kind=events", 360, "dark")
    expect(logged_in(page)).to_contain_text("Soprano")
    for path in (page.url, page.url.partition("?")[0] + "learning/"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        findings = Axe().run(page).response["violations"]
        assert [one["id"] for one in findings if one["impact"] in ("serious", "critical")] == []
