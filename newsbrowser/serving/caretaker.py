"""Makes the nightly backup, warns of a disk that is filling up, and drops old tasks' errors.

These are not tasks: they belong on the machine that serves the site, and the backup of a large
archive takes longer than a task may.
"""

import logging
import os
import subprocess
from contextlib import AbstractContextManager, suppress
from datetime import timedelta
from threading import Event

from django.db import Error, connections
from django.utils import timezone
from django_q.models import Failure

from newsbrowser import faults
from newsbrowser.backups import rotation
from newsbrowser.serving import children

logger = logging.getLogger(__name__)

FIRST_ROUND_SECONDS = 120.0
ROUND_SECONDS = 1800.0
FAILURES_KEPT = timedelta(days=30)


def rounds() -> AbstractContextManager[None]:
    return children.background(_make_rounds)


def _make_rounds(stopping: Event) -> None:
    pause = FIRST_ROUND_SECONDS
    while not stopping.wait(pause):
        pause = ROUND_SECONDS
        try:
            if warning := faults.disk_warning():
                logger.warning(warning)
            if rotation.is_nightly_due():
                _back_up(stopping)
            Failure.objects.filter(stopped__lt=timezone.now() - FAILURES_KEPT).delete()
        except (OSError, Error) as error:
            logger.error("Upkeep has to wait. %s", faults.describe(error) or error)
        connections.close_all()


def _back_up(stopping: Event) -> None:
    with children.start("newsbrowser", "backup", "--nightly", stdout=subprocess.DEVNULL) as child:
        with suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, child.pid, 19)
        while child.poll() is None and not stopping.wait(0.2):
            pass
        child.kill()
