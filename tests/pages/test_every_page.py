"""What must hold on all pages alike."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.views.defaults import server_error

from stories.models import Membership
from stories.search import index
from tests.pages.factories import NOW, article, chain, event, saga

MARKUP = "<img src=x>\"' ponte"


def paths(first, second):
    return [
        "/",
        "/?day=2025-07-20",
        "/timeline/",
        "/timeline/?q=ponte",
        "/search/?q=ponte",
        first.get_absolute_url(),
        second.get_absolute_url(),
        first.storyline.get_absolute_url(),
        f"/timeline/events/{first.pk}/",
        f"/timeline/links/{first.pk}/{second.pk}/",
    ]


def test_text_stays_text_and_links_are_web_links(get):
    keywords = {"people": [[MARKUP, 1]]}
    fields = {"source": MARKUP, "url": "javascript:void(0)", "lang": MARKUP}
    first, second = (
        event(
            MARKUP,
            articles=[article(MARKUP, MARKUP * 2, **fields) for _ in "ab"],
            keywords=keywords,
        )
        for _ in "ab"
    )
    Membership.objects.filter(group=first).exclude(article=first.lead).update(copy_of=first.lead)
    chain(first, second, terms=[MARKUP], keywords=keywords)
    index.update()
    for path in [*paths(first, second), f"/search/?q={MARKUP}", f"/timeline/?q={MARKUP}"]:
        page = get(path).text
        assert "&lt;img" in page, path
        assert "<img" not in page, path
        assert "javascript:" not in page, path


def test_query_counts_do_not_grow_with_rows(get):
    def counts(size):
        events = [event("ponte", NOW + timedelta(minutes=n), outlets=size) for n in range(size)]
        chain(*events)
        for _ in range(size // 2):
            saga("ponte", 2)
        index.update()
        found = []
        for path in [*paths(*events[:2]), "/api/v1/timeline"]:
            with CaptureQueriesContext(connection) as queries:
                get(path)
            found.append(len(queries))
        return found

    assert counts(3) == counts(10)


@pytest.mark.parametrize(
    "value", ["0001-01-01", "9999-12-31", "2025-02-30", "\x00", "9" * 30, "-1", "(" * 999, "%s"]
)
def test_no_parameter_causes_an_error_page(get, client, value):
    saga("ponte", 2)
    index.update()
    for name in ("day", "from", "to", "category", "q", "storyline", "page", "order"):
        for path in ("/", "/timeline/", "/search/"):
            get(path, **{name: value})
        assert client.get("/api/v1/timeline", {name: value}).status_code in (200, 422)


def test_only_chart_pages_allow_inline_styles_and_none_inline_scripts(get):
    event()
    for path, has_chart in [("/", False), ("/api/v1/", False), ("/timeline/", True)]:
        policy = get(path)["Content-Security-Policy"]
        assert "script-src 'self';" in policy
        assert ("unsafe-inline" in policy) == has_chart


def test_the_error_page_needs_no_database(rf):
    assert "Algo correu mal" in server_error(rf.get("/")).text
