"""The order of the stages."""

import logging
import time
from concurrent.futures import BrokenExecutor
from contextlib import suppress

from django.db import transaction

from dedup.parallel import tuned
from stories.analysis import culprits, deaths, terms
from stories.analysis.corrections.applying import apply_waiting
from stories.analysis.runs import OutOfTimeError, Run, lock
from stories.models import (
    ChainLink,
    Correction,
    Cue,
    Cursor,
    EventTerms,
    FormerPlace,
    PendingDay,
    Storyline,
)

logger = logging.getLogger(__name__)

# Enough to reach the step that crashed, which may have been read some way ahead.
_CAREFUL_SECONDS = 30


def run(run: Run | None = None) -> bool:
    """Does all that is pending, after any other run. False if it stopped at its deadline."""
    with lock(), tuned(), deaths.counted(run or Run()) as (run, has_died_before):
        if has_died_before:
            _run_carefully()
        while True:
            try:
                _run_stages(run)
            except OutOfTimeError:
                return False
            except BrokenExecutor:
                run.workers.close()
                _run_carefully()
            else:
                return True


def _run_stages(run: Run) -> None:
    apply_waiting()
    terms.read_new_articles(run, between_batches=apply_waiting)
    culprits.run_guarded(culprits.GROUPING, run)
    culprits.run_guarded(culprits.SUMMING_UP, run)


def _run_carefully() -> None:
    logger.warning("A process of the analysis has died. Checking whether an article is the cause.")
    with suppress(OutOfTimeError):
        _run_stages(Run(deadline=time.monotonic() + _CAREFUL_SECONDS, is_careful=True))


def has_work() -> bool:
    return (
        terms.has_unread_articles()
        or PendingDay.objects.exists()
        or EventTerms.objects.filter(threaded=False).exists()
        or Correction.objects.filter(is_waiting=True).exists()
        or FormerPlace.objects.exists()
        or Storyline.objects.filter(stale=True).exists()
    )


def reset() -> None:
    """Makes the next run do everything again. Until then, the old groups stay on the site."""
    with lock(), transaction.atomic():
        for model in (Cue, EventTerms, ChainLink):
            model.objects.all().delete()
        Cursor(pk=1, is_rebuilding=True).save()
