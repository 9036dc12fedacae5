"""How a Whoosh segment holds postings here: as one array, into which its term dictionary points.

Whoosh's own format takes several Python calls for each word written and each document read.
This is the one module that reaches into Whoosh, which is pinned exactly.
"""

from collections.abc import Iterator
from struct import Struct
from typing import Any

import numpy as np
from whoosh import columns, fields, formats

from stories.search import storage
from stories.search.files.inversion import Integers, Postings

TEXT = "text"
RECORD = "record"
_FIELD_BYTES = 2
_OCCURRENCE = np.dtype("<i8")
# Where a term's occurrences start in the array, and how many there are.
_EXTENT = Struct("<II")


def schema() -> fields.Schema:
    column = columns.FixedBytesColumn(storage.RECORD.itemsize)  # type: ignore[no-untyped-call]
    text = fields.FieldType(formats.Positions(), analyzer=None)  # type: ignore[arg-type]
    return fields.Schema(**{RECORD: fields.COLUMN(column), TEXT: text})


def add(writer: Any, records: list[bytes], postings: Postings) -> None:
    """Fills the writer's new segment."""
    documents, column = writer.perdocwriter, writer.schema[RECORD].column_type
    for number, record in enumerate(records):
        documents.start_doc(number)
        documents.add_column_value(RECORD, column, record)
        documents.finish_doc()
    writer.docnum, writer._added = len(records), True

    field = writer.fieldwriter
    field.start_field(TEXT, writer.schema[TEXT])
    field._postfile.write(postings.occurrences.astype(_OCCURRENCE).tobytes())
    prefix, start = field._fieldid.to_bytes(_FIELD_BYTES), 0
    for term, count in zip(postings.terms, postings.counts.tolist(), strict=True):
        field._tindex.add(prefix + term, _EXTENT.pack(start, count))
        start += count
    field.finish_field()


def terms(segment_reader: Any) -> Iterator[bytes]:
    keys = segment_reader._terms._tindex.keys()
    return (key[_FIELD_BYTES:] for key in keys)


def occurrences(segment_reader: Any, term: bytes) -> Integers:
    """Each use of a term in a segment, as `document << 32 | position`. In deleted ones too."""
    dictionary = segment_reader._terms
    start, count = _EXTENT.unpack(dictionary._tindex[dictionary._keycoder(TEXT, term)])
    raw = dictionary._postfile.get(start * _OCCURRENCE.itemsize, count * _OCCURRENCE.itemsize)
    return np.frombuffer(raw, _OCCURRENCE)


def records(segment_reader: Any) -> storage.Records:
    """The record of each document in a segment."""
    column = segment_reader.column_reader(RECORD, translate=False)
    # Whoosh reads a column value by value: 1.5 ms for each thousand articles.
    size = storage.RECORD.itemsize * segment_reader.doc_count_all()
    return np.frombuffer(column._dbfile.get(column._basepos, size), storage.RECORD)
