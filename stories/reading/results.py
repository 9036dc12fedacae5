"""Search results, folded by event."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Count, Max, QuerySet
from django.db.models.expressions import RawSQL

from crawl.models import Article
from stories.models import DuplicateGroup, Membership
from stories.reading import events
from stories.search.matching import matching_articles
from stories.search.query import Query

ORDERS = {"coverage": ("-matches", "-newest", "group"), "newest": ("-newest", "group")}


class Totals(NamedTuple):
    articles: int
    events: int


@dataclass
class Result:
    event: DuplicateGroup
    matches: int
    # The event's lead if it matches, else the earliest article that does.
    best: Article


def matching(query: Query) -> QuerySet[Membership]:
    return Membership.objects.filter(article__in=_as_one_parameter(matching_articles(query)))


def _as_one_parameter(ids: list[int]) -> RawSQL:
    """A common word is in more articles than a statement may have parameters."""
    if connection.vendor == "postgresql":
        return RawSQL("SELECT unnest(%s::bigint[])", [ids])
    return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(ids)])


def totals(matches: QuerySet[Membership]) -> Totals:
    return Totals(**matches.aggregate(articles=Count("*"), events=Count("group", distinct=True)))


def folded(matches: QuerySet[Membership], order: str, part: slice) -> list[Result]:
    ranked: QuerySet[Membership, Any] = (
        matches.values_list("group")
        .annotate(matches=Count("*"), newest=Max("article__published"))
        .order_by(*ORDERS[order])
    )
    ids = [row[0] for row in ranked[part]]
    found = defaultdict(list)
    theirs = matches.filter(group__in=ids).order_by("article__published", "pk")
    for group, article in theirs.values_list("group", "article"):
        found[group].append(article)
    best = {
        event: event.lead_id if event.lead_id in found[event.pk] else found[event.pk][0]
        for event in events.in_order(events.with_leads(), ids)
        if found[event.pk]
    }
    articles = Article.objects.select_related("source").in_bulk(best.values())
    return [Result(event, len(found[event.pk]), articles[pk]) for event, pk in best.items()]
