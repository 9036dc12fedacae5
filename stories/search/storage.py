"""The index on disk: Whoosh's files, and a record of how far they reach."""

import json
import os
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from numpy.typing import NDArray
from whoosh import columns, fields, formats
from whoosh.index import open_dir

# Raise it when terms or fields change: an index of another version is built again.
VERSION = 1
TEXT = "text"
ARTICLE = "article"
_POSITION_TYPE = "I"


class Terms(fields.FieldType):
    """Takes ready-made terms. Whoosh's token pipeline and pickled positions are far slower."""

    def __init__(self) -> None:
        super().__init__(formats.Positions(), analyzer=None)

    def index(self, value: Any, **kwargs: Any) -> Iterator[tuple[bytes, int, float, bytes]]:
        found: defaultdict[bytes, list[int]] = defaultdict(list)
        for position, term in enumerate(value):
            if term:
                found[term].append(position)
        for term, places in found.items():
            yield term, len(places), 1.0, array(_POSITION_TYPE, places).tobytes()


def positions(posting_value: bytes) -> "array[int]":
    return array(_POSITION_TYPE, posting_value)


def schema() -> fields.Schema:
    return fields.Schema(**{ARTICLE: fields.COLUMN(columns.NumericColumn("q")), TEXT: Terms()})


def folder() -> Path:
    return Path(settings.DATA_DIR) / "search"


def open_index() -> Any:
    return open_dir(str(folder()), schema=schema())


def segment_readers(reader: Any) -> list[tuple[Any, int]]:
    """A reader for each segment, with the number of its first document."""
    return list(reader.leaf_readers()) if reader.doc_count_all() else []


def article_ids(segment_reader: Any) -> NDArray[np.int64]:
    """The article of each document in a segment."""
    column = segment_reader.column_reader(ARTICLE, translate=False)
    # Whoosh, pinned exactly, reads a column value by value: 1.5 ms for each thousand articles.
    raw = column._dbfile.get(column._basepos, 8 * segment_reader.doc_count_all())
    return np.frombuffer(raw, ">i8").astype(np.int64)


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
