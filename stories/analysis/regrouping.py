"""Works out which stored event each of a day's articles belongs to, given its window's labels."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import QuerySet

from dedup.events.days import day_of, heirs
from dedup.terms.record import Report
from stories.analysis import terms
from stories.analysis.rows import chunks
from stories.models import ArticleTerms, DuplicateGroup


class Change(NamedTuple):
    # None for a new event.
    event: int | None
    # Its articles, but for any of another day that wait to be grouped again.
    articles: list[int]


class Regrouping(NamedTuple):
    changes: list[Change]
    # Events that have lost every article, each with one of those it had.
    emptied: dict[int, int]


class _Member(NamedTuple):
    event: int
    settled: bool
    day: int


def regroup(
    day: int, window: dict[int, Report], labels: list[int], pending: set[int]
) -> Regrouping:
    label_of = dict(zip(window, labels, strict=True))
    today: defaultdict[int, list[int]] = defaultdict(list)
    for article, report in window.items():
        if day_of(report.hour) == day:
            today[label_of[article]].append(article)
    members = _members(ArticleTerms.objects.filter(terms.around(day)))
    events = _events_of_labels(label_of, set(today), members, pending)

    joined, left = set(), set()
    for label, articles in today.items():
        for member in map(members.get, articles):
            if member and member.settled and member.event == events.get(label):
                continue
            if member:
                left.add(member.event)
            if label in events:
                joined.add(events[label])

    arriving = {events[label]: articles for label, articles in today.items() if label in events}
    contents = {event: arriving.get(event, []) for event in sorted(joined | left)}
    former, awaited = {}, set()
    for article, member in _members_of(contents).items():
        if member.day == day:
            former[member.event] = article
        elif member.settled:
            contents[member.event].append(article)
        else:
            awaited.add(member.event)
    # An article that was read again may leave an event that has been summed up without it.
    sizes = _stored_sizes(left - joined)
    changes = [Change(None, articles) for label, articles in today.items() if label not in events]
    changes += [
        Change(event, articles)
        for event, articles in contents.items()
        if articles and len(articles) != sizes.get(event)
    ]
    emptied = [event for event, articles in contents.items() if not articles]
    return Regrouping(changes, {event: former[event] for event in emptied if event not in awaited})


def _events_of_labels(
    label_of: dict[int, int], wanted: set[int], members: dict[int, _Member], pending: set[int]
) -> dict[int, int]:
    """A group joins the event of its articles on finished days, or else keeps its former id."""
    known = [(label, members[article]) for article, label in label_of.items() if article in members]
    events = heirs(
        (label, member.event)
        for label, member in known
        if label in wanted and member.day not in pending
    )
    claims = [(label, member.event) for label, member in known if label not in events]
    finished = {member.event for _, member in known if member.day not in pending}
    # An event may reach beyond the window, when an article's date has been corrected.
    beyond = _members_of({event for label, event in claims if label in wanted} - finished)
    finished |= {member.event for member in beyond.values() if member.day not in pending}
    return events | heirs((label, event) for label, event in claims if event not in finished)


def _members(articles: QuerySet[ArticleTerms]) -> dict[int, _Member]:
    rows = articles.filter(article__membership__isnull=False).values_list(
        "pk", "article__membership__group", "article__membership__settled", "hour"
    )
    return {pk: _Member(event, settled, day_of(hour)) for pk, event, settled, hour in rows}


def _members_of(events: Iterable[int]) -> dict[int, _Member]:
    found: dict[int, _Member] = {}
    for chunk in chunks(events):
        found |= _members(ArticleTerms.objects.filter(article__membership__group__in=chunk))
    return found


def _stored_sizes(events: set[int]) -> dict[int, int]:
    sizes = DuplicateGroup.objects.values_list("pk", "article_count")
    return {pk: size for chunk in chunks(events) for pk, size in sizes.filter(pk__in=chunk)}
