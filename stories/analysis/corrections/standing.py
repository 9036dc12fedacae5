"""Reads the rules that bear on some articles, and no others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from dedup.corrections.rules import Apart, Bonds, Level, Rule, Together
from stories.analysis.rows import chunks
from stories.models import Action, Membership, Party, Side

Sides = Mapping[Side, Sequence[int]]


class _Shape(NamedTuple):
    # The level at which some sides are all one.
    together: Level | None
    sides: tuple[Side, ...]
    # The level at which the subject is kept from one side.
    apart: Level | None = None
    shunned: Side = Side.OTHER


_BOTH = (Side.SUBJECT, Side.OTHER)
_SHAPES: dict[str, _Shape] = {
    Action.SAME_EVENT: _Shape(Level.EVENT, _BOTH),
    Action.SAME_STORYLINE: _Shape(Level.STORYLINE, _BOTH, Level.EVENT),
    Action.UNRELATED: _Shape(None, (), Level.STORYLINE),
    Action.LINK: _Shape(Level.STORYLINE, _BOTH, Level.EVENT),
    Action.MERGE_EVENTS: _Shape(Level.EVENT, _BOTH),
    Action.SPLIT_EVENT: _Shape(Level.EVENT, (Side.SUBJECT,), Level.EVENT),
    Action.MOVE_ARTICLES: _Shape(Level.EVENT, _BOTH, Level.EVENT, Side.FORMER),
    Action.MERGE_STORYLINES: _Shape(Level.STORYLINE, _BOTH),
    Action.SPLIT_STORYLINE: _Shape(Level.STORYLINE, (Side.SUBJECT,), Level.STORYLINE),
    Action.MOVE_EVENTS: _Shape(Level.STORYLINE, _BOTH, Level.STORYLINE, Side.FORMER),
}
# The way from a membership to its event or storyline.
PLACES = {Level.EVENT: "group", Level.STORYLINE: "group__storyline"}


class Standing(NamedTuple):
    # By correction, the newest first.
    rules: dict[int, list[Rule]]
    pinned: set[int]

    def bonds(self) -> Bonds:
        return Bonds(rule for rules in self.rules.values() for rule in rules)


def shapes_groups(action: str) -> bool:
    return action in _SHAPES


def rules_of(action: str, sides: Sides) -> list[Rule]:
    if action not in _SHAPES:
        return []
    together, joined, apart, shunned = _SHAPES[action]
    rules: list[Rule] = []
    if together:
        rules.append(Together(together, tuple(pk for one in joined for pk in sides.get(one, ()))))
    if apart:
        rules.append(Apart(apart, *(tuple(sides.get(one, ())) for one in (Side.SUBJECT, shunned))))
    return rules


def pins() -> QuerySet[Party]:
    # Put the other way round, SQLite would start from every correction of these kinds.
    others = [action for action in Action if action not in _SHAPES]
    return Party.objects.standing().exclude(correction__action__in=others)


def pinned_in(level: Level, places: Iterable[int]) -> set[int]:
    # Starts from the few articles there, however many corrections there are elsewhere.
    pinned = Membership.objects.filter(Exists(pins().filter(article=OuterRef("pk"))))
    return set(_among(pinned, PLACES[level], places, "pk"))


def around(articles: Iterable[int], level: Level | None = None) -> Standing:
    """Follows whatever binds articles together: rules, and with a `level` their places there.

    A rule that keeps them apart matters only between articles reached so, and leads no further.
    """
    found: dict[int, tuple[int, str, int, int]] = {}
    frontier = set(articles)
    asked, followed, searched = set[int](), set[int](), set[int]()
    fields = ("pk", "correction", "correction__action", "side", "article")
    while frontier:
        asked |= frontier
        parties = {pk: (*rest,) for pk, *rest in _among(pins(), "article", frontier, *fields)}
        found |= parties
        binding = {pk for pk, action, side, _ in parties.values() if side in _SHAPES[action].sides}
        frontier = set(_among(pins().filter(_binds()), "correction", binding - followed, "article"))
        followed |= binding
        if level:
            pinned = {article for *_, article in parties.values()}
            places = set(_among(Membership.objects.all(), "pk", pinned, PLACES[level]))
            frontier |= pinned_in(level, places - searched)
            searched |= places
        frontier -= asked

    sides: defaultdict[tuple[int, str], dict[Side, list[int]]] = defaultdict(dict)
    for _, (correction, action, side, article) in sorted(found.items()):
        sides[correction, action].setdefault(Side(side), []).append(article)
    rules = {pk: rules_of(action, sides[pk, action]) for pk, action in sorted(sides, reverse=True)}
    return Standing(rules, {article for *_, article in found.values()})


def _binds() -> Q:
    shapes = (Q(correction__action=action, side__in=one.sides) for action, one in _SHAPES.items())
    return Q(*shapes, _connector=Q.OR)


def _among(rows: QuerySet[Any], key: str, wanted: Iterable[int], *fields: str) -> Iterator[Any]:
    for chunk in chunks(wanted):
        yield from rows.filter(**{f"{key}__in": chunk}).values_list(*fields, flat=len(fields) == 1)
