import pytest
from django.conf import settings
from django.urls import reverse
from playwright.sync_api import expect

from stories.topics.structure import tasks
from tests.structure.web import MARKUP, two_beats


@pytest.fixture
def news(transactional_db, editor_client):
    topic = two_beats()
    tasks.update(topic.pk)
    session = editor_client.cookies[settings.SESSION_COOKIE_NAME]
    return reverse("structure:tree", args=[topic.pk]), {"name": session.key, "value": session.value}


def test_the_tree_leads_to_a_clusters_card_and_to_a_site(open_page, news, live_server):
    path, cookie = news
    page = open_page(path)
    page.context.add_cookies([cookie | {"url": live_server.url}])
    page.goto(live_server.url + path)
    boxes = page.locator("#tree .slice")
    expect(boxes.first).to_have_text(MARKUP)
    boxes.filter(has_text="incêndio").click(position={"x": 10, "y": 10})
    expect(page.locator("#tree-panel")).to_contain_text("guia-fogo.test")
    boxes.filter(has_text="fogo2.test").click()
    expect(page.get_by_role("heading", name="Sites like fogo2.test")).to_be_visible()
