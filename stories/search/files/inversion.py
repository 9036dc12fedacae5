"""Turns a batch of documents into each term's occurrences, with no Python step for each word."""

from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stories.search import words
from stories.search.storage import Document

Integers = NDArray[np.int64]
# The body's words are counted from here. So a position tells title from body, and no phrase
# runs on from one into the other.
BODY_START = 1 << 30


class Postings(NamedTuple):
    # In order, and how often each occurs.
    terms: list[bytes]
    counts: Integers
    # Term after term, as `document << 32 | position`.
    occurrences: Integers
    written: set[str]


def invert(documents: list[Document]) -> Postings:
    pieces, uses, pieces_per_text = _numbered_pieces(documents)
    written: set[str] = set()
    piece_terms: list[bytes] = []
    piece_sizes: list[int] = []
    for stemmer, own in pieces.items():
        found = [words.WORD.findall(piece) for piece in own]
        distinct = {word for inside in found for word in inside}
        term_of = words.terms(distinct, stemmer)
        piece_terms += [term_of[word] for inside in found for word in inside]
        piece_sizes += map(len, found)
        written |= distinct
    terms = sorted(set(piece_terms))
    rank = dict(zip(terms, count()))
    piece_ranks = np.fromiter(map(rank.__getitem__, piece_terms), np.int64)

    sizes = np.array(piece_sizes, np.int64)
    ranks = piece_ranks[_runs(_starts(sizes)[uses], sizes[uses])]
    words_per_text = np.diff(_starts(sizes[uses])[_starts(pieces_per_text)])
    text = np.arange(len(words_per_text))
    places = _runs(text // 2 << 32 | text % 2 * BODY_START, words_per_text)
    # A stable order, several times quicker than a stable `argsort`.
    order = np.sort(ranks << 32 | np.arange(len(ranks))) & 0xFFFF_FFFF
    return Postings(terms, np.bincount(ranks, minlength=len(terms)), places[order], written)


def _numbered_pieces(documents: list[Document]) -> tuple[dict[str, list[str]], Integers, Integers]:
    """Splits at spaces, which is quick, so that only the distinct pieces need a closer look.

    Returns those of each stemmer, the number of each one used, and how many each text uses.
    """
    numbers: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(count().__next__))
    uses: list[int] = []
    lengths = []
    for document in documents:
        number = numbers[document.stemmer].__getitem__
        for text in (document.title, document.body):
            split = text.split()
            uses += map(number, split)
            lengths.append(len(split))
    # Each stemmer's pieces were numbered from 0.
    sizes = np.array([len(own) for own in numbers.values()], np.int64)
    first = dict(zip(numbers, _starts(sizes)[:-1], strict=True))
    offsets = np.array([first[document.stemmer] for document in documents], np.int64).repeat(2)
    return (
        {stemmer: list(own) for stemmer, own in numbers.items()},
        np.array(uses, np.int64) + offsets.repeat(lengths),
        np.array(lengths, np.int64),
    )


def _starts(lengths: Integers) -> Integers:
    """Where each of these runs starts when they are laid end to end, and where the last ends."""
    return np.concatenate([[0], np.cumsum(lengths)])


def _runs(firsts: Integers, lengths: Integers) -> Integers:
    """Counts up from each first number."""
    return np.repeat(firsts - _starts(lengths)[:-1], lengths) + np.arange(lengths.sum())
