"""Works out which stored event each of a day's articles belongs to, given its window's labels."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import Q

from dedup.events.days import day_of, heirs
from dedup.terms.record import Report
from stories.analysis.rows import chunks
from stories.models import Membership


class Member(NamedTuple):
    event: int
    settled: bool
    day: int


class Change(NamedTuple):
    # None for a new event.
    event: int | None
    # Its articles, but for any of another day that wait to be grouped again.
    articles: list[int]


class Regrouping(NamedTuple):
    changes: list[Change]
    # Events that have lost every article, each with one of those it had.
    emptied: dict[int, int]


def regroup(
    day: int, window: dict[int, Report], labels: list[int], pending: set[int]
) -> Regrouping:
    label_of = dict(zip(window, labels, strict=True))
    today = {article for article, report in window.items() if day_of(report.hour) == day}
    hours = Q(article__terms__hour__range=((day - 1) * 24, (day + 2) * 24))
    members = _members(hours)
    events = _events_of_labels(label_of, today, members, pending)

    touched, groups = set(), defaultdict(list)
    for article in sorted(today):
        label, member = label_of[article], members.get(article)
        groups[label].append(article)
        if not member or not member.settled or member.event != events.get(label):
            touched |= {events.get(label), member.event if member else None}

    staying: dict[int, list[int]] = {event: [] for event in touched if event is not None}
    former, inhabited = {}, set()
    for chunk in chunks(staying):
        for article, member in _members(Q(group__in=chunk)).items():
            former[member.event] = article
            if article not in today:
                inhabited.add(member.event)
                staying[member.event] += [article] * member.settled
    changes = [Change(None, articles) for label, articles in groups.items() if label not in events]
    for label, articles in groups.items():
        if label in events and events[label] in staying:
            staying[events[label]] += articles
    changes += [Change(event, articles) for event, articles in staying.items() if articles]
    emptied = {
        e: former[e] for e, articles in staying.items() if not articles and e not in inhabited
    }
    return Regrouping(changes, emptied)


def _events_of_labels(
    label_of: dict[int, int], today: set[int], members: dict[int, Member], pending: set[int]
) -> dict[int, int]:
    """A group joins the event of its articles on finished days, or else keeps its former id."""
    wanted = {label_of[article] for article in today}
    known = [(label, members[article]) for article, label in label_of.items() if article in members]
    events = heirs(
        (label, member.event)
        for label, member in known
        if label in wanted and member.day not in pending
    )
    claims = [(label, member.event) for label, member in known if label not in events]
    finished = {member.event for _, member in known if member.day not in pending}
    # An event may reach beyond the window, when an article's date has been corrected.
    for chunk in chunks({event for label, event in claims if label in wanted} - finished):
        finished |= {m.event for m in _members(Q(group__in=chunk)).values() if m.day not in pending}
    return events | heirs(claim for claim in claims if claim[1] not in finished)


def _members(condition: Q) -> dict[int, Member]:
    rows = Membership.objects.filter(condition).values_list(
        "pk", "group", "settled", "article__terms__hour"
    )
    return {pk: Member(event, settled, day_of(hour)) for pk, event, settled, hour in rows}
