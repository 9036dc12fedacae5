"""Loads the events that new ones are compared with."""

from collections import Counter
from typing import NamedTuple

from django.db.models import F, QuerySet, Window
from django.db.models.functions import RowNumber

from dedup.chains.cues import sought_cues
from dedup.chains.threading import ENOUGH_EVENTS, HORIZON_DAYS, LONERS, LONGEST_HORIZON_DAYS
from dedup.events.days import day_of
from dedup.events.profiles import Gist
from stories.analysis.rows import chunks
from stories.models import Cue, DuplicateGroup, EventTerms

_WOKEN_STORYLINES = 200
_EVENTS_OF_A_WOKEN_STORYLINE = 20
# A cue of more events than this is always in the news, and would cost more with every year.
_COMMON_CUE = 60


class StoredEvent(NamedTuple):
    gist: Gist
    pk: int
    storyline: int | None


def load(events: QuerySet[EventTerms]) -> list[StoredEvent]:
    rows = events.values_list("pk", "event__storyline", *Gist._fields)
    return [StoredEvent(Gist._make(row[2:]), row[0], row[1]) for row in rows]


def horizon_of(new: list[StoredEvent]) -> list[StoredEvent]:
    """The threaded events of the weeks around the new ones, and of storylines that they wake."""
    threaded = EventTerms.objects.filter(threaded=True).exclude(kind__in=LONERS)
    days = sorted(day_of(event.gist.hour) for event in new)
    middle = days[len(days) // 2] * 24
    start, end = middle - HORIZON_DAYS * 24, middle + (HORIZON_DAYS + 1) * 24
    found = load(threaded.filter(hour__range=(start, end)))
    reach = (LONGEST_HORIZON_DAYS - HORIZON_DAYS) * 24
    for further in (
        threaded.filter(hour__lt=start, hour__gte=start - reach).order_by("-hour", "key"),
        threaded.filter(hour__gt=end, hour__lte=end + reach).order_by("hour", "key"),
    ):
        found += load(further[: max(ENOUGH_EVENTS - len(found), 0)])
    if not threaded.exclude(hour__range=(start, end)).exists():
        return found
    return found + _woken(new, threaded, awake={event.storyline for event in found})


def _woken(
    new: list[StoredEvent], threaded: QuerySet[EventTerms], awake: set[int | None]
) -> list[StoredEvent]:
    cued = _cued(new)
    hits: Counter[int] = Counter()
    first_keys: dict[int, str] = {}
    for chunk in chunks(cued):
        places = DuplicateGroup.objects.filter(pk__in=chunk).values_list("pk", "storyline")
        asleep = {event: storyline for event, storyline in places if storyline not in awake}
        keys = EventTerms.objects.filter(pk__in=asleep, threaded=True).values_list("pk", "key")
        for event, key in keys:
            storyline = asleep[event]
            hits[storyline] += cued[event]
            first_keys[storyline] = min(key, first_keys.get(storyline, key))
    woken = sorted(hits, key=lambda pk: (-hits[pk], first_keys[pk]))[:_WOKEN_STORYLINES]
    place = Window(RowNumber(), partition_by=F("event__storyline"), order_by=["-articles", "key"])
    events = threaded.filter(event__storyline__in=woken).annotate(place=place)
    biggest = events.filter(place__lte=_EVENTS_OF_A_WOKEN_STORYLINE).values_list("pk", flat=True)
    return load(EventTerms.objects.filter(pk__in=list(biggest)))


def _cued(new: list[StoredEvent]) -> Counter[int]:
    """How many of the new events' cues each stored event has."""
    cues = {cue for event in new for cue in sought_cues(event.gist)}
    stored = Cue.objects.values_list("cue", "event")
    matches = [row for chunk in chunks(cues) for row in stored.filter(cue__in=chunk)]
    uses = Counter(cue for cue, _ in matches)
    return Counter(event for cue, event in matches if uses[cue] <= _COMMON_CUE)
