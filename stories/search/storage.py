"""The index on disk: Whoosh's files, and a record of how far they reach."""

import json
import os
from array import array
from collections import defaultdict
from collections.abc import Generator, Iterator
from dataclasses import asdict, dataclass, field
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from numpy.typing import NDArray
from whoosh import columns, fields, formats
from whoosh.codec.whoosh3 import W3LeafMatcher
from whoosh.index import open_dir

# Raise it when terms or fields change: an index of another version is built again.
VERSION = 4
TEXT = "text"
RECORD = "record"
# What results are filtered and counted by, none of which changes without a new revision.
_RECORD = np.dtype(
    [("article", "<i8"), ("published", "<i8"), ("outlet", "<i8"), ("language", "S8")]
)
Records = NDArray[np.void]
NO_RECORDS: Records = np.empty(0, _RECORD)
# The body's words are counted from here. So a position tells title from body, and no phrase
# runs on from one into the other.
BODY_START = 1 << 30


class Terms(fields.FieldType):
    """Takes a title's and a body's ready-made terms: Whoosh's token pipeline is far slower."""

    def __init__(self) -> None:
        super().__init__(formats.Positions(), analyzer=None)  # type: ignore[arg-type]

    def index(
        self, value: Any, **kwargs: Any
    ) -> Generator[tuple[bytes, int, float, bytes], None, None]:
        found: defaultdict[bytes, list[int]] = defaultdict(list)
        title, body = value
        for position, term in chain(enumerate(title), enumerate(body, BODY_START)):
            found[term].append(position)
        for term, places in found.items():
            yield term, len(places), 1.0, array("I", places).tobytes()


def _blocks(segment_reader: Any, term: bytes) -> Iterator[tuple[Any, Any]]:
    """A term's documents and their packed positions, a block at a time. Deleted ones too.

    Whoosh, pinned exactly, otherwise takes several calls for each document.
    """
    matcher = segment_reader._terms.matcher(TEXT, term, segment_reader.schema[TEXT].format)
    if not isinstance(matcher, W3LeafMatcher):  # The few postings that are kept with their term.
        found, places = zip(*matcher.all_items(), strict=True)
        yield found, places
        return
    leaf: Any = matcher
    while leaf.is_active():
        leaf._read_data()
        gaps, _weights, places = leaf._data
        yield np.cumsum(gaps), places
        leaf._next_block()


def documents(segment_reader: Any, term: bytes) -> NDArray[np.int64]:
    return np.concatenate([found for found, _ in _blocks(segment_reader, term)])


def occurrences(segment_reader: Any, term: bytes) -> NDArray[np.int64]:
    """Each use of a term in a segment, as `document << 32 | position`."""
    found, packed = zip(*_blocks(segment_reader, term), strict=True)
    places = list(chain.from_iterable(packed))
    uses = np.fromiter(map(len, places), np.int64) // 4
    positions = np.frombuffer(b"".join(places), np.uint32)
    return np.asarray(np.repeat(np.concatenate(found) << 32, uses) | positions, np.int64)


def schema() -> fields.Schema:
    column = columns.FixedBytesColumn(_RECORD.itemsize)  # type: ignore[no-untyped-call]
    return fields.Schema(**{RECORD: fields.COLUMN(column), TEXT: Terms()})


def folder() -> Path:
    return Path(settings.DATA_DIR) / "search"


def open_index() -> Any:
    return open_dir(str(folder()), schema=schema())


def segment_readers(reader: Any) -> list[tuple[Any, int]]:
    """A reader for each segment, with the number of its first document."""
    return list(reader.leaf_readers()) if reader.doc_count_all() else []


def record(article: int, published: datetime, outlet: int, language: str) -> bytes:
    values = (article, int(published.timestamp()), outlet, language.encode())
    return np.array(values, _RECORD).tobytes()


def records(segment_reader: Any) -> Records:
    """The record of each document in a segment."""
    column = segment_reader.column_reader(RECORD, translate=False)
    # Whoosh reads a column value by value: 1.5 ms for each thousand articles.
    raw = column._dbfile.get(column._basepos, _RECORD.itemsize * segment_reader.doc_count_all())
    return np.frombuffer(raw, _RECORD)


@dataclass
class State:
    revision: int = 0
    # The stemmers in use. A query is stemmed with each.
    languages: list[str] = field(default_factory=list)
    version: int = VERSION

    @classmethod
    def load(cls) -> "State | None":
        """None unless there is an index of this version."""
        try:
            state = cls(**json.loads((folder() / "state.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return None
        return state if state.version == VERSION else None

    def save(self) -> None:
        draft = folder() / "state.draft"
        draft.write_text(json.dumps(asdict(self)))
        # Whoosh doesn't sync, and after a power cut the cursor must not be ahead of the index.
        for path in folder().iterdir():
            if path.is_file():
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
        draft.replace(folder() / "state.json")
