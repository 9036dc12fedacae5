"""Keeps events in the storylines that editors put them in, and out of those they took them from."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

from django.db.models import Count, Max, Min, Q, Sum
from scipy.sparse import csr_matrix

from dedup.arrays import Matrix, unit_rows
from dedup.chains.gists import GistVectors
from dedup.corrections.rules import Level
from dedup.corrections.settling import Settler
from dedup.events.days import heirs
from stories.analysis import placing, rows
from stories.analysis.corrections import choices, standing
from stories.analysis.horizon import load
from stories.analysis.rows import chunks
from stories.models import DuplicateGroup, EventTerms, Membership, Storyline

# Events that stay together unless a rule parts them: a stored storyline's, or a new one alone.
Unit = tuple[int, ...]
_THREADED = Q(gist__threaded=True)


def corrected(proposed: Sequence[tuple[list[int], Collection[int]]]) -> list[list[int]]:
    """Takes threads, each as its new events and stored storylines.

    Returns the events of those that break a rule, grouped as they have to be.
    """
    if not standing.pins().exists():
        return []
    new = {event for events, _ in proposed for event in events}
    storylines = {storyline for _, own in proposed for storyline in own}
    pinned = standing.pinned_in(Level.EVENT, new) | standing.pinned_in(Level.STORYLINE, storylines)
    rules = standing.around(pinned, Level.STORYLINE)
    # The rest are checked when their turn comes.
    counted = Q(settled=True) & (Q(group__gist__threaded=True) | Q(group__in=new))
    pins = _pins(rules, counted)
    bound = storylines_of(pins.keys() - new)
    threads = [one for one in proposed if pins.keys() & one[0] or bound.intersection(one[1])]
    stored = events_in(bound.union(*(own for _, own in threads)), _THREADED)
    groups = [[tuple(stored[pk])] for pk in stored if pk not in storylines]
    for events, own in threads:
        groups.append([*(tuple(stored[pk]) for pk in own), *((event,) for event in events)])
    return _settled(rules, pins, groups)


def settled(proposed: Iterable[Sequence[int]]) -> list[list[int]]:
    """Takes whole storylines' events. Returns those that break a rule, as they have to be."""
    groups = [[tuple(events)] for events in proposed]
    events = {event for [unit] in groups for event in unit}
    rules = standing.around(standing.pinned_in(Level.EVENT, events), Level.STORYLINE)
    pins = _pins(rules, Q())
    others = events_in(storylines_of(pins.keys() - events)).values()
    return _settled(rules, pins, [[tuple(own)] for own in others] + groups)


def store(groups: list[list[int]]) -> None:
    """Makes each group a storyline. An id goes to the one with most of its articles."""
    found = DuplicateGroup.objects.values_list("pk", "storyline", "article_count")
    stored = {
        pk: (storyline, articles)
        for chunk in chunks(chain(*groups))
        for pk, storyline, articles in found.filter(pk__in=chunk)
    }
    former = {storyline for storyline, _ in stored.values() if storyline}
    held = {pk for pk, own in events_in(former, _THREADED).items() if set(own) - stored.keys()}
    overlaps: Counter[tuple[int, int]] = Counter()
    for number, group in enumerate(groups):
        for storyline, articles in map(stored.__getitem__, group):
            if storyline:
                overlaps[number, storyline] += articles
    ids = heirs({pair: size for pair, size in overlaps.items() if pair[1] not in held})
    new = [number for number in range(len(groups)) if number not in ids]
    founded = Storyline.objects.bulk_create(placing.provisional([groups[at] for at in new]))
    ids |= {number: storyline.pk for number, storyline in zip(new, founded, strict=True)}

    placing.move(
        (event, stored[event][0], ids[number]) for number, own in enumerate(groups) for event in own
    )
    successors = {storyline: ids[number] for (number, storyline), _ in overlaps.most_common()[::-1]}
    placing.outdate({*former, *ids.values()}, successors)
    choices.lay_over(Level.STORYLINE, list(ids.values()))


def recount(storylines: Collection[int]) -> None:
    """Sets right at once what is cheap to, where the rest of a summary has to wait."""
    totals = (
        DuplicateGroup.objects.filter(storyline__in=storylines)
        .values_list("storyline")
        .annotate(Count("pk"), Sum("article_count"), Min("started"), Max("ended"))
    )
    fields = ("id", "event_count", "article_count", "started", "ended")
    rows.update(Storyline, [dict(zip(fields, row, strict=True)) for row in totals])


def storylines_of(events: Iterable[int]) -> set[int]:
    found = DuplicateGroup.objects.exclude(storyline=None).values_list("storyline", flat=True)
    return {storyline for chunk in chunks(events) for storyline in found.filter(pk__in=chunk)}


def events_in(storylines: Iterable[int], *conditions: Q) -> dict[int, list[int]]:
    """Each storyline's events, in order of time."""
    found = DuplicateGroup.objects.filter(*conditions, storyline__in=set(storylines))
    groups = defaultdict(list)
    for storyline, event in found.order_by("started", "gist__key").values_list("storyline", "pk"):
        groups[storyline].append(event)
    return dict(groups)


def _pins(rules: standing.Standing, counted: Q) -> dict[int, list[int]]:
    pins = defaultdict(list)
    for chunk in chunks(sorted(rules.pinned)):
        found = Membership.objects.filter(counted, pk__in=chunk).order_by("pk")
        for event, article in found.values_list("group", "pk"):
            pins[event].append(article)
    return dict(pins)


def _settled(
    rules: standing.Standing, pins: dict[int, list[int]], groups: list[list[Unit]]
) -> list[list[int]]:
    def pins_of(unit: Unit) -> list[int]:
        return [article for event in unit for article in pins.get(event, ())]

    def parts(unit: Unit) -> Iterable[Unit]:
        # A storyline that loses an event keeps all that no editor has sent along with it.
        for part in settler.divide([(event,) for event in unit], by_likeness=False):
            yield tuple(chain(*part))

    settler = Settler(rules.bonds(), Level.STORYLINE, pins_of, _vectors)
    for articles in pins.values():
        settler.bonds.join_all(Level.STORYLINE, articles)
    divided = [[part for unit in group for part in parts(unit)] for group in groups]
    given = {frozenset(chain(*group)) for group in groups}
    found = (list(chain(*group)) for group in settler.settle(divided))
    return [group for group in found if frozenset(group) not in given]


def _vectors(units: Sequence[Unit]) -> Matrix:
    unit_of = {event: number for number, unit in enumerate(units) for event in unit}
    events = [
        one for chunk in chunks(unit_of) for one in load(EventTerms.objects.filter(pk__in=chunk))
    ]
    if not events:  # A rebuild has yet to reach any of them.
        return csr_matrix((len(units), 1))
    weights = [event.gist.articles**0.5 for event in events]
    places = [unit_of[event.pk] for event in events], range(len(events))
    members = csr_matrix((weights, places), (len(units), len(events)))
    return unit_rows(members @ GistVectors([event.gist for event in events]).vectors)
