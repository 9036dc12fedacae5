"""What django-q2's workers run."""

import time

from filelock import Timeout

from dedup.terms.extraction import extract
from dedup.terms.record import Text
from stories import analysis, pipeline
from stories.apps import queue_analysis
from stories.models import Cursor

# Far below the workers' timeout. A big backlog is worked off by one task after another.
_SLICE_SECONDS = 60
_WAIT_SECONDS = 10


def analyse() -> None:
    try:
        with analysis.lock().acquire(timeout=_WAIT_SECONDS):
            finished = pipeline.catch_up(analysis.Run(deadline=time.monotonic() + _SLICE_SECONDS))
    except Timeout:
        return  # Whoever holds the lock is at it, and the schedule picks up what they miss.
    if not finished:
        queue_analysis()


def warm_up() -> None:
    """Loads the languages in use, so that the first new article doesn't wait for them."""
    extract([Text("Newsbrowser", lang=lang) for lang in Cursor.get().versions])
