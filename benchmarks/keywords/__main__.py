"""Scores keywords on pt-keyphrases, people on pt-names and categories on pt-stream.

Only the categories have a train split. No command prints these for single articles, so they are
read in this process.
"""

from functools import partial

from benchmarks.harness.options import Options
from benchmarks.keywords import categories, keyphrases, people
from dedup.text import downloads

_TESTS = {"pt-keyphrases": keyphrases.report, "pt-names": people.report}


def main() -> None:
    options = Options(__doc__)
    arguments = options.read(default_sets=[*_TESTS, "pt-stream"])
    reports = dict(_TESTS) if arguments.split == "test" else {}
    reports["pt-stream"] = partial(categories.report, split=arguments.split)
    sets = [data_set for data_set in arguments.sets if data_set.name in reports]
    if not sets:
        options.error(f"the sets with a {arguments.split} split are {', '.join(reports)}")
    downloads.fetch("pt")
    for data_set in sets:
        reports[data_set.name](data_set)


if __name__ == "__main__":
    main()
