"""Keeps articles in the events that editors put them in, and out of those they took them from.

A day's window is corrected first, so that new articles find the corrected events. But a window
sees three days only, so what is about to be stored is checked against the rest as well.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db.models import Q

from dedup.arrays import Matrix
from dedup.corrections.rules import Level
from dedup.corrections.settling import Settler
from dedup.events.days import heirs
from dedup.terms.record import Report
from dedup.terms.window import Window
from stories.analysis import terms
from stories.analysis.corrections import standing
from stories.analysis.regrouping import Change, Regrouping
from stories.analysis.rows import chunks
from stories.models import DuplicateGroup, Membership


def corrected_labels(window: dict[int, Report], labels: list[int]) -> list[int]:
    if not standing.pins().exists() or not (rules := standing.around(window)).pinned:
        return labels
    groups = defaultdict(list)
    for article, label in zip(window, labels, strict=True):
        groups[label].append(article)
    settled = _settler(rules, window).settle(groups.values())
    label_of = {article: label for label, group in enumerate(settled) for article in group}
    return [label_of[article] for article in window]


def corrected(regrouping: Regrouping, window: dict[int, Report]) -> Regrouping:
    if not standing.pins().exists():
        return regrouping
    proposed = [change.articles for change in regrouping.changes]
    bound, groups = settled(proposed, window, Q(settled=True))
    if not groups:
        return regrouping
    kept = [change for change in regrouping.changes if change.articles[0] not in bound]
    taken = {change.event for change in kept} | regrouping.emptied.keys()
    changes, emptied = as_changes(groups, taken, moved={pk for one in kept for pk in one.articles})
    return Regrouping(kept + changes, regrouping.emptied | emptied)


def settled(
    proposed: Sequence[Sequence[int]], reports: dict[int, Report], counted: Q
) -> tuple[set[int], list[list[int]]]:
    """The articles that can't be grouped as proposed, and their groups as they have to be.

    Of the articles that are not proposed, only those whose memberships are `counted` take part.
    """
    articles = {article for group in proposed for article in group}
    rules = standing.around(articles, Level.EVENT)
    others = members(events_of(rules.pinned - articles).values(), counted).values()
    groups = [[article for article in group if article not in articles] for group in others]
    groups += [list(group) for group in proposed if rules.pinned.intersection(group)]
    given = set(map(frozenset, groups))
    found = _settler(rules, reports).settle(filter(None, groups))
    changed = [group for group in found if frozenset(group) not in given]
    return {article for group in changed for article in group}, changed


def as_changes(
    groups: list[list[int]], taken: Collection[int | None] = (), moved: Collection[int] = ()
) -> Regrouping:
    """Each event's id goes to the group with most of its articles, unless it is `taken`."""
    stored = events_of(article for group in groups for article in group)
    ids = heirs(
        (number, stored[article])
        for number, group in enumerate(groups)
        for article in group
        if article in stored and stored[article] not in taken
    )
    former = members(event for event in stored.values() if event not in taken)
    # These are stored just as they are summed up.
    intact = DuplicateGroup.objects.filter(pk__in=former).exclude(memberships__settled=False)
    sizes = dict(intact.values_list("pk", "article_count"))
    changes = [Change(ids.get(number), group) for number, group in enumerate(groups)]
    return Regrouping(
        [
            Change(event, group)
            for event, group in changes
            if not (event and sizes.get(event) == len(group) and {*former[event]} == {*group})
        ],
        {
            event: articles[0]
            for event, articles in former.items()
            if event not in ids.values() and all(pk in stored or pk in moved for pk in articles)
        },
    )


def events_of(articles: Iterable[int]) -> dict[int, int]:
    found = Membership.objects.values_list("pk", "group")
    return {pk: event for chunk in chunks(articles) for pk, event in found.filter(pk__in=chunk)}


def members(events: Iterable[int], *conditions: Q) -> dict[int, list[int]]:
    """Each event's articles, in order of time."""
    found = Membership.objects.filter(*conditions, group__in=set(events))
    groups = defaultdict(list)
    ordered = found.order_by("article__published", "article__identity")
    for event, article in ordered.values_list("group", "pk"):
        groups[event].append(article)
    return dict(groups)


def _settler(rules: standing.Standing, reports: dict[int, Report]) -> Settler[int]:
    def vectors(articles: Sequence[int]) -> Matrix:
        known = reports | terms.reports(Q(pk__in=set(articles) - reports.keys()))
        return Window([known[article] for article in articles]).vectors

    return Settler(rules.bonds(), Level.EVENT, lambda pk: [pk] * (pk in rules.pinned), vectors)
