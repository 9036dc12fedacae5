"""Second stage: groups and threads the pending days. Many compute, one writes them in order."""

from collections.abc import Iterator
from functools import lru_cache, partial

from dedup.events.grouping import group_reports
from dedup.terms.record import Report
from stories.analysis import addresses, terms
from stories.analysis.categories import section_map
from stories.analysis.corrections.applying import apply_waiting
from stories.analysis.corrections.grouping import corrected, corrected_labels
from stories.analysis.events import store_events
from stories.analysis.regrouping import regroup
from stories.analysis.runs import Run
from stories.analysis.threads import thread_if_worthwhile, thread_new_events
from stories.analysis.weights import model_in_use
from stories.models import FormerPlace, PendingDay

# Starting processes pays off for more than a few days' worth of news.
_MANY_DAYS = 6
_MANY_ARTICLES = 5000


def work_through_days(run: Run) -> None:
    apply_waiting()
    days = list(PendingDay.objects.order_by("day").values_list("day", flat=True))
    run.begin("events and storylines", len(days))
    addresses.remember_places(days)
    pending, sections = set(days), section_map()
    worth_it = len(days) > _MANY_DAYS and FormerPlace.objects.count() > _MANY_ARTICLES
    group = partial(group_reports, model=model_in_use())
    for (day, window), labels in run.workers.map(group, _windows(days), worth_it=worth_it):
        apply_waiting()
        if window:
            regrouping = regroup(day, window, corrected_labels(window, labels), pending)
            store_events(corrected(regrouping, window), window, sections)
            thread_if_worthwhile()
        PendingDay.objects.filter(day=day).delete()
        pending.remove(day)
        run.done(1)
    thread_new_events()
    addresses.hand_back_ids()


def _windows(days: list[int]) -> Iterator[tuple[tuple[int, dict[int, Report]], list[Report]]]:
    """Each day's reports with its neighbours', or none where the day itself has none."""

    @lru_cache(maxsize=4)
    def reports(day: int) -> dict[int, Report]:
        return terms.in_order(terms.reports(terms.on(day)))

    for day in days:
        window = reports(day) and reports(day - 1) | reports(day) | reports(day + 1)
        yield (day, window), list(window.values())
