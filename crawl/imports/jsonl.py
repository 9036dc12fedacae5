"""Reads JSON Lines into numbered records."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from crawl.imports.report import FileError, RowError

MAX_LINE_LENGTH = 2_000_000
MAX_NESTING = 32

Record = dict[str, object]

_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_ARRAY_OF_OBJECTS = re.compile(r"\s*\[\s*(\{|$)")
_TOO_DEEP = f"nested more than {MAX_NESTING} levels deep"
# pandas and Python write NaN for a missing value. Tabs in strings are common in home-made files.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)


def read_records(path: Path) -> Iterator[tuple[int, Record | RowError]]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    number = 0
    try:
        # Bad bytes are escaped so that they cost their own line only.
        with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape") as file:
            for number, line in enumerate(_bounded_lines(file), 1):
                if number == 1 and _ARRAY_OF_OBJECTS.match(line):
                    raise FileError(
                        "is a JSON array, not one object a line; convert it with jq -c '.[]'"
                    )
                if line.strip() or len(line) > MAX_LINE_LENGTH:
                    try:
                        yield number, _parse(line)
                    except RowError as error:
                        yield number, error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise FileError(
            f"is cut short, damaged or not gzip; {number:,} lines could be read ({error})"
        ) from error
    except OSError as error:
        raise FileError(f"can't be read: {error.strerror}") from error


def _bounded_lines(file: IO[str]) -> Iterator[str]:
    """Yields only the start of an overlong line, so that none is ever held whole."""
    while line := file.readline(MAX_LINE_LENGTH + 1):
        yield line.removesuffix("\n")
        while line and not line.endswith("\n"):
            line = file.readline(MAX_LINE_LENGTH)


def _parse(line: str) -> Record:
    if len(line) > MAX_LINE_LENGTH:
        raise RowError(f"longer than {MAX_LINE_LENGTH:,} characters")
    if _UNDECODED_BYTE.search(line):
        raise RowError("not UTF-8 text; save the file as UTF-8")
    try:
        # Joining files leaves their byte-order marks in the middle.
        record = _DECODER.decode(line.removeprefix("\ufeff"))
    except RecursionError:
        raise RowError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise RowError(
            f"not JSON at column {error.colno} ({error.msg}); each line must be one whole object"
        ) from error
    except ValueError as error:
        raise RowError("holds a number with thousands of digits") from error
    if not isinstance(record, dict):
        raise RowError('not a JSON object such as {"title": "..."}')
    if line.count("[") + line.count("{") > MAX_NESTING and _is_too_deep(record):
        raise RowError(_TOO_DEEP)
    return record


def _is_too_deep(record: Record) -> bool:
    level: list[Record | list[object]] = [record]
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    return bool(level)
