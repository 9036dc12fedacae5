"""Brings the search index up to date."""

import logging
import shutil
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Max
from whoosh.codec.whoosh3 import W3Codec
from whoosh.index import create_in

from crawl import locks
from crawl.models import Article, RevisionCounter
from dedup.terms.extraction import language_of
from dedup.terms.record import Text
from stories.search import merging, storage, vocabulary, words
from stories.search.storage import State

logger = logging.getLogger(__name__)

# A batch becomes one segment, and takes about two seconds.
BATCH_ARTICLES = 12_000
BATCH_CHARACTERS = 3_000_000


class _Document(NamedTuple):
    article: int
    revision: int
    language: str
    title: str
    body: str
    record: bytes


def pending() -> int:
    """How many articles `update` has yet to index."""
    state = _usable_state() or State()
    return Article.objects.filter(revision__gt=state.revision).count()


def lock() -> locks.Lock:
    return locks.lock("search-index")


def clear() -> None:
    with lock():
        if storage.folder().exists():
            shutil.rmtree(storage.folder())


def update(
    advance: Callable[[int], None] = lambda count: None, deadline: float | None = None
) -> bool:
    """Indexes new and changed articles. False if `time.monotonic()` passed the deadline first.

    A call that finds nothing new merges the small segments that earlier calls left.
    """
    try:
        held = lock().acquire(None if deadline is None else max(0, deadline - time.monotonic()))
    except locks.Timeout:
        return False
    with held:
        return _catch_up(advance, deadline)


def _catch_up(advance: Callable[[int], None], deadline: float | None) -> bool:
    state = _usable_state() or _start_afresh()
    batch = _next_batch(state.revision)
    if not batch and not _passed(deadline):
        _compact()
    while batch:
        _write(batch)
        state.revision = batch[-1].revision
        state.languages = sorted({*state.languages, *(document.language for document in batch)})
        state.save()
        advance(len(batch))
        batch = _next_batch(state.revision)
        if batch and _passed(deadline):
            return False
    return True


def _passed(deadline: float | None) -> bool:
    return deadline is not None and time.monotonic() > deadline


def _usable_state() -> State | None:
    state = State.load()
    if state is None:
        return None
    newest = max(
        RevisionCounter.objects.aggregate(last=Max("last"))["last"] or 0,
        Article.objects.aggregate(last=Max("revision"))["last"] or 0,
    )
    if state.revision > newest:  # The database was replaced by an older one.
        return None
    try:
        storage.open_index().reader().close()
    except Exception as error:  # Damaged files fail in many ways, unpickling among them.
        logger.warning("The search index is damaged and will be built again: %r", error)
        return None
    return state


def _start_afresh() -> State:
    clear()
    storage.folder().mkdir(parents=True)
    create_in(str(storage.folder()), storage.schema())
    state = State()
    state.save()
    return state


def _next_batch(after: int) -> list[_Document]:
    rows = (
        Article.objects.filter(revision__gt=after)
        .order_by("revision")
        .values_list(
            *("pk", "revision", "published", "source", "lang", "title", "body"),
            *("terms__revision", "terms__lang"),
        )
    )[:BATCH_ARTICLES]
    batch, characters = [], 0
    for row in rows.iterator(chunk_size=500):
        pk, revision, published, outlet, stated, title, body, analysed, detected = row
        # An article may arrive between the analysis and the indexing.
        lang = detected if analysed == revision else language_of(Text(title, body, lang=stated))
        record = storage.record(pk, published, outlet, lang)
        batch.append(_Document(pk, revision, words.stemming_language(lang), title, body, record))
        characters += len(title) + len(body)
        if characters >= BATCH_CHARACTERS:
            break
    return batch


def _writer() -> Any:
    codec = W3Codec(blocklimit=512, compression=0)  # type: ignore[no-untyped-call]
    return storage.open_index().writer(codec=codec, limitmb=256)


def _write(batch: list[_Document]) -> None:
    written: set[str] = set()
    with _writer() as writer:
        writer.mergetype = merging.policy(merging.BUSY_BUDGET)
        _delete_earlier_versions(writer, [document.article for document in batch])
        for document in batch:
            parts = [words.WORD.findall(text) for text in (document.title, document.body)]
            written.update(*parts)
            terms = [[words.term(word, document.language) for word in part] for part in parts]
            writer.add_document(**{storage.RECORD: document.record, storage.TEXT: terms})
    vocabulary.add(written)


def _delete_earlier_versions(writer: Any, articles: list[int]) -> None:
    with writer.reader() as reader:
        for segment_reader, offset in storage.segment_readers(reader):
            stored = storage.records(segment_reader)["article"]
            for number in np.flatnonzero(np.isin(stored, articles)):
                writer.delete_document(offset + int(number))


def _compact() -> None:
    with storage.open_index().reader() as reader:
        segments = [leaf.segment() for leaf, _ in storage.segment_readers(reader)]
    if merging.mergeable(segments, merging.IDLE_BUDGET):
        with _writer() as writer:
            writer.mergetype = merging.policy(merging.IDLE_BUDGET)
