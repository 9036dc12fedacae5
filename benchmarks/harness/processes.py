"""Commands that run beside a benchmark, to be watched and killed."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.harness.installation import Installation

_PATIENCE_SECONDS = 600


class Running:
    def __init__(self, installation: Installation, *arguments: str | Path) -> None:
        self.log = installation.folder / "commands.log"
        with self.log.open("a") as log:
            self.process = installation.start(*arguments, stdout=log, stderr=log)
        self._root = psutil.Process(self.process.pid)

    @property
    def has_ended(self) -> bool:
        return self.process.poll() is not None

    def family(self) -> list[psutil.Process]:
        """The command's own process first."""
        with suppress(psutil.NoSuchProcess):
            return [self._root, *self._root.children(recursive=True)]
        return []

    def holder_of(self, lock: str) -> psutil.Process | None:
        """On SQLite, where a lock is an open file."""
        for process in self.family():
            with suppress(psutil.Error):
                if any(Path(file.path).name == f"{lock}.lock" for file in process.open_files()):
                    return process
        return None

    def kill_all(self) -> None:
        """As a power cut would: the workers too, who are a process group of their own."""
        kill(self.family())
        self.process.wait()


@contextmanager
def running(installation: Installation, *arguments: str | Path) -> Iterator[Running]:
    command = Running(installation, *arguments)
    try:
        yield command
    finally:
        command.kill_all()


def kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def wait_until(is_so: Callable[[], object], what: str, pause: float = 0.05) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not is_so():
        if time.monotonic() > deadline:
            sys.exit(f"Gave up waiting for {what}.")
        time.sleep(pause)
