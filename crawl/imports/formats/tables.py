"""Rows of cells to records, for CSV and workbooks alike."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from django.utils.translation import gettext as _

from crawl.cells import unguarded
from crawl.imports.formats.records import Context, Records
from crawl.imports.headings import EXPORT_COLUMNS, PROBLEM_COLUMN, fold, meanings, positions
from crawl.imports.limits import MAX_COLUMNS, MAX_ROWS_ABOVE_HEADER
from crawl.imports.options import Options
from crawl.imports.report import FileError, Record, RowError, quoted

Row = tuple[int, list[str] | RowError]

# The key of a rejected record's cells that have no heading.
SURPLUS = "surplus"

_WHOLE_NUMBER = re.compile(r"\d+\.0")
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d\d")
_ERROR_VALUE = re.compile(
    r"#(N/[AD]|(NAME|NOME)\?|(REF|VALUE|VALOR|DIV/0|NUM|NÚM|NULL|NULO)!|#{4,})"
)


class Header(NamedTuple):
    """Of two candidates, the greater is the likelier."""

    fields: int
    width: int
    rows_above: int


def top(rows: Iterator[Row]) -> list[Row]:
    return list(islice(rows, MAX_ROWS_ABOVE_HEADER + 1))


def find_header(rows: Iterable[Row], options: Options) -> Header | None:
    """The first of the rows that name most fields. A title or notes may stand above it."""
    candidates = []
    for index, (_number, cells) in enumerate(rows):
        found = {} if isinstance(cells, RowError) else meanings(cells, options.columns)
        if isinstance(cells, list) and ("title" in found or "body" in found):
            candidates.append(Header(len(found), len(cells), index))
    return max(candidates, key=lambda header: header.fields, default=None)


def no_header() -> FileError:
    return FileError(
        _(
            "has no header row with a title or body column (title, título, body, texto); "
            "add one, or name the column with --column title=HEADING"
        )
    )


def too_wide() -> RowError:
    return RowError(_("has more than %d columns") % MAX_COLUMNS)


def read_table(rows: Iterator[Row], context: Context, *, is_delimited: bool) -> Records:
    first = top(rows)
    header = find_header(first, context.options)
    if not header:
        raise next((FileError(row) for _n, row in first if isinstance(row, RowError)), no_header())
    number, headings = first[header.rows_above]
    assert isinstance(headings, list)
    table = _Table(headings, context.options, is_delimited)
    context.ignore(number, table.unused_headings())
    if header.rows_above:
        context.warn(number, _("is taken as the header; what stands above it is left out"))
    for number, cells in chain(first[header.rows_above + 1 :], rows):
        if isinstance(cells, RowError):
            yield number, cells
        # Joined files repeat their header.
        elif cells[1:] != headings[1:] or cells[0].lstrip("\ufeff") != headings[0]:
            if is_delimited and len(cells) <= max(table.columns.values()):
                context.warn(number, _("has fewer cells than the header; the rest count as empty"))
            yield number, table.record(cells)


class _Table:
    def __init__(self, headings: Sequence[str], options: Options, is_delimited: bool) -> None:
        try:
            self.columns = positions(headings, options.columns)
        except RowError as error:
            raise FileError(error) from error
        for heading in options.columns.values():
            if fold(heading) not in map(fold, headings):
                raise FileError(_("has no column %s, which --column names") % quoted(heading))
        self._headings = headings
        self._width = max(place for place, text in enumerate(headings, 1) if text.strip())
        self._is_delimited = is_delimited
        self._is_export = set(EXPORT_COLUMNS) <= set(headings)
        self._is_guarded = self._is_export or PROBLEM_COLUMN in headings

    def unused_headings(self) -> list[str]:
        used = set(self.columns.values())
        return [text.strip() for place, text in enumerate(self._headings) if place not in used]

    def record(self, cells: list[str]) -> Record | RowError:
        if self._is_guarded:
            cells = list(map(unguarded, cells))
        values = {name: cells[place] for name, place in self.columns.items() if place < len(cells)}
        record: Record = {**values}
        # In a workbook, a note beside the table moves no cell.
        if self._is_delimited and "".join(surplus := cells[self._width :]).strip():
            return RowError(
                _(
                    "has more cells than the header; put text that holds the separator in quotes, "
                    "or name the separator with --delimiter"
                ),
                record | {SURPLUS: surplus},
            )
        if _ROUNDED_NUMBER.fullmatch(given_id := values.get("id", "").strip()):
            return RowError(_("id %s has lost digits; write it as text") % given_id, record)
        if self._is_export:
            if not (tags := values.get("tags", "")).startswith("["):
                record["tags"] = tags.split("|")
            return record
        for name, value in values.items():
            if value.startswith("#") and _ERROR_VALUE.fullmatch(value):
                reason = _("%(field)s holds the spreadsheet error %(value)s")
                return RowError(reason % {"field": name, "value": value}, record)
        if _WHOLE_NUMBER.fullmatch(given_id):
            record["id"] = given_id.removesuffix(".0")
        return record
