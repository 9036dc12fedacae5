"""Answers a query from one of the index's segments."""

import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stories.search import storage, words
from stories.search.files import codec
from stories.search.files.inversion import BODY_START, Integers
from stories.search.query import AllOf, AnyOf, Not, Phrase, Query


class Segment:
    def __init__(self, reader: Any, languages: list[str], deadline: float) -> None:
        self.reader = reader
        self.languages = languages
        self.deadline = deadline
        self.size = reader.doc_count_all()

    def records(self, query: Query | None) -> storage.Records:
        if query is None and not self.reader.has_deletions():
            return codec.records(self.reader)
        hits = self.hits(query) if query else np.ones(self.size, np.bool_)
        hits[list(self.reader.deleted_docs_set)] = False
        return codec.records(self.reader).compress(hits) if hits.any() else storage.NO_RECORDS

    def hits(self, query: Query) -> NDArray[np.bool_]:
        """For each document, whether it matches."""
        match query:
            case AllOf(parts):
                return np.asarray(np.all([self.hits(part) for part in parts], axis=0))
            case AnyOf(parts):
                return np.asarray(np.any([self.hits(part) for part in parts], axis=0))
            case Not(part):
                return ~self.hits(part)
        hits = np.zeros(self.size, np.bool_)
        hits[self._starts(query) >> 32] = True
        return hits

    def _starts(self, phrase: Phrase) -> Integers:
        first, *others = phrase.words
        starts = self._occurrences(first, phrase.exact)
        if phrase.in_title:
            starts = starts[starts & BODY_START == 0]
        for distance, word in enumerate(others, 1):
            if starts.size:
                following = self._occurrences(word, phrase.exact)
                starts = starts[np.isin(starts + distance, following, assume_unique=True)]
        return starts

    def _occurrences(self, word: str, exact: bool) -> Integers:
        if time.monotonic() > self.deadline:
            raise TimeoutError
        found = [
            codec.occurrences(self.reader, term)
            for language in self.languages
            for term in self.reader.expand_prefix(codec.TEXT, words.family(word, language).encode())
            if not exact or term == words.term(word, language).encode()
        ]
        return np.concatenate([np.empty(0, np.int64), *found])
