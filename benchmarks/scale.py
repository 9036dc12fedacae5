"""Times a set, then an archive many times as long: its analysis, 100 more articles, and its pages.

The default set is pt-stream.
"""

from pathlib import Path

from benchmarks import pages, speed
from benchmarks.harness.archive import periods
from benchmarks.harness.installation import new_installation
from benchmarks.harness.options import Options
from benchmarks.harness.tables import print_table

_REQUESTS = 40
_PAGE_MS, _SEARCH_MS = 150, 500


def main() -> None:
    options = Options(__doc__, split=False)
    options.add_argument("--periods", type=int, default=10, help="how many times as long")
    options.add_argument("--keep", type=Path, metavar="DIR", help="move the data folder here")
    arguments = options.read(default_sets=["pt-stream"])
    for data_set in arguments.sets:
        rows, held = speed.hold_back(data_set.rows, speed.MORE_ARTICLES)
        with new_installation() as installation:
            speed.report(f"{len(rows):,} articles", speed.first_run(installation, rows))
        archive = list(periods(rows, arguments.periods))
        with new_installation() as installation:
            speed.report(f"{len(archive):,} articles", speed.first_run(installation, archive))
            speed.report("More articles", speed.more_articles(installation, held))
            timings = pages.rows(installation, _REQUESTS, _PAGE_MS, _SEARCH_MS)
            print_table("Reading", pages.COLUMNS, timings)
            if arguments.keep:
                installation.folder.rename(arguments.keep)


if __name__ == "__main__":
    main()
