"""Loads storylines' events for linking and summing up."""

from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from django.db.models import QuerySet

from dedup.chains.digest import Headline, Material
from dedup.chains.links import Event, Link
from dedup.events.profiles import Gist
from stories.analysis.rows import Row
from stories.models import ChainLink, DuplicateGroup, EventTerms


class Stored(NamedTuple):
    storyline: int
    pk: int
    lead: int
    headline: str
    started: datetime
    ended: datetime
    category: str
    chapter: int
    is_turning_point: bool


def load(chosen: QuerySet[DuplicateGroup]) -> tuple[list[list[Stored]], Material]:
    """Storyline by storyline, each in order of time."""
    found = (
        EventTerms.objects.filter(event__in=chosen)
        .order_by("event__storyline", "hour", "key")
        .values_list(
            *("linked", "event__lead__terms__lang", "keywords"),
            *(f"event__{name}" for name in Stored._fields),
            *Gist._fields,
        )
    )
    split = len(Stored._fields)
    stored, events, headlines, unlinked = [], [], [], []
    for place, (linked, lang, keywords, *fields) in enumerate(found):
        stored.append(Stored._make(fields[:split]))
        events.append(Event(Gist._make(fields[split:]), keywords))
        headlines.append(Headline(stored[-1].headline, lang))
        if not linked:
            unlinked.append(place)
    places = {event.pk: place for place, event in enumerate(stored)}
    ends = ChainLink.objects.filter(later__in=chosen).values_list("earlier", "later")
    links = sorted((places[earlier], places[later]) for earlier, later in ends if earlier in places)
    storylines = [list(own) for _, own in groupby(stored, key=lambda event: event.storyline)]
    sizes = [len(own) for own in storylines]
    return storylines, Material(events, sizes, headlines, unlinked, links)


def link_rows(links: list[Link], events: list[Stored]) -> list[Row]:
    return [
        link._asdict() | {"earlier": events[link.earlier].pk, "later": events[link.later].pk}
        for link in links
    ]
