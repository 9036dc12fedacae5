"""Keeps the index's segments few, at a bounded cost for each commit."""

from collections.abc import Callable
from typing import Any

from whoosh.reading import SegmentReader

from stories.search import storage

# Bytes that one commit may rewrite: about 0.15 s beside new articles, and 3 s when idle.
BUSY_BUDGET = 400_000
IDLE_BUDGET = 8_000_000
_FEWEST_WORTH_MERGING = 4


def mergeable(segments: list[Any], budget: int) -> list[Any]:
    """The smallest segments that fit the budget together."""
    chosen = []
    for segment in sorted(segments, key=_size):
        budget -= _size(segment)
        if budget < 0:
            break
        chosen.append(segment)
    return chosen if len(chosen) >= _FEWEST_WORTH_MERGING else []


def policy(budget: int) -> Callable[[Any, list[Any]], list[Any]]:
    """A `mergetype` for Whoosh's commit."""

    def merge(writer: Any, segments: list[Any]) -> list[Any]:
        alive = [segment for segment in segments if segment.doc_count()]
        chosen = mergeable(alive, budget)
        for segment in chosen:
            with SegmentReader(writer.storage, writer.schema, segment) as reader:
                writer.add_reader(reader)
        return [segment for segment in alive if segment not in chosen]

    return merge


def _size(segment: Any) -> int:
    return (storage.folder() / f"{segment.segment_id()}.seg").stat().st_size
