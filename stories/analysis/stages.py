"""The order of the stages."""

from django.db import transaction

from dedup.parallel import tuned
from stories.analysis import culprits, terms
from stories.analysis.corrections.applying import apply_waiting
from stories.analysis.runs import OutOfTimeError, Run, lock
from stories.models import (
    ArticleTerms,
    ChainLink,
    Correction,
    Cue,
    Cursor,
    EventTerms,
    FormerPlace,
    PendingDay,
    Storyline,
)


def run(run: Run | None = None) -> bool:
    """Does all that is pending, after any other run. False if it stopped at its deadline."""
    run = run or Run()
    with lock(), tuned():
        try:
            apply_waiting()
            terms.read_new_articles(run, between_batches=apply_waiting)
            culprits.run_guarded(culprits.GROUPING, run)
            culprits.run_guarded(culprits.SUMMING_UP, run)
        except OutOfTimeError:
            return False
    return True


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
        for model in (Cue, EventTerms, ChainLink, Cursor):
            model.objects.all().delete()
        # Otherwise terms of the current version would count as read.
        ArticleTerms.objects.update(version="")
