"""The articles that pass a search and its filters, as arrays that are quick to count."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cached_property

import numpy as np
from django.utils import timezone

from stories.models import Membership
from stories.reading import bulk
from stories.reading.bulk import Integers
from stories.reading.periods import FORTNIGHT, Period
from stories.search.matching import matching_records
from stories.search.query import Query
from stories.search.storage import Records

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Reading a run of rows costs this many times less than looking each one up.
_SCAN_ADVANTAGE = 3


@dataclass(frozen=True)
class Criteria:
    query: Query | None = None
    outlet: int | None = None
    language: str = ""
    # The event's category, and the days on which the article may be dated.
    category: str = ""
    first: date | None = None
    last: date | None = None


@dataclass(frozen=True)
class Matches:
    """An entry in each array for each article, the oldest first."""

    articles: Integers
    timestamps: Integers
    outlets: Integers
    events: Integers

    def __len__(self) -> int:
        return len(self.articles)

    @cached_property
    def distinct_events(self) -> Integers:
        ordered = np.sort(self.events)
        return ordered[np.diff(ordered, prepend=-1) > 0]

    def period(self, first: date | None, last: date | None) -> Period:
        """The days asked for, or else those of the matches, and then a fortnight at least."""
        oldest, newest = (
            timezone.localdate(_EPOCH + timedelta(seconds=int(at)))
            for at in self.timestamps[[0, -1]]
        )
        fortnight = Period.of_day(last or newest).shifted(1 - FORTNIGHT.days).first
        return Period.between(first or min(oldest, fortnight), last or newest)


def find(criteria: Criteria) -> Matches:
    """Leaves out articles that are in no event yet. Raises `QueryError` for a refused search."""
    found = _filtered(matching_records(criteria.query), criteria)
    return _in_order(found, _events_of(found["article"], criteria.category))


def _in_order(found: Records, events: Integers) -> Matches:
    kept = np.flatnonzero(events >= 0)
    order = kept[np.lexsort((found["article"][kept], found["published"][kept]))]
    ordered = found.take(order)
    return Matches(ordered["article"], ordered["published"], ordered["outlet"], events[order])


def _filtered(found: Records, criteria: Criteria) -> Records:
    if criteria.outlet is not None:
        found = found[found["outlet"] == criteria.outlet]
    if criteria.language:
        found = found[found["language"] == criteria.language.encode()]
    if criteria.first:
        found = found[found["published"] >= Period.of_day(criteria.first).start.timestamp()]
    if criteria.last:
        found = found[found["published"] < Period.of_day(criteria.last).end.timestamp()]
    return found


def _events_of(articles: Integers, category: str) -> Integers:
    """The event of each article, or -1 where it has none in the category."""
    if not articles.size:
        return articles
    lowest, highest = int(articles.min()), int(articles.max())
    members = Membership.objects.all()
    if highest - lowest < _SCAN_ADVANTAGE * len(articles):
        members = members.filter(article__gte=lowest, article__lte=highest)
    else:
        members = members.filter(article__in=bulk.as_one_parameter(articles))
    if category:
        members = members.filter(group__category=category)
    return bulk.looked_up(articles, *bulk.columns(members, "article", "group"))
