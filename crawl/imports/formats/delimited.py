"""CSV, with whichever separator its header has."""

import csv
from collections.abc import Iterator
from typing import IO

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from crawl.imports.files import File
from crawl.imports.formats.records import Context, Records, is_undecoded, too_long, wrong_encoding
from crawl.imports.formats.tables import Header, Row, find_header, read_table, too_wide, top
from crawl.imports.limits import MAX_COLUMNS, MAX_RECORD_LENGTH
from crawl.imports.options import DELIMITERS
from crawl.imports.report import FileError, RowError

# What Excel writes. A wider choice takes Portuguese for Czech.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLE_BYTES = 1 << 20


def read_delimited(file: File, context: Context) -> Records:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_LENGTH))
    options = context.options
    encoding = options.encoding or _encoding(file)
    if encoding == "cp1252" and not options.encoding:
        context.warn(0, _("is read as Windows-1252; if its accents come out wrong, use --encoding"))

    def rows(delimiter: str) -> Iterator[Row]:
        return _rows(_Lines(file.text(encoding)), delimiter, encoding)

    def fit(delimiter: str) -> tuple[int, int]:
        try:
            return (find_header(top(rows(delimiter)), options) or Header(0, 0, 0))[:2]
        except FileError:
            return 0, 0

    # A single column fits them all, and then a tab splits no text.
    delimiter = DELIMITERS.get(options.delimiter) or max("\t,;|", key=fit)
    return read_table(rows(delimiter), context, is_delimited=True)


def _encoding(file: File) -> str:
    sample = file.open().read(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:
        sample = sample.rpartition(b"\n")[0]  # Not within a character.
    best = from_bytes(sample, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    return best.encoding if best else "utf-8"


def _is_utf8_misread(text: str) -> bool:
    """A file joined from two encodings must not turn `ção` into `Ã§Ã£o`."""
    return not text.isascii() and not is_undecoded(
        text.encode("cp1252").decode(errors="surrogateescape")
    )


class _Lines:
    """Feeds the CSV reader, and remembers the text of the row that it is on."""

    def __init__(self, file: IO[str]) -> None:
        self._file = file
        self._held: list[str] = []
        self._length = 0
        self.number = 0

    def __iter__(self) -> Iterator[str]:
        while line := self._file.readline(MAX_RECORD_LENGTH + 1):
            self.number += 1
            self._held.append(line)
            self._length += len(line)
            if self._length > MAX_RECORD_LENGTH:
                cause = _("%s; is a closing quote missing?") % too_long()
                raise FileError(
                    _("can't be read from line %(line)d on: %(cause)s")
                    % {"line": self.number - len(self._held) + 1, "cause": cause}
                )
            yield line.removeprefix("\ufeff")

    def take(self) -> str:
        text, self._held, self._length = "".join(self._held), [], 0
        return text


def _rows(lines: _Lines, delimiter: str, encoding: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number = lines.number + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            reason = _(
                "has a stray or unclosed quote, and is left out up to line %d; "
                "put the whole cell in quotes, and double those inside it"
            )
            yield number, RowError(reason % lines.number, lines.take())
            continue
        text = lines.take()
        if is_undecoded(text) or (encoding == "cp1252" and _is_utf8_misread(text)):
            yield number, RowError(wrong_encoding(encoding), text)
        elif len(cells) > MAX_COLUMNS and any(cells[MAX_COLUMNS:]):
            yield number, too_wide()
        elif any(map(str.strip, cells)) and not text.startswith("```"):
            yield number, cells
