"""Finds the articles that answer a query. Filtering, folding and counting happen outside Whoosh."""

import logging
import time
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from stories.search import storage, words
from stories.search.query import AllOf, AnyOf, Not, Phrase, Query, QueryError

logger = logging.getLogger(__name__)

MOST_SECONDS = 2.0


def matching_articles(query: Query) -> list[int]:
    state = storage.State.load()
    if state is None:
        raise _not_ready()
    deadline = time.monotonic() + MOST_SECONDS
    found: list[int] = []
    try:
        index = storage.open_index()
        # Whoosh copies a mapped file whole as it opens it, where a search needs a few pages.
        index.storage.supports_mmap = False
        with index.reader() as reader:
            for segment, _offset in storage.segment_readers(reader):
                hits = _Segment(segment, state.languages, deadline).hits(query)
                hits[list(segment.deleted_docs_set)] = False
                found += storage.article_ids(segment)[hits].tolist()
    except QueryError:
        raise
    except Exception as error:  # Files that are damaged or being rebuilt fail in many ways.
        logger.exception("The search index could not be read")
        raise _not_ready() from error
    return found


def _not_ready() -> QueryError:
    return QueryError(_("Search will be ready once the articles have been indexed."))


class _Segment:
    def __init__(self, reader: Any, languages: list[str], deadline: float) -> None:
        self.reader = reader
        self.languages = languages
        self.deadline = deadline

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
                hits[list(self.reader.postings(storage.TEXT, term).all_ids())] = True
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
