"""Second stage: groups and threads the pending days. Many compute, one writes them in order."""

from collections.abc import Iterator

from dedup.events.days import day_of
from dedup.events.grouping import group_reports
from dedup.terms.record import Report
from stories.analysis import terms
from stories.analysis.addresses import Snapshot
from stories.analysis.categories import section_map
from stories.analysis.events import store_events
from stories.analysis.regrouping import regroup
from stories.analysis.runs import Run
from stories.analysis.threads import thread_new_events
from stories.models import PendingDay

_WORTH_PROCESSES = 6


def work_through_days(run: Run) -> None:
    days = list(PendingDay.objects.order_by("day").values_list("day", flat=True))
    run.begin("events and storylines", len(days))
    if not days:
        return
    before, pending, sections = Snapshot(days), set(days), section_map()
    worth_it = len(days) > _WORTH_PROCESSES and terms.count_between(days[0], days[-1]) > 5000
    for (day, window), labels in run.workers.map(group_reports, _windows(days), worth_it=worth_it):
        if labels:
            store_events(regroup(day, window, labels, pending), window, sections)
            thread_new_events()
        PendingDay.objects.filter(day=day).delete()
        pending.remove(day)
        if not pending:
            before.hand_back_ids()
        run.done(1)


def _windows(days: list[int]) -> Iterator[tuple[tuple[int, dict[int, Report]], list[Report]]]:
    for day in days:
        window = terms.in_order(terms.reports(terms.around(day)))
        has_articles = any(day_of(report.hour) == day for report in window.values())
        yield (day, window), list(window.values()) if has_articles else []
