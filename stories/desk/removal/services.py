"""Hides, erases and deletes articles and outlets."""

from collections.abc import Iterable

from stories import analysis
from stories.analysis.rows import chunks
from stories.apps import queue_analysis
from stories.desk.removal import withdrawing


def withdraw(article_ids: Iterable[int]) -> None:
    """Deletes articles as if they had never come. After a stop, call it again with the same."""
    with analysis.lock():
        for batch in chunks(article_ids, withdrawing.BATCH):
            with withdrawing.deleting(batch):
                pass
        withdrawing.mend_storylines()
    queue_analysis()
