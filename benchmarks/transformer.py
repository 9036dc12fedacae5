"""Times import and the whole analysis beside a transformer that merely embeds the same articles.

It needs sentence-transformers. The default sets are pt-stream and pt-fulltext.
"""

import time
from collections.abc import Iterator
from random import Random

from benchmarks.harness.installation import new_installation
from benchmarks.harness.options import Options
from benchmarks.harness.sets import DataSet
from benchmarks.harness.tables import Cell, print_table
from benchmarks.peers.baselines import embed
from dedup.parallel import usable_cores

COLUMNS = ("Set", "Articles", "Ours, s", "Ours, a second", "Embedded", "MiniLM, a second", "Times")


def our_seconds(data_set: DataSet) -> float:
    """From a new data folder, with every process' start."""
    with new_installation() as installation:
        start = time.perf_counter()
        installation.load(data_set.file)
        return time.perf_counter() - start


def compared(sets: list[DataSet], sample: int | None) -> Iterator[list[Cell]]:
    ours = [our_seconds(data_set) for data_set in sets]
    for data_set, seconds in zip(sets, ours, strict=True):
        articles = data_set.corpus.articles
        chosen = Random(0).sample(articles, min(sample or len(articles), len(articles)))
        embed(chosen[:32])  # Loading the model is not counted against it.
        start = time.perf_counter()
        embed(chosen)
        rate, theirs = len(articles) / seconds, len(chosen) / (time.perf_counter() - start)
        figures = round(rate), len(chosen), f"{theirs:.1f}", f"{rate / theirs:.1f}"
        yield [data_set.name, len(articles), f"{seconds:.1f}", *figures]


def main() -> None:
    options = Options(__doc__, split=False)
    options.add_argument("--sample", type=int, help="embed only this many articles, at random")
    arguments = options.read(default_sets=["pt-stream", "pt-fulltext"])
    print_table(f"On {usable_cores()} cores", COLUMNS, compared(arguments.sets, arguments.sample))


if __name__ == "__main__":
    main()
