"""Keeps the index with Whoosh. Segments are merged by indexing their articles again together."""

import logging
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from whoosh.index import create_in, open_dir

from stories.search import words
from stories.search.files import codec, inversion
from stories.search.files.manifest import Manifest, folder
from stories.search.files.segments import Segment
from stories.search.query import Query
from stories.search.storage import NO_RECORDS, Document, Records, Reread, State, UnreadableError

logger = logging.getLogger(__name__)

# Bytes that one merge may rewrite, beside new articles and when there are none.
_BUSY_BUDGET = 1_000_000
_IDLE_BUDGET = 16_000_000
_FEWEST_WORTH_MERGING = 4


class WhooshEngine:
    def state(self) -> State | None:
        manifest = Manifest.load()
        return State(manifest.revision, manifest.languages) if manifest else None

    def search(self, queries: list[Query | None], seconds: float) -> list[Records]:
        languages, deadline = _manifest().languages, time.monotonic() + seconds
        try:
            with _segment_readers() as readers:
                segments = [Segment(reader, languages, deadline) for reader in readers]
                return [
                    np.concatenate([NO_RECORDS, *(each.records(query) for each in segments)])
                    for query in queries
                ]
        except TimeoutError:
            raise
        except Exception as error:  # Files that are damaged or being rebuilt fail in many ways.
            logger.warning("The search index could not be read: %r", error)
            raise UnreadableError(repr(error)) from error

    def vocabulary_stamp(self) -> object:
        return _words_file().exists() and (_words_file(), _words_file().stat().st_mtime_ns)

    def vocabulary(self) -> list[str]:
        """In a plain file, since Whoosh takes a second to list its terms."""
        path = _words_file()
        return path.read_text("utf-8", errors="ignore").split() if path.exists() else []

    def check(self, thoroughly: bool) -> None:
        try:
            _words_file().stat()
            with _segment_readers() as readers:
                altered = thoroughly and _manifest().altered([_name(each) for each in readers])
        except Exception as error:  # Unpickling is among the ways.
            raise UnreadableError(repr(error)) from error
        if altered:
            raise UnreadableError(f"{altered[0]} has changed")

    def create(self) -> None:
        folder().mkdir(parents=True)
        create_in(str(folder()), codec.schema())
        _words_file().touch()
        Manifest().save([])

    def clear(self) -> None:
        (folder() / "state.json").unlink(missing_ok=True)
        if folder().exists():
            shutil.rmtree(folder())

    def write(self, documents: list[Document], state: State) -> None:
        manifest = _manifest()
        manifest.revision, manifest.languages = state.revision, state.languages
        self._commit(manifest, [document.article for document in documents], documents)

    def remove(self, articles: Collection[int]) -> None:
        self._commit(_manifest(), articles, [])

    def tidy(self, read: Reread, briefly: bool) -> None:
        with _segment_readers() as readers:
            chosen = _mergeable(readers, _BUSY_BUDGET if briefly else _IDLE_BUDGET)
            if not (chosen or briefly):
                chosen = [one for one in readers if one.doc_count() < one.doc_count_all() / 2][:1]
            articles = _articles(chosen)
        if articles:
            self._commit(_manifest(), articles, read(articles))

    def purge(self, read: Reread) -> bool:
        with _segment_readers() as readers:
            articles = _articles([each for each in readers if each.has_deletions()][:1])
        if articles:
            self._commit(_manifest(), articles, read(articles))
            return False
        with _segment_readers() as readers:
            used = {words.form(term.decode()) for each in readers for term in codec.terms(each)}
        draft = _words_file().with_suffix(".draft")
        kept = [f"{word}\n" for word in self.vocabulary() if words.fold(word) in used]
        draft.write_text("".join(kept), "utf-8")
        draft.replace(_words_file())
        return True

    def _commit(self, manifest: Manifest, old: Collection[int], new: list[Document]) -> None:
        with _open().writer() as writer:
            writer.mergetype = lambda _, segments: [each for each in segments if each.doc_count()]
            with writer.reader() as whole:
                for reader, offset in whole.leaf_readers() if whole.doc_count_all() else []:
                    for number in _numbers(reader, old):
                        writer.delete_document(offset + number)
            if new:
                postings = inversion.invert(new)
                codec.add(writer, [document.record for document in new], postings)
                unknown = words.for_vocabulary(postings.written).difference(self.vocabulary())
                with _words_file().open("a", encoding="utf-8") as file:
                    file.writelines(f"{word}\n" for word in sorted(unknown))
        with _segment_readers() as readers:
            manifest.save([_name(reader) for reader in readers])


def _manifest() -> Manifest:
    if manifest := Manifest.load():
        return manifest
    raise UnreadableError("there is no index")


def _words_file() -> Path:
    return folder() / "words.txt"


def _open() -> Any:
    index = open_dir(str(folder()), schema=codec.schema())
    # Whoosh copies a mapped file whole as it opens it, where a search needs a few pages.
    index.storage.supports_mmap = False
    return index


@contextmanager
def _segment_readers() -> Iterator[list[Any]]:
    with _open().reader() as whole:
        yield [reader for reader, _ in whole.leaf_readers()] if whole.doc_count_all() else []


def _name(reader: Any) -> str:
    return f"{reader.segment().segment_id()}.seg"


def _numbers(reader: Any, articles: Collection[int]) -> list[int]:
    held = np.isin(codec.records(reader)["article"], list(articles))
    return [int(number) for number in np.flatnonzero(held)]


def _articles(readers: list[Any]) -> list[int]:
    held = (Segment(reader, [], 0).records(None)["article"] for reader in readers)
    return [article for articles in held for article in articles.tolist()]


def _mergeable(readers: list[Any], budget: int) -> list[Any]:
    """The smallest segments that fit the budget together. A far larger one is left alone."""
    sizes = {reader: (folder() / _name(reader)).stat().st_size for reader in readers}
    chosen: list[Any] = []
    total = 0
    for reader in sorted(readers, key=sizes.__getitem__):
        is_outsized = len(chosen) >= _FEWEST_WORTH_MERGING and sizes[reader] > total
        if is_outsized or total + sizes[reader] > budget:
            break
        chosen.append(reader)
        total += sizes[reader]
    return chosen if len(chosen) >= _FEWEST_WORTH_MERGING else []
