"""Keeps the links that editors made, and keeps out those that they cut."""

from collections.abc import Collection
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Q

from stories.analysis import placing
from stories.models import Action, ChainLink, Correction, DuplicateGroup, Party

ACTIONS = (Action.LINK, Action.CUT)
_SHARED_TERMS = 5


class Decided(NamedTuple):
    correction: int
    linked: bool
    # Events.
    earlier: int
    later: int


class _End(NamedTuple):
    correction: int
    action: str
    event: int
    started: datetime


def lay_over(storylines: Collection[int]) -> None:
    if not Correction.objects.filter(action__in=ACTIONS).exists():
        return
    newest = {frozenset((one.earlier, one.later)): one for one in decided_in(storylines)}
    ends = {event for pair in newest for event in pair}
    links = ChainLink.objects.filter(Q(by_editor=True) | Q(later__in=ends))
    for link in links.filter(later__storyline__in=storylines):
        decided = newest.pop(frozenset((link.earlier_id, link.later_id)), None)
        if link.by_editor and not (decided and decided.linked):
            placing.drop(ChainLink.objects.filter(pk=link.pk))
        elif decided and not decided.linked:
            link.delete()
    for one in newest.values():
        # Only events with a gist are summed up, and a rebuild may have yet to reach these.
        events = DuplicateGroup.objects.exclude(gist=None).in_bulk([one.earlier, one.later])
        if one.linked and len(events) == 2:
            _link(events[one.earlier], events[one.later])


def decided_in(storylines: Collection[int | None]) -> list[Decided]:
    """The oldest first."""
    event = "article__membership__group"
    parties = Party.objects.standing().filter(
        correction__action__in=ACTIONS, **{f"{event}__storyline__in": storylines}
    )
    ends = parties.order_by("correction", f"{event}__started", "side").values_list(
        "correction", "correction__action", event, f"{event}__started"
    )
    pairs = (list(own) for _, own in groupby(map(_End._make, ends), attrgetter("correction")))
    return [
        Decided(earlier.correction, earlier.action == Action.LINK, earlier.event, later.event)
        for earlier, later in (pair for pair in pairs if len(pair) == 2)
        if earlier.event != later.event
    ]


def _link(earlier: DuplicateGroup, later: DuplicateGroup) -> None:
    if earlier.storyline_id != later.storyline_id:
        return
    before, after = (
        [text for kind in event.keywords.values() for text, _ in kind] for event in (earlier, later)
    )
    shared = [text for text in after if text in before][:_SHARED_TERMS]
    ChainLink.objects.create(
        earlier=earlier, later=later, score=1, shared_terms=shared, by_editor=True
    )
