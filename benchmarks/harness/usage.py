"""Samples what the processes that a benchmark started are using."""

from contextlib import suppress

import psutil


class Usage:
    def __init__(self) -> None:
        self.peak_bytes = 0
        # Kept by process, so that one which has ended still counts.
        self._seconds: dict[int, float] = {}

    @property
    def core_seconds(self) -> float:
        return sum(self._seconds.values())

    def sample(self) -> None:
        """Memory is the sum of resident sizes, which counts shared pages in each process."""
        resident = 0
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess), process.oneshot():
                times = process.cpu_times()
                self._seconds[process.pid] = times.user + times.system
                resident += process.memory_info().rss
        self.peak_bytes = max(self.peak_bytes, resident)
