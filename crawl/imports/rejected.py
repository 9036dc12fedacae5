"""Writes rejected rows with their reasons, as a file to mend and import."""

import json
from collections.abc import Iterable, Iterator

from crawl import cells
from crawl.imports.formats.tables import SURPLUS
from crawl.imports.headings import FIELD_NAMES, PROBLEM_COLUMN
from crawl.imports.report import Problem
from crawl.text import plain_line

_COLUMNS = (*FIELD_NAMES, "time")


def is_table(file_name: str) -> bool:
    return file_name.lower().removesuffix(".gz").endswith((".csv", ".tsv", ".txt", ".xlsx"))


def rejected_file(problems: Iterable[Problem], *, as_table: bool) -> Iterator[bytes]:
    if as_table:
        chunks = cells.csv_chunks((PROBLEM_COLUMN, *_COLUMNS), map(_cells, problems))
    else:
        chunks = map(_lines, problems)
    # Bytes that could not be decoded show as escapes, where they can be found and mended.
    return (chunk.encode(errors="backslashreplace") for chunk in chunks)


def _cells(problem: Problem) -> list[object]:
    """What fits no column goes after the last, so that the row is rejected until it is mended."""
    row = problem.row if isinstance(problem.row, dict) else {SURPLUS: [problem.row]}
    surplus = row.get(SURPLUS)
    return [str(problem), *map(row.get, _COLUMNS), *(surplus if isinstance(surplus, list) else ())]


def _lines(problem: Problem) -> str:
    row = problem.row or ""
    line = json.dumps(row, ensure_ascii=False) if isinstance(row, dict) else row.strip()
    return f"// {plain_line(str(problem))}\n{line}\n"
