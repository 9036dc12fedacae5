"""Counts this machine's runs that died without getting anywhere, as after a crash in native code.

The count only makes a run careful, and so may be lost or wrong. It never blames an article.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.conf import settings

from stories.analysis.runs import Run

# One is a kill or a restart, and not worth slowing down for.
_SUSPICIOUS = 2


@contextmanager
def counted(run: Run) -> Iterator[tuple[Run, bool]]:
    """The run to go on with, and whether to take care. The caller holds the analysis' lock."""
    # A byte for each run. Only a death leaves the file behind.
    tally = settings.DATA_DIR / "unfinished-analyses"

    def advance(steps: int) -> None:
        tally.write_bytes(b".")
        run.advance(steps)

    with tally.open("ab") as file:
        earlier = file.tell()
        file.write(b".")
    try:
        yield replace(run, advance=advance), earlier >= _SUSPICIOUS
    finally:
        tally.unlink(missing_ok=True)
