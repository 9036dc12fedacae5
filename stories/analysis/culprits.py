"""Finds what makes a stage fail and sets it aside, so that the rest of the news goes on.

The search runs the stage's next step without some of the suspects, and rolls it back each time.
"""

import logging
from bisect import bisect_left
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from django.db import DatabaseError, connections, transaction

from dedup.isolation import isolated
from dedup.terms.failures import BLANK, described
from stories.analysis import days, digests, terms
from stories.analysis.rows import chunks
from stories.analysis.runs import OutOfTimeError, Run
from stories.models import ArticleTerms, DuplicateGroup, PendingDay, SetAside, Storyline

logger = logging.getLogger(__name__)

_NO_ARTICLES_FAULT = (OutOfTimeError, DatabaseError, MemoryError, OSError, BrokenExecutor)
# Enough for every outlet's copy of one text. With more, the fault is taken to be the program's.
_MOST_CULPRITS = 30


class Stage(NamedTuple):
    name: str
    work: Callable[[Run], None]
    suspects: Callable[[], list[int]]
    leave_out: Callable[[list[int]], None]
    # Does whatever else leaving out a suspect for good needs, and returns the article to show.
    settle: Callable[[int], int]


def run_guarded(stage: Stage, run: Run) -> None:
    while True:
        try:
            _call(run, stage.work, run)
            return
        except _NO_ARTICLES_FAULT:
            raise
        except Exception as error:
            if not (culprits := _culprits(stage, run)):
                raise
            with transaction.atomic():
                stage.leave_out(culprits)
                articles = list(map(stage.settle, culprits))
                for article in articles:
                    SetAside(article_id=article, stage=stage.name, error=described(error)).save()
            logger.exception("Articles %s fail the analysis, and are set aside.", articles)


def _call(run: Run, function: Callable[..., Any], *arguments: Any) -> Any:
    if not run.is_careful:
        return function(*arguments)
    connections.close_all()  # A fork must open its own.
    return isolated(function, *arguments)


def _culprits(stage: Stage, run: Run) -> list[int]:
    """Those without which the next step works. Empty if it takes more than a few."""
    suspects = stage.suspects()
    # Where it takes two to fail, a search blames whichever comes first, so both orders are tried.
    try_without = partial(_call, run, _try_without, stage)
    both = [_search(try_without, list(order)) for order in (suspects, reversed(suspects))]
    return min(filter(None, both), key=len, default=[])


def _search(try_without: Callable[[list[int]], None], suspects: list[int]) -> list[int]:
    found: list[int] = []

    def works_without_first(count: int) -> bool:
        try:
            try_without([*found, *suspects[:count]])
        except _NO_ARTICLES_FAULT:
            raise
        except Exception:
            return False
        return True

    if not works_without_first(len(suspects)):
        return []
    while needed := bisect_left(range(len(suspects)), True, key=works_without_first):
        if len(found) == _MOST_CULPRITS:
            return []
        found.append(suspects[needed - 1])
        del suspects[needed - 1 :]
    return found


def _try_without(stage: Stage, suspects: list[int]) -> None:
    with transaction.atomic():
        stage.leave_out(suspects)
        with suppress(OutOfTimeError):
            stage.work(Run(deadline=0))
        transaction.set_rollback(True)


def _articles_of_next_day() -> list[int]:
    day = PendingDay.objects.order_by("day").first()
    return list(terms.in_order(terms.reports(terms.around(day.day)))) if day else []


def _blank(articles: list[int]) -> None:
    for chunk in chunks(articles):
        ArticleTerms.objects.filter(pk__in=chunk).update(**BLANK)


def _regroup(article: int) -> int:
    terms.reopen([article], [ArticleTerms.objects.get(pk=article).hour])
    return article


def _stale_storylines() -> list[int]:
    # Last first, so that leaving some out doesn't bring others into the next step.
    return list(Storyline.objects.filter(stale=True).order_by("-pk").values_list("pk", flat=True))


def _keep_summaries(storylines: list[int]) -> None:
    for chunk in chunks(storylines):
        Storyline.objects.filter(pk__in=chunk).update(stale=False)


def _latest_lead(storyline: int) -> int:
    return DuplicateGroup.objects.filter(storyline=storyline).latest("started", "pk").lead_id


GROUPING = Stage("events", days.work_through_days, _articles_of_next_day, _blank, _regroup)
SUMMING_UP = Stage(
    "summaries", digests.refresh_storylines, _stale_storylines, _keep_summaries, _latest_lead
)
