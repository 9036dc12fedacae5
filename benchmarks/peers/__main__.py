"""Scores the product beside general clustering and the variants of its two source papers.

MiniLM needs sentence-transformers, which is not among the project's dependencies.
"""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from benchmarks.harness.installation import analysed
from benchmarks.harness.options import Options
from benchmarks.harness.sets import Grouping, LabelFile
from benchmarks.harness.tables import print_table
from benchmarks.peers import baselines, near_duplicates, pairing
from benchmarks.peers.method import WHOLE_SET, Method

_FAMILIES = ("plain", "minilm", "papers", "product")
_NOTE = """\
Only labelled articles are scored. "Clusters" says what a method was given: those alone, every \
article of their days and the day on either side, or the whole set. The papers' variants decide \
on the product's candidate pairs, and their classifiers are fitted on the set's train files, or \
else on pt-stream's."""


def product(keep: Path | None, file: LabelFile) -> Grouping:
    with analysed(file.data_set, keep) as installation:
        return installation.result().by(file.column)


def methods(column: str, arguments: Namespace) -> Iterator[Method]:
    if "plain" not in arguments.skip:
        yield from baselines.PLAIN
    if "minilm" not in arguments.skip:
        yield from baselines.EMBEDDINGS
    if "papers" not in arguments.skip and column == "event":
        yield from pairing.METHODS
        yield from near_duplicates.METHODS
    if "product" not in arguments.skip:
        yield Method("Newsbrowser", WHOLE_SET, partial(product, arguments.keep))


def compare(title: str, files: list[LabelFile], chosen: Iterator[Method]) -> None:
    scores = {one: [file.score(one.group(file)).b_cubed for file in files] for one in chosen}
    for heading, measure in (("F1", "f1"), ("precision", "precision")):
        print_table(
            f"{title}, B-cubed {heading}",
            ["Method", "Clusters", *(file.name for file in files)],
            (
                [method.name, method.clusters, *(getattr(score, measure) for score in row)]
                for method, row in scores.items()
            ),
        )


def main() -> None:
    options = Options(__doc__, keep=True)
    options.add_argument("--skip", action="append", choices=_FAMILIES, default=[], help="repeats")
    arguments = options.read()
    if "minilm" not in arguments.skip and not find_spec("sentence_transformers"):
        options.error("install sentence-transformers, or pass --skip minilm")
    files = options.label_files(arguments, "event", "storyline")
    for column, title in (("event", "Events"), ("storyline", "Storylines")):
        if chosen := [file for file in files if file.column == column]:
            compare(title, chosen, methods(column, arguments))
    print(_NOTE)


if __name__ == "__main__":
    main()
