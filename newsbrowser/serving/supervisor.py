"""Keeps a cluster of workers running.

django-q2 replaces a dead worker, but one that dies holding the queue's lock wedges all the others.
So the workers report each task, and a cluster that falls silent is replaced whole.
"""

import logging
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from threading import Event, Thread
from time import monotonic

from django.conf import settings
from django.db import connections
from django_q.conf import Conf
from django_q.tasks import async_task

from newsbrowser.serving import cluster

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 10.0
PATIENCE_SECONDS = 30.0
RESTART_PAUSE_SECONDS = 2.0


class Pulse:
    """Knows until when a cluster's silence has a good reason."""

    def __init__(self, task_seconds: float) -> None:
        self._task_seconds = task_seconds
        # Until the first report, the workers may be downloading language models.
        self._idle_since = monotonic() + task_seconds
        self._deadlines: dict[int, float] = {}

    def record(self, worker: int, is_busy: bool) -> None:
        self._idle_since = monotonic()
        if is_busy:
            self._deadlines[worker] = monotonic() + self._task_seconds
        else:
            self._deadlines.pop(worker, None)

    def silence(self) -> float:
        return monotonic() - max([self._idle_since, *self._deadlines.values()])


@contextmanager
def workers() -> Iterator[None]:
    stopping = Event()
    thread = Thread(target=_supervise, args=[stopping], name="supervisor", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def _supervise(stopping: Event) -> None:
    while not stopping.is_set():
        try:
            with _running_cluster() as (leader, reports):
                fault = _watch(leader, reports, stopping)
            if not stopping.is_set():
                logger.warning("The workers %s. Starting new ones.", fault)
        except Exception:
            # Such as a full disk. The site must not be left without a supervisor.
            logger.exception("The workers could not be supervised. Starting new ones.")
        connections.close_all()
        stopping.wait(RESTART_PAUSE_SECONDS)


@contextmanager
def _running_cluster() -> Iterator[tuple[subprocess.Popen[bytes], Connection]]:
    ours, theirs = Pipe()
    # The project may be a plain checkout, and the current folder must not shadow it.
    path = filter(None, [str(settings.PACKAGE_DIR.parent), os.environ.get("PYTHONPATH")])
    with theirs:
        leader = subprocess.Popen(
            [sys.executable, "-P", "-m", cluster.__name__, str(theirs.fileno())],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(path)},
            stdin=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            process_group=0,
        )
    try:
        yield leader, ours
    finally:
        ours.close()
        with suppress(subprocess.TimeoutExpired):
            leader.wait(cluster.GRACE_SECONDS + 1)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader.pid, signal.SIGKILL)
        leader.wait()


def _watch(leader: subprocess.Popen[bytes], reports: Connection, stopping: Event) -> str:
    """Returns, with the reason, when the cluster should go."""
    pulse = Pulse(Conf.TIMEOUT)
    next_heartbeat = 0.0
    with suppress(EOFError):
        while leader.poll() is None and not stopping.is_set():
            if reports.poll(0.2):
                pulse.record(*reports.recv())
            elif pulse.silence() > PATIENCE_SECONDS:
                return "no longer take tasks"
            elif pulse.silence() > HEARTBEAT_SECONDS and monotonic() > next_heartbeat:
                async_task(cluster.heartbeat)
                next_heartbeat = monotonic() + HEARTBEAT_SECONDS
    return "have stopped"
