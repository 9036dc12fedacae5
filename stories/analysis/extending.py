"""Links a few new events into a long storyline, without reading all the years before them.

Its name, keywords, chapters and summary stand until it has changed by a fiftieth.
"""

from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import F

from dedup.chains.digest import new_links
from dedup.chains.threading import HORIZON_DAYS
from stories.analysis import material, rows
from stories.analysis.corrections import links as decided_links
from stories.analysis.corrections.threading import recount
from stories.analysis.material import Stored
from stories.analysis.rows import Row
from stories.models import ChainLink, DuplicateGroup, EventTerms, Storyline

_LONG_STORYLINE = 1000
_SLACK_SHARE = 0.02
_REACH = timedelta(days=HORIZON_DAYS)


def slack_of(events: int) -> int:
    return int(events * _SLACK_SHARE) if events >= _LONG_STORYLINE else 0


def extend(storyline: Storyline) -> None:
    """Leaves it stale where it has to be summed up whole."""
    unlinked = storyline.events.filter(gist__linked=False).order_by("started")
    new = dict(unlinked.values_list("pk", "started")[: storyline.slack + 1])
    quoted = DuplicateGroup.objects.filter(lead__in=dict(storyline.summary)).exclude(pk__in=new)
    unchanged = list(quoted.values_list("storyline", flat=True)).count(storyline.pk)
    if not 0 < len(new) <= storyline.slack or unchanged < len(storyline.summary):
        return
    span = min(new.values()) - _REACH, max(new.values()) + _REACH
    [events], found = material.load(storyline.events.filter(started__range=span))
    links = material.link_rows(new_links(found), events)
    with transaction.atomic():
        rows.insert(ChainLink, links)
        rows.update(DuplicateGroup, list(_chapters(events, set(new), storyline)))
        EventTerms.objects.filter(pk__in=new).update(linked=True)
        recount([storyline.pk])
        Storyline.objects.filter(pk=storyline.pk).update(stale=False, slack=F("slack") - len(new))
        decided_links.lay_over([storyline.pk])


def _chapters(events: list[Stored], new: set[int], storyline: Storyline) -> Iterator[Row]:
    """An event that has none goes on with the chapter of the one before it."""
    chapter = max(len(storyline.chapters) - 1, 0)
    for event in events:
        if event.pk not in new:
            chapter = event.chapter
        elif not 0 < event.chapter < len(storyline.chapters):
            yield {"id": event.pk, "chapter": chapter}
