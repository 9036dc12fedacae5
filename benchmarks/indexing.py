"""Builds an installation's search index again, and says how much of that is Whoosh's own code.

python -m benchmarks.indexing DATA_FOLDER
"""

import argparse
import os
import signal
import time
from pathlib import Path
from types import FrameType

import django

from benchmarks.harness.tables import print_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    os.environ["NEWSBROWSER_DATA_DIR"] = str(parser.parse_args().folder)
    os.environ["DJANGO_SETTINGS_MODULE"] = "newsbrowser.settings"
    django.setup()
    from stories.search import index

    in_whoosh, sampled = 0.0, 0.0

    def sample(signal_number: int, frame: FrameType | None) -> None:
        # Weighed by time, since a long call into C delays the signal.
        nonlocal in_whoosh, sampled
        before, sampled = sampled, time.process_time()
        if frame and frame.f_globals.get("__name__", "").startswith("whoosh"):
            in_whoosh += sampled - before

    index.clear()
    articles = index.pending()
    started = sampled = time.process_time()
    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, 0.002, 0.002)
    index.update()
    signal.setitimer(signal.ITIMER_PROF, 0)
    seconds = time.process_time() - started
    row = [f"{articles:,}", f"{seconds:.1f}", f"{in_whoosh / seconds:.0%}"]
    print_table("Search index", ("Articles", "CPU seconds", "In Whoosh"), [row])


if __name__ == "__main__":
    main()
