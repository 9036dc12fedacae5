from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from crawl.models import Source
from tests.pages.factories import NOW, article, chain, event

pytestmark = pytest.mark.django_db


def headlines(response):
    return [each.headline for each in response.context["events"]]


def test_ranks_by_breadth_and_recency(get):
    event("narrow")
    event("old", NOW - timedelta(days=4), outlets=6)
    event("broad", NOW - timedelta(hours=3), outlets=5)
    event("copied", NOW - timedelta(hours=3), outlets=5, text_count=1)
    assert headlines(get("/")) == ["broad", "copied", "narrow", "old"]


def test_one_storyline_does_not_take_the_whole_top(get):
    chain(event("first", outlets=6), event("second", outlets=5))
    event("other", outlets=4)
    response = get("/")
    assert headlines(response) == ["first", "other", "second"]
    assert response.context["trends"][0].articles_by_day[-2:] == [0, 11]


def test_pages_hold_each_event_once(get):
    names = [event(f"event {n}").headline for n in range(50)]
    assert sorted(headlines(get("/")) + headlines(get("/", page=2))) == sorted(names)


def test_category_and_day_in_the_configured_zone(get):
    event("just after midnight", datetime(2025, 7, 9, 23, 30, tzinfo=UTC), category="sport")
    event("goal", category="sport")
    event("vote", category="politics")
    assert headlines(get("/", category="politics")) == ["vote"]
    assert headlines(get("/", day="2025-07-09")) == []
    past = get("/", day="2025-07-10", category="sport")
    assert headlines(past) == ["just after midnight"]
    assert (past.context["earlier"], past.context["later"]) == (None, date(2025, 7, 20))


@pytest.mark.parametrize("wrong", [timezone.now() + timedelta(days=9), NOW + timedelta(days=200)])
def test_a_wrong_date_does_not_move_the_opening_day(get, wrong):
    for n in range(30):
        event(at=NOW - timedelta(hours=n))
    event("wrong", wrong)
    assert "wrong" not in headlines(get("/"))
    assert get("/api/v1/timeline").json()["total"]["events"] == 30


def test_news_from_the_future_alone_is_shown(get):
    event("early", timezone.now() + timedelta(days=9))
    assert headlines(get("/")) == ["early"]


@pytest.mark.parametrize("path", ["/", "/timeline/"])
def test_empty_and_unanalysed(get, path):
    assert "import_articles" in get(path).text
    article()
    assert "Waiting for the analysis: 1 article." in get(path).text


def test_sample_banner(get):
    event()
    assert "are invented" not in get("/").text
    Source.objects.update(is_sample=True)
    assert "are invented" in get("/").text


def test_portuguese_is_the_default(client):
    event(outlets=2)
    page = client.get("/").text
    assert "Domingo, 20 de julho de 2025" in page
    assert "2 fontes" in page


def test_one_category_does_not_take_the_whole_top(get):
    for _ in range(4):
        event("match", outlets=6, category="sport")
    event("vote", outlets=5, category="politics")
    assert headlines(get("/")).index("vote") == 2


def test_the_lead_shows_other_outlets_different_headlines(get):
    titles = [("Fecha", "A"), ("Fechou", "A"), ("Fecha", "B"), ("Encerra", "C")]
    event("Fecha", articles=[article(title, source=source) for title, source in titles])
    assert [each.title for each in get("/").context["other_headlines"]] == ["Encerra"]
