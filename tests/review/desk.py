"""Invented news with items about it, and ways to work the queue."""

from crawl.models import Article
from stories.desk.review import queries
from stories.models import Membership, ReviewItem
from tests.analysis.news import analyse, reports

PARTIAL = {"HX-Request": "true"}


def load_news():
    """Four events, and a later one that follows from the fire."""
    analyse(
        [
            *reports("f1 f2 f3", "fire"),
            *reports("b1 b2", "bank"),
            *reports("o1 o2", "opera"),
            *reports("v1 v2", "virus"),
            *reports("g1 g2", "fire", day=3),
        ]
    )


def article(id):
    return Article.objects.get(external_id=id)


def event(id):
    return Membership.objects.get(article__external_id=id).group


def ask(question, first, second, priority=1):
    later = article(second)
    return ReviewItem.objects.create(
        question=question,
        first=article(first),
        second=later,
        day=int(later.terms.hour // 24),
        published=later.published,
        doubt=0.4,
        priority=priority,
    )


def open_items():
    return list(queries.open_items())


def shown(response):
    card = response.context["card"]
    return card.item if card else None


def take(client, query=""):
    return client.post(f"/desk/review/take/{query}", headers=PARTIAL)


def answer(client, page, given, **fields):
    """Answers the item on a page, as its form would."""
    fields |= {"item": shown(page).pk, "seen": page.context["seen"], "answer": given}
    return client.post("/desk/review/answer/", fields, headers=PARTIAL)


def undo(client, page):
    last = page.context["last"]
    return client.post(f"/desk/review/undo/{last.pk}/", headers=PARTIAL)
