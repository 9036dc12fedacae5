"""Scores the events of each labelled set, analysed whole with default settings."""

from pathlib import Path

from benchmarks.harness.installation import analysed
from benchmarks.harness.options import Options
from benchmarks.harness.sets import LabelFile
from benchmarks.harness.tables import SCORE_COLUMNS, Cell, print_table, score_cells


def measure(file: LabelFile, keep: Path | None) -> list[Cell]:
    with analysed(file.data_set, keep) as installation:
        scores = file.score(installation.result().events)
    return [file.name, len(file.labels), *score_cells(scores)]


def main() -> None:
    options = Options(__doc__, keep=True)
    arguments = options.read()
    files = options.label_files(arguments, "event")
    rows = (measure(file, arguments.keep) for file in files)
    print_table("Events", ["Labels", "Articles", *SCORE_COLUMNS], rows)


if __name__ == "__main__":
    main()
