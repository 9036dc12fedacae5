"""Markdown output."""

from collections.abc import Iterable, Sequence

from benchmarks.harness.sets import Scores

Cell = str | int | float | None

SCORE_COLUMNS = ("B-cubed precision", "B-cubed recall", "B-cubed F1", "Pairwise F1")


def score_cells(scores: Scores) -> tuple[float, ...]:
    return (*scores.b_cubed, scores.b_cubed.f1, scores.pairwise.f1)


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Prints each row as it comes, since one may take minutes."""
    print(f"## {title}\n")
    _print_row(columns)
    _print_row(["---", *["---:"] * (len(columns) - 1)])
    for row in rows:
        _print_row(row)
    print(flush=True)


def _print_row(cells: Sequence[Cell]) -> None:
    print(f"| {' | '.join(map(_text, cells))} |", flush=True)


def _text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.3f}"
    if isinstance(cell, int):
        return f"{cell:,}"
    return "–" if cell is None else cell
