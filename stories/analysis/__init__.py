"""Stores what `dedup` works out: articles become terms, events, storylines and links.

Each stage commits in small steps together with the record of what is left, so a run may be
killed at any point and the next one carries on.
"""

from stories.analysis.runs import Run, lock
from stories.analysis.stages import has_work, reset, run

__all__ = ["Run", "has_work", "lock", "reset", "run"]
