"""Undoes an import, with what the analysis made of it."""

import math
import time
from typing import NamedTuple

from django.db.models import Q, QuerySet

from crawl.imports import undoing
from crawl.imports.run import announce_changes
from crawl.models import Import, ImportState
from stories.models import Correction, Party

_WITHDRAWN_AT_ONCE = 2000


class Effects(NamedTuple):
    removed: int
    restored: int
    # Changed or removed since.
    left: int
    corrections: QuerySet[Correction]

    @property
    def any(self) -> bool:
        return bool(self.removed or self.restored)


def effects(record: Import) -> Effects:
    removed, restored = undoing.to_remove(record), undoing.to_restore(record)
    parties = Party.objects.standing().filter(
        Q(article__in=removed.values("pk")) | Q(article__in=restored.values("article"))
    )
    counts = removed.count(), restored.count()
    is_untouched = record.state in (ImportState.DONE, ImportState.STORING)
    return Effects(
        *counts,
        left=max(0, record.added + record.updated - sum(counts)) if is_untouched else 0,
        corrections=Correction.objects.filter(pk__in=parties.values("correction"))
        .select_related("editor")
        .order_by("pk"),
    )


def undo_until(record: Import, deadline: float = math.inf) -> bool:
    """Says whether it is all undone. After a stop it goes on where it was."""
    from stories.desk.removal.services import withdraw

    record.parts.all().delete()
    record.batches.all().delete()
    while undoing.restore_some(record):
        if time.monotonic() >= deadline:
            return False
    while True:
        added = undoing.to_remove(record).order_by("published").values_list("pk", flat=True)
        ids = list(added[:_WITHDRAWN_AT_ONCE])
        # With none too: a stopped run may have left storylines to mend.
        withdraw(ids)
        if len(ids) < _WITHDRAWN_AT_ONCE:
            break
        if time.monotonic() >= deadline:
            return False
    undoing.drop_unused_sources(record)
    Import.objects.filter(pk=record.pk).update(state=ImportState.UNDONE)
    announce_changes()
    return True
