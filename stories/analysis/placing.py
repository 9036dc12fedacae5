"""Writes which storyline each event is in."""

from collections.abc import Iterable, Sequence

from django.db.models import F, Q, QuerySet

from stories.analysis import rows
from stories.analysis.addresses import retire
from stories.analysis.rows import chunks
from stories.models import ChainLink, DuplicateGroup, EventTerms, Storyline

_COVERAGE = ("headline", "started", "ended", "article_count", "category", "keywords")


def provisional(groups: Sequence[Sequence[int]]) -> list[Storyline]:
    """A storyline for each group, described as its first event, which is final for a lone one."""
    firsts = {
        row.pop("pk"): row
        for chunk in chunks(events[0] for events in groups)
        for row in DuplicateGroup.objects.filter(pk__in=chunk).values("pk", *_COVERAGE)
    }
    return [Storyline(event_count=len(own), stale=len(own) > 1, **firsts[own[0]]) for own in groups]


def move(places: Iterable[tuple[int, int | None, int]]) -> None:
    """Takes events, each with the storyline that it is in and the one that it belongs in."""
    moves = [(event, old, new) for event, old, new in places if old != new]
    unmarked = {"chapter": 0, "is_turning_point": False}
    rows.update(DuplicateGroup, [{"id": pk, "storyline": new, **unmarked} for pk, _, new in moves])
    for chunk in chunks(event for event, old, _ in moves if old):
        EventTerms.objects.filter(pk__in=chunk).update(linked=False)
        drop(links_of(chunk).exclude(earlier__storyline=F("later__storyline")))


def outdate(storylines: Iterable[int], successors: dict[int, int]) -> None:
    """Has them summed up again. One that is left without events gives way to its successor."""
    for chunk in chunks(storylines):
        Storyline.objects.filter(pk__in=chunk).update(stale=True)
        empty = Storyline.objects.filter(pk__in=chunk, events=None).values_list("pk", flat=True)
        retire(Storyline, {storyline: successors[storyline] for storyline in empty})


def links_of(events: Sequence[int]) -> QuerySet[ChainLink]:
    return ChainLink.objects.filter(Q(earlier__in=events) | Q(later__in=events))


def drop(links: QuerySet[ChainLink]) -> None:
    """Their ends look for links again."""
    for end in ("earlier", "later"):
        EventTerms.objects.filter(pk__in=links.values(end)).update(linked=False)
    links.delete()
