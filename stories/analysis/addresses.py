"""Keeps the ids of events and storylines, which are in the addresses that readers have saved.

Each day keeps ids as well as it can, but only after the last is it known which part of a split
is the larger. So the articles' former places are stored first, and ids handed back at the end.
"""

from collections import Counter
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import ForeignObjectRel, Q, Sum

from dedup.events.days import heirs
from stories.analysis import rows, terms
from stories.analysis.rows import chunks
from stories.models import (
    ArticleTerms,
    DuplicateGroup,
    EventRedirect,
    FormerPlace,
    Storyline,
    StorylineRedirect,
)

Addressed = type[DuplicateGroup] | type[Storyline]


class _Address(NamedTuple):
    redirect: Any
    # The field of `FormerPlace` that has such an id, and the field of an event that has it now.
    former: str
    current: str


_ADDRESSES: dict[Addressed, _Address] = {
    DuplicateGroup: _Address(EventRedirect, "event", "id"),
    Storyline: _Address(StorylineRedirect, "storyline", "storyline"),
}


def retire(model: Addressed, successors: dict[int, int]) -> None:
    """Deletes rows that nothing belongs to any more, and sends their addresses on."""
    redirect = _ADDRESSES[model].redirect
    for chunk in chunks(successors):
        inherited = redirect.objects.filter(target__in=chunk).values_list("pk", "target")
        targets = {pk: successors[old] for pk, old in inherited}
        _redirect(model, targets | {old: successors[old] for old in chunk})
        model.objects.filter(pk__in=chunk).delete()


def reclaim(model: Addressed, ids: dict[int, int]) -> None:
    """Gives new rows the ids that they once had, where those now only redirect."""
    free = _ADDRESSES[model].redirect.objects.in_bulk(ids.values())
    _renumber(model, {new: old for new, old in ids.items() if old in free})


def remember_places(days: list[int]) -> None:
    """After a stop, what is already remembered stands."""
    for some in chunks(days, 100):
        articles = ArticleTerms.objects.filter(
            Q(*map(terms.on, some), _connector=Q.OR), article__former_place=None
        ).values_list("pk", "article__membership__group", "article__membership__group__storyline")
        places = [
            {"article": article, "event": event, "storyline": storyline}
            for article, event, storyline in articles
        ]
        with transaction.atomic():
            rows.insert(FormerPlace, places)


def hand_back_ids() -> None:
    if not FormerPlace.objects.exists():
        return
    overlaps = {model: _overlaps(model) for model in _ADDRESSES}
    with transaction.atomic():
        for model, own in overlaps.items():
            ids = {current: former for current, former in heirs(own).items() if current != former}
            _redirect(model, _without_heirs(model, own, ids | _renumber(model, ids)))
        FormerPlace.objects.all().delete()


def _overlaps(model: Addressed) -> dict[tuple[int, int], int]:
    """The articles that each current id shares with each former one, the most first."""
    _, former, current = _ADDRESSES[model]
    if not FormerPlace.objects.exclude(**{former: None}).exists():
        return {}
    places = list(FormerPlace.objects.values_list(f"article__membership__group__{current}", former))
    overlaps = Counter(pair for pair in places if pair[1] is not None)
    contested = {pk for pair in overlaps if pair[0] != pair[1] for pk in pair}
    disturbed = Counter(pk for pk, _ in places)
    for chunk in chunks(contested):
        events = DuplicateGroup.objects.filter(**{f"{current}__in": chunk}).values_list(current)
        for pk, size in events.annotate(size=Sum("article_count")):
            if size > disturbed[pk]:
                overlaps[pk, pk] += size - disturbed[pk]
    # Among equals, an id stays where it is.
    order = sorted(overlaps, key=lambda pair: (-overlaps[pair], pair[0] != pair[1], pair))
    return {pair: overlaps[pair] for pair in order if contested.intersection(pair)}


def _renumber(model: Addressed, ids: dict[int, int]) -> dict[int, int]:
    """Gives rows other ids. Returns the fresh ids of those that had to make way."""
    if not ids:
        return {}
    found: dict[int, rows.Row] = {
        row["id"]: row
        for chunk in chunks({*ids, *ids.values()})
        for row in model.objects.filter(pk__in=chunk).values()
    }
    copies = {pk: model(**{**found[pk], "id": None}) for pk in sorted(found.keys() - ids.keys())}
    model._default_manager.bulk_create(copies.values())  # type: ignore[arg-type]
    fresh = {pk: copy.pk for pk, copy in copies.items()}
    rows.insert(model, [{**found[old], "id": new} for old, new in ids.items()], replacing=True)

    redirect = _ADDRESSES[model].redirect
    for relation in model._meta.get_fields(include_hidden=True):
        # A redirect leads to an address, whichever row has that now.
        if isinstance(relation, ForeignObjectRel) and relation.field.model is not redirect:
            rows.repoint(relation.field.model, relation.field.name, ids | fresh)
    for chunk in chunks(ids.values()):
        redirect.objects.filter(pk__in=chunk).delete()
    retire(model, {old: ids[old] for old in ids.keys() - ids.values()})
    return fresh


def _without_heirs(
    model: Addressed, overlaps: dict[tuple[int, int], int], moves: dict[int, int]
) -> dict[int, int]:
    """Former ids that nothing has now, each with the id that most of its articles went to."""
    successors: dict[int, int] = {}
    for current, former in overlaps:
        successors.setdefault(former, moves.get(current, current))
    for chunk in chunks(list(successors)):
        for pk in model.objects.filter(pk__in=chunk).values_list("pk", flat=True):
            del successors[pk]
    return successors


def _redirect(model: Addressed, targets: dict[int, int]) -> None:
    redirects = [{"id": pk, "target": target} for pk, target in targets.items()]
    rows.insert(_ADDRESSES[model].redirect, redirects, replacing=True)
