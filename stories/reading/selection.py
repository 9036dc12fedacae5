"""Turns the timeline's filters into the events that pass them."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Max, Min, QuerySet
from django.utils import timezone

from stories.models import DuplicateGroup
from stories.reading import results
from stories.reading.events import in_category
from stories.reading.periods import Period, newest_period
from stories.search.query import parse


@dataclass(frozen=True)
class Selection:
    period: Period
    events: QuerySet[DuplicateGroup]


def select(
    first: date | None = None,
    last: date | None = None,
    category: str = "",
    q: str = "",
    storyline: int | None = None,
) -> Selection:
    """Raises `QueryError` for a search that is refused."""
    events = in_category(category)
    if q.strip():
        events = events.filter(pk__in=results.matching(parse(q)).values("group"))
    if storyline is not None:
        events = events.filter(storyline__pk=storyline)
        span = events.aggregate(first=Min("started"), last=Max("started"))
        if span["first"] and not (first or last):
            first, last = timezone.localdate(span["first"]), timezone.localdate(span["last"])
    if first is None:
        period = newest_period(events, until=last)
    else:
        period = Period.between(first, last or max(first, newest_period(events).last))
    return Selection(period, period.select(events))
