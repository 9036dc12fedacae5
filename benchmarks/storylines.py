"""Scores the storylines and links of each labelled set, analysed whole with default settings."""

from benchmarks import links
from benchmarks.harness.installation import analysed
from benchmarks.harness.options import Options
from benchmarks.harness.tables import SCORE_COLUMNS, Cell, print_table, score_cells

_LINK_COLUMNS = (
    "Labels",
    "Links between labelled events",
    "Link precision",
    "Storylines of several events",
    "Connectedness",
    "Through labelled events only",
    "With no links",
)
_NOTE = """\
An event's label is the commonest among its labelled articles. Connectedness is the mean share of \
a labelled storyline's events in the largest set that links connect, through any event. Through \
labelled events only, it says little where the labels are a sample, as in pt-stream. With no \
links, it is the floor: a lone event is half of a storyline of two."""


def link_cells(found: list[links.Link], labels: dict[int, str]) -> list[Cell]:
    labelled = links.between_labelled(found, labels)
    return [
        len(labelled),
        links.precision(found, labels),
        len(links.long_storylines(labels)),
        *(links.connectedness(allowed, labels) for allowed in (found, labelled, [])),
    ]


def main() -> None:
    options = Options(__doc__, keep=True)
    arguments = options.read()
    storyline_rows: list[list[Cell]] = []
    link_rows: list[list[Cell]] = []
    for file in options.label_files(arguments, "storyline"):
        with analysed(file.data_set, arguments.keep) as installation:
            result = installation.result()
            found = installation.query("SELECT earlier_id, later_id FROM stories_chainlink")
        scores = file.score(result.storylines)
        labels = links.event_labels(result.events, file.labels)
        storyline_rows.append([file.name, len(file.labels), *score_cells(scores)])
        link_rows.append([file.name, *link_cells(found, labels)])
    print_table("Storylines", ["Labels", "Articles", *SCORE_COLUMNS], storyline_rows)
    print_table("Links", _LINK_COLUMNS, link_rows)
    print(_NOTE)


if __name__ == "__main__":
    main()
