"""Keeps the ids of events and storylines, which are in the addresses that readers have saved."""

from collections import Counter
from typing import Any

from django.db import transaction
from django.db.models import Count, ForeignObjectRel, Max, Q

from dedup.events.days import heirs
from stories.analysis.rows import chunks, upsert
from stories.models import (
    ArticleTerms,
    DuplicateGroup,
    EventRedirect,
    Membership,
    Storyline,
    StorylineRedirect,
)

Addressed = type[DuplicateGroup] | type[Storyline]

_REDIRECTS: dict[Addressed, Any] = {DuplicateGroup: EventRedirect, Storyline: StorylineRedirect}
# From a membership to its id of each kind.
_PATHS: dict[Addressed, str] = {DuplicateGroup: "group", Storyline: "group__storyline"}


def retire(model: Addressed, successors: dict[int, int]) -> None:
    """Deletes rows that nothing belongs to any more, and sends their addresses on."""
    redirect = _REDIRECTS[model]
    for chunk in chunks(successors):
        inherited = redirect.objects.filter(target__in=chunk).values_list("pk", "target")
        targets = {pk: successors[old] for pk, old in (*inherited, *zip(chunk, chunk, strict=True))}
        upsert([redirect(pk, target) for pk, target in targets.items()])
        model.objects.filter(pk__in=chunk).delete()


class Snapshot:
    """Where the articles of the pending days were, before those days are worked through.

    Each day keeps ids as well as it can, but only at the end is it known which part of a split
    is the larger.
    """

    def __init__(self, days: list[int]) -> None:
        self._days = days
        self._before = {model: self._ids(model) for model in _PATHS}
        self._last_ids = {
            model: model.objects.aggregate(last=Max("pk"))["last"] or 0 for model in _PATHS
        }

    def hand_back_ids(self) -> None:
        for model, before in self._before.items():
            now = self._ids(model) if before else {}
            overlaps = Counter((now[article], old) for article, old in sorted(before.items()))
            unsure = {pk for pair in overlaps if pair[0] != pair[1] for pk in pair}
            counted = Counter(now.values())
            path = _PATHS[model]
            for chunk in chunks(pk for pk in unsure if pk <= self._last_ids[model]):
                members = Membership.objects.filter(**{f"{path}__in": chunk})
                for pk, size in members.values_list(path).annotate(size=Count("pk")):
                    overlaps[pk, pk] += size - counted[pk]
            # Among equals, an id stays where it is.
            ordered = dict(sorted((+overlaps).items(), key=lambda item: item[0][0] != item[0][1]))
            _renumber(model, {new: old for new, old in heirs(ordered).items() if new != old})

    def _ids(self, model: Addressed) -> dict[int, int]:
        rows = Membership.objects.filter(**{f"{_PATHS[model]}__isnull": False})
        found: dict[int, int] = {}
        for days in chunks(self._days, 100):
            spans = (Q(hour__gte=day * 24, hour__lt=day * 24 + 24) for day in days)
            articles = ArticleTerms.objects.filter(Q(*spans, _connector=Q.OR)).values("pk")
            found.update(rows.filter(pk__in=articles).values_list("pk", _PATHS[model]))
        return found


@transaction.atomic
def _renumber(model: Addressed, ids: dict[int, int]) -> None:
    places = {current: current for current in ids}
    for current, wanted in ids.items():
        if model.objects.filter(pk=wanted).exists():
            places[wanted] = _move(model, wanted, None)
        _move(model, places[current], wanted)


def _move(model: Addressed, old: int, new: int | None) -> int:
    """Gives a row another id, or a fresh one, and leaves a redirect."""
    row = model.objects.get(pk=old)
    row.pk = new
    row.save(force_insert=True)
    _REDIRECTS[model].objects.filter(pk=row.pk).delete()
    for field in model._meta.get_fields(include_hidden=True):
        if isinstance(field, ForeignObjectRel):
            name = field.field.name
            field.field.model._default_manager.filter(**{name: old}).update(**{name: row.pk})
    retire(model, {old: row.pk})
    return row.pk
