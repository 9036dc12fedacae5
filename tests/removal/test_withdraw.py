import random

import pytest

from crawl.models import Article
from stories.desk.removal.services import withdraw
from stories.models import DuplicateGroup, Storyline
from tests.analysis import news, results

pytestmark = pytest.mark.django_db


def ids(*external):
    return list(Article.objects.filter(external_id__in=external).values_list("pk", flat=True))


def test_an_event_keeps_its_address_when_its_lead_is_withdrawn():
    news.analyse(news.reports("a b c") + news.reports("d", day=3))
    event = DuplicateGroup.objects.get(article_count=3)
    withdraw([event.lead_id])
    event.refresh_from_db()
    assert (event.article_count, event.storyline.article_count) == (2, 3)
    news.analyse()
    results.assert_sound()


def test_emptied_events_and_storylines_go_and_the_articles_may_come_again():
    rows = news.reports("a b") + news.reports("c", "bank")
    news.analyse(rows)
    withdraw(ids("a", "b"))
    assert DuplicateGroup.objects.count() == Storyline.objects.count() == 1
    news.analyse(rows)
    assert results.events() == {"a b", "c"}


def test_withdrawing_any_articles_leaves_a_sound_result():
    news.analyse(news.sample_rows()[:70])
    articles = list(Article.objects.order_by("identity").values_list("pk", flat=True))
    random.Random(1).shuffle(articles)
    for start in range(0, 70, 24):
        withdraw(articles[start : start + 24])
        news.analyse()
        results.assert_sound()
    assert not Storyline.objects.exists()
