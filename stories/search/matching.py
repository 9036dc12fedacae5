"""Finds the articles that answer a query. Filtering, folding and counting happen outside Whoosh."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from stories.search import storage, words
from stories.search.query import AllOf, AnyOf, Not, Phrase, Query, QueryError

logger = logging.getLogger(__name__)

MOST_SECONDS = 2.0


def matching_records(query: Query | None) -> storage.Records:
    """Without a query, those of all articles."""
    with _segments() as segments:
        return np.concatenate([storage.NO_RECORDS, *(each.records(query) for each in segments)])


def frequencies(folded: list[str], exact: bool) -> dict[str, int]:
    """How many articles have each word."""
    with _segments() as segments:
        return {
            word: sum(len(each.records(Phrase((word,), exact))) for each in segments)
            for word in dict.fromkeys(folded)
        }


@contextmanager
def _segments() -> Iterator[list["_Segment"]]:
    state = storage.State.load()
    if state is None:
        raise _not_ready()
    deadline = time.monotonic() + MOST_SECONDS
    try:
        index = storage.open_index()
        # Whoosh copies a mapped file whole as it opens it, where a search needs a few pages.
        index.storage.supports_mmap = False
        with index.reader() as reader:
            leaves = storage.segment_readers(reader)
            yield [_Segment(leaf, state.languages, deadline) for leaf, _offset in leaves]
    except QueryError:
        raise
    except Exception as error:  # Files that are damaged or being rebuilt fail in many ways.
        logger.exception("The search index could not be read")
        raise _not_ready() from error


def _not_ready() -> QueryError:
    return QueryError(_("Search will be ready once the articles have been indexed."))


class _Segment:
    def __init__(self, reader: Any, languages: list[str], deadline: float) -> None:
        self.reader = reader
        self.languages = languages
        self.deadline = deadline
        self.stored = storage.records(reader)

    def records(self, query: Query | None) -> storage.Records:
        hits = self.hits(query) if query else np.ones(len(self.stored), np.bool_)
        hits[list(self.reader.deleted_docs_set)] = False
        return self.stored.compress(hits)

    def hits(self, query: Query) -> NDArray[np.bool_]:
        """For each document, whether it matches."""
        match query:
            case AllOf(parts):
                return np.asarray(np.all([self.hits(part) for part in parts], axis=0))
            case AnyOf(parts):
                return np.asarray(np.any([self.hits(part) for part in parts], axis=0))
            case Not(part):
                return ~self.hits(part)
        hits = np.zeros(self.reader.doc_count_all(), np.bool_)
        if len(query.words) > 1 or query.in_title:
            hits[self._starts(query) >> 32] = True
        else:
            for term in self._terms(query.words[0], query.exact):
                hits[storage.documents(self.reader, term)] = True
        return hits

    def _starts(self, phrase: Phrase) -> NDArray[np.int64]:
        first, *others = phrase.words
        starts = self._occurrences(first, phrase.exact)
        if phrase.in_title:
            starts = starts[starts & storage.BODY_START == 0]
        for distance, word in enumerate(others, 1):
            if starts.size:
                starts = starts[np.isin(starts + distance, self._occurrences(word, phrase.exact))]
        return starts

    def _occurrences(self, word: str, exact: bool) -> NDArray[np.int64]:
        found = [storage.occurrences(self.reader, term) for term in self._terms(word, exact)]
        return np.concatenate([np.empty(0, np.int64), *found])

    def _terms(self, word: str, exact: bool) -> list[bytes]:
        if time.monotonic() > self.deadline:
            raise QueryError(_("This search is too broad. Leave out its most common words."))
        return [
            term
            for language in self.languages
            for term in self.reader.expand_prefix(storage.TEXT, words.family(word, language))
            if not exact or term == words.term(word, language)
        ]
