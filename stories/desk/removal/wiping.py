"""Clears erased text out of the files, where deleting it only marks its space as free."""

import logging
import shutil
from pathlib import Path

from django.db import connection

from stories.models import Removal, RemovalStage, Storyline
from stories.search import index

logger = logging.getLogger(__name__)


def wipe_erased(deadline: float) -> bool:
    """False if the deadline came first. What has to wait is left for the schedule."""
    erased = list(Removal.objects.filter(stage=RemovalStage.WIPING).values_list("pk", flat=True))
    # During a rebuild, a storyline keeps its old summary until the analysis reaches it.
    if not erased or Storyline.objects.filter(stale=True).exists():
        return True
    if not index.scrub(deadline):
        return False
    if connection.vendor != "sqlite" or _rewrite_sqlite():
        Removal.objects.filter(pk__in=erased).update(stage=RemovalStage.DONE)
    return True


def _rewrite_sqlite() -> bool:
    """`secure_delete` would not do: it misses the copies that earlier writes left behind."""
    file = Path(connection.settings_dict["NAME"])
    # One copy is made in a temporary file, and another passes through the log.
    if file.exists() and shutil.disk_usage(file.parent).free < 2 * file.stat().st_size:
        logger.warning("Wiping erased text needs free disk space of twice the size of %s.", file)
        return False
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        is_still_read, *_ = cursor.fetchone()
    return not is_still_read
