"""Puts each new or changed event in a storyline."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from django.db import transaction
from django.db.models import Count, Exists, Max, Min, OuterRef

from dedup.arrays import codes
from dedup.chains.threading import HORIZON_DAYS, LONERS, UNTHREADED, thread
from dedup.corrections.rules import Level
from dedup.events.days import heirs
from dedup.learning.network import shipped
from stories.analysis import placing
from stories.analysis.corrections import choices, threading
from stories.analysis.horizon import StoredEvent, horizon_of, load
from stories.analysis.rows import chunks
from stories.models import DuplicateGroup, EventTerms, Storyline

_EVENTS_AT_ONCE = 200
_HOURS_AT_ONCE = 7 * 24
# With no more events than this in all, waiting would save next to nothing.
_CHEAP_HORIZON = 1000


@dataclass(eq=False)
class _Thread:
    """Events found to belong together."""

    new: list[StoredEvent] = field(default_factory=list)
    # The articles that each stored storyline brings.
    storylines: Counter[int] = field(default_factory=Counter)
    # The storyline that they all go into. 0 until one is chosen.
    storyline: int = 0

    @property
    def events(self) -> list[int]:
        return [event.pk for event in self.new]


def thread_if_worthwhile() -> None:
    """Loading a horizon costs as much for a few events as for many, so quiet days go together."""
    waiting = EventTerms.objects.filter(threaded=False).aggregate(
        count=Count("pk"), hours=Max("hour") - Min("hour")
    )
    are_enough = waiting["count"] >= _EVENTS_AT_ONCE or (waiting["hours"] or 0) >= _HOURS_AT_ONCE
    if are_enough or not EventTerms.objects.all()[_CHEAP_HORIZON:].exists():
        thread_new_events()


def thread_new_events() -> None:
    while waiting := sorted(load(EventTerms.objects.filter(threaded=False)), key=_time):
        # A corrected date changes events that lie too far apart to share a horizon.
        end = waiting[0].gist.hour + HORIZON_DAYS * 24
        _thread_together([event for event in waiting if event.gist.hour <= end])


def _thread_together(new: list[StoredEvent]) -> None:
    threads = _threads([event for event in new if event.gist.kind not in LONERS])
    threads += [_Thread([event]) for event in new if event.gist.kind in LONERS]
    corrected = threading.corrected([(one.events, one.storylines) for one in threads])
    threads = _untouched(threads, [event for group in corrected for event in group])
    _choose_storylines(threads)
    founded = [one for one in threads if not one.storyline]
    storylines = placing.provisional([one.events for one in founded])
    with transaction.atomic():
        for one, storyline in zip(founded, Storyline.objects.bulk_create(storylines), strict=True):
            one.storyline = storyline.pk
        _write(threads, fresh={storyline.pk for storyline in storylines})
        _mark_threaded(event for one in threads for event in one.events)
        if corrected:
            threading.store(corrected)
            _mark_threaded(event for group in corrected for event in group)
        choices.lay_over(Level.STORYLINE, [one.storyline for one in threads])


def _untouched(threads: list[_Thread], corrected: list[int]) -> list[_Thread]:
    events = set(corrected)
    storylines = threading.storylines_of(events.difference(*(one.events for one in threads)))
    return [
        one
        for one in threads
        if events.isdisjoint(one.events) and storylines.isdisjoint(one.storylines)
    ]


def _mark_threaded(events: Iterable[int]) -> None:
    for chunk in chunks(events):
        EventTerms.objects.filter(pk__in=chunk).update(threaded=True)


def _time(event: StoredEvent) -> tuple[float, str]:
    return event.gist.hour, event.gist.key


def _threads(new: list[StoredEvent]) -> list[_Thread]:
    """Those that differ from what is stored."""
    if not new:
        return []
    old = sorted(horizon_of(new), key=_time)
    stored = np.r_[codes(event.storyline for event in old), [UNTHREADED] * len(new)]
    labels = thread([event.gist for event in (*old, *new)], stored, shipped("storyline-merges"))
    threads: defaultdict[int, _Thread] = defaultdict(_Thread)
    for event, label in zip(new, labels[len(old) :].tolist(), strict=True):
        threads[label].new.append(event)
    for event, label in zip(old, labels[: len(old)].tolist(), strict=True):
        threads[label].storylines[event.storyline or 0] += event.gist.articles
    return [one for one in threads.values() if one.new or len(one.storylines) > 1]


def _choose_storylines(threads: list[_Thread]) -> None:
    """The largest that a thread has, or else one that only its new events were in."""
    merging = {pk for one in threads if len(one.storylines) > 1 for pk in one.storylines}
    # The horizon shows only a storyline's latest weeks, and its stored count lacks this run.
    sizes = Storyline.objects.values_list("pk", "article_count")
    stored = {pk: size for chunk in chunks(merging) for pk, size in sizes.filter(pk__in=chunk)}
    claims = []
    for one in threads:
        if one.storylines:
            own = {pk: max(seen, stored.get(pk, 0)) for pk, seen in one.storylines.items()}
            one.storyline = max(own, key=own.__getitem__)
        else:
            claims += [(one, event.storyline) for event in one.new if event.storyline]
    held: set[int] = set()
    threaded = DuplicateGroup.objects.filter(storyline=OuterRef("pk"), gist__threaded=True)
    for chunk in chunks({storyline for _, storyline in claims}):
        held.update(
            Storyline.objects.filter(Exists(threaded), pk__in=chunk).values_list("pk", flat=True)
        )
    for one, storyline in heirs(claim for claim in claims if claim[1] not in held).items():
        one.storyline = storyline


def _write(threads: list[_Thread], fresh: set[int]) -> None:
    # Where the events of each storyline have gone, in case it is left with none.
    left: dict[int, int] = {}
    for one in threads:
        left |= {event.storyline: one.storyline for event in one.new if event.storyline}
        if absorbed := one.storylines.keys() - {one.storyline}:
            left |= dict.fromkeys(absorbed, one.storyline)
            # In a rebuild, an event without terms has yet to be reached, and stays behind.
            events = DuplicateGroup.objects.filter(storyline__in=absorbed, gist__threaded=True)
            EventTerms.objects.filter(event__in=events).update(linked=False)
            events.update(storyline=one.storyline)
    placing.move((event.pk, event.storyline, one.storyline) for one in threads for event in one.new)
    placing.outdate({*left, *(one.storyline for one in threads)} - fresh, left)
