"""Turns the timeline's filters into the events that pass them."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.db.models import Max, Min, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from stories.models import DuplicateGroup
from stories.reading import bulk, matches
from stories.reading.bulk import Integers
from stories.reading.events import in_category
from stories.reading.periods import Period, newest_period
from stories.search.query import parse

# Beyond this, reading all of a period's events is quicker than looking up those that match.
_MANY = 10_000


class Sizes(NamedTuple):
    """An entry in each array for each event, the biggest first."""

    events: Integers
    # 0 for an event that has none yet.
    storylines: Integers
    articles: Integers


@dataclass(frozen=True)
class Selection:
    period: Period
    events: QuerySet[DuplicateGroup]
    # The only ones of those that pass, where they are too many to name in a query.
    only: Integers | None = None

    @cached_property
    def sizes(self) -> Sizes:
        """Read once, since a month has tens of thousands of events."""
        found = Sizes(*bulk.columns(self.events, "pk", Coalesce("storyline", 0), "article_count"))
        order = np.lexsort((found.events, -found.articles))
        if self.only is not None:
            order = order[np.isin(found.events[order], self.only)]
        return Sizes(*(column[order] for column in found))


def select(
    first: date | None = None,
    last: date | None = None,
    category: str = "",
    q: str = "",
    storyline: int | None = None,
    outlet: int | None = None,
    language: str = "",
) -> Selection:
    """One article of an event must meet the search, outlet and language together.

    Raises `QueryError` for a search that is refused.
    """
    events = in_category(category)
    if q.strip() or outlet or language:
        query = parse(q) if q.strip() else None
        # No article is older than its event, so those before the period can't matter.
        since = first and min(first, last or first)
        found = matches.find(matches.Criteria(query, outlet, language, first=since))
        if first and last and len(found.distinct_events) > _MANY and storyline is None:
            period = Period.between(first, last)
            return Selection(period, period.select(events), found.distinct_events)
        events = events.filter(pk__in=bulk.as_one_parameter(found.distinct_events))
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
