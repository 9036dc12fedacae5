"""How matching articles spread over time, outlets and storylines."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from django.db.models.functions import Coalesce

from crawl.models import Source
from stories.models import DuplicateGroup, Storyline
from stories.reading import bulk
from stories.reading.matches import Matches
from stories.reading.volume import Scale

_MOST_OUTLETS = 12
_MOST_STORYLINES = 8


def by_outlet(matches: Matches) -> list[tuple[Source, int]]:
    counts = np.bincount(matches.outlets)
    busiest = np.argsort(-counts, kind="stable")[:_MOST_OUTLETS].tolist()
    found = Source.objects.in_bulk(busiest)
    return [(found[pk], int(counts[pk])) for pk in busiest if counts[pk] and pk in found]


@dataclass
class Lane:
    storyline: Storyline
    articles: int
    volume: list[int]


def by_storyline(matches: Matches, scale: Scale) -> list[Lane]:
    """The storylines of several events that have most of the matches."""
    events = DuplicateGroup.objects.filter(pk__in=bulk.as_one_parameter(matches.distinct_events))
    storylines = bulk.looked_up(
        matches.events, *bulk.columns(events, "pk", Coalesce("storyline", 0))
    )
    ids, counts = np.unique(storylines, return_counts=True)
    times = {
        storyline: matches.timestamps[storylines == storyline.pk]
        for storyline in islice(
            _threaded(ids[np.argsort(-counts, kind="stable")]), _MOST_STORYLINES
        )
    }
    return [Lane(storyline, len(own), scale.counts(own)) for storyline, own in times.items()]


def _threaded(ids: bulk.Integers) -> Iterator[Storyline]:
    """In order, and read in growing batches, since the first few are nearly always enough."""
    threaded = Storyline.objects.filter(event_count__gt=1).only("name", "headline")
    for batch in np.split(ids, [30, 900]):
        found = {one.pk: one for one in threaded.filter(pk__in=bulk.as_one_parameter(batch))}
        yield from (found[pk] for pk in batch.tolist() if pk in found)
