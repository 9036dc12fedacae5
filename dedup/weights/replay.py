"""Walks the analysis through a list of articles in memory, day by day, as the product does."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from dedup.arrays import Array
from dedup.events.days import day_of, heirs
from dedup.terms.record import Report
from dedup.terms.window import Window


def windows(
    reports: list[Report], days: Iterable[int] | None = None
) -> Iterator[tuple[int, Window]]:
    by_day = defaultdict(list)
    for report in reports:
        by_day[day_of(report.hour)].append(report)
    for day in sorted(by_day if days is None else days):
        yield day, Window([*by_day[day - 1], *by_day[day], *by_day[day + 1]])


def replay_events(
    days: Iterable[tuple[int, Window]], group: Callable[[Window], Array]
) -> dict[str, str]:
    """The event of each article, by their keys."""
    events: dict[str, str] = {}
    for day, window in days:
        labelled = list(zip(window.reports, group(window).tolist(), strict=True))
        today = {label for report, label in labelled if day_of(report.hour) == day}
        names = heirs(
            (label, events[report.key])
            for report, label in labelled
            if label in today and report.key in events
        )
        for report, label in labelled:
            if day_of(report.hour) == day:
                events[report.key] = names.setdefault(label, report.key)
    return events
