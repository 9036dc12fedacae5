"""Finds the other event or storyline of a move, a merge or a link."""

from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlsplit

from django.db.models import F, Min, QuerySet
from django.db.models.functions import Abs
from django.urls import Resolver404, resolve

from stories.models import DuplicateGroup, Storyline
from stories.reading import events, redirects, results
from stories.search.query import as_search, parse

_MOST = 30
_TERMS_A_KIND = 2


def suggested_search(shown: DuplicateGroup | Storyline) -> str:
    terms = [text for kind in shown.keywords.values() for text, _ in kind[:_TERMS_A_KIND]]
    firsts, rest = terms[:1], " OR ".join(map(as_search, terms[1:]))
    return " ".join([*map(as_search, firsts), f"({rest})" if rest else ""]).strip()


def other_events(event: DuplicateGroup, text: str) -> list[DuplicateGroup]:
    """The nearest in time first."""
    if pasted := _pasted(text):
        return list(events.with_leads().filter(pk__in=pasted).exclude(pk=event.pk))
    distance = Abs(F("article__terms__hour") - event.started.timestamp() / 3600)
    found = results.matching(parse(text)).exclude(group=event).values_list("group")
    nearest = found.annotate(distance=Min(distance)).order_by("distance", "group")
    return events.in_order(events.with_leads(), [pk for pk, _ in nearest[:_MOST]])


def other_storylines(storyline: Storyline, text: str) -> QuerySet[Storyline]:
    """The biggest first."""
    found = _pasted(text) or results.matching(parse(text)).values("group")
    others = Storyline.objects.exclude(pk=storyline.pk).filter(
        pk__in=DuplicateGroup.objects.filter(pk__in=found).values("storyline")
    )
    return others.order_by("-article_count", "pk")[:_MOST]


def _pasted(text: str) -> Iterable[int]:
    """The events at an address of this site."""
    with suppress(Resolver404, ValueError):
        page = resolve(urlsplit(text).path)
        if page.view_name == "event":
            return [redirects.event(page.kwargs["pk"]) or page.kwargs["pk"]]
        if page.view_name == "storyline":
            pk = redirects.storyline(page.kwargs["pk"]) or page.kwargs["pk"]
            return list(DuplicateGroup.objects.filter(storyline=pk).values_list("pk", flat=True))
    return []
