"""Finds articles that repeat another almost word for word."""

import numpy as np
from scipy.sparse import tril

from dedup.arrays import Array, Pairs, dots, row_numbers
from dedup.terms.window import Window, presence

_SHARED_WORD_PAIRS = 0.8
# A text of this many word pairs can't match by chance, so a cut-down version is a copy too.
_LONG_TEXT = 40


def find_copies(window: Window, pairs: Pairs) -> Array:
    """Marks the pairs that are copies."""
    return _is_copy(window, pairs, dots(window.word_pairs, pairs))


def originals(window: Window, rows: Array, events: Array) -> dict[int, int]:
    """For each of these articles that is a copy, the earliest of its event with that text."""
    word_pairs = window.word_pairs[rows]
    places = row_numbers(word_pairs)
    # With columns of its own for each event, one product compares articles within events only.
    apart = presence(places, events[places] * word_pairs.shape[1] + word_pairs.indices, len(rows))
    shared = tril(apart @ apart.T, k=-1)
    pairs = Pairs(rows[shared.row], rows[shared.col])
    found: dict[int, int] = {}
    for copy, earlier in sorted(
        np.transpose(pairs.only(_is_copy(window, pairs, shared.data))).tolist()
    ):
        found.setdefault(copy, found.get(earlier, earlier))
    return found


def _is_copy(window: Window, pairs: Pairs, shared: Array) -> Array:
    counts = np.diff(window.word_pairs.indptr)
    shorter, longer = np.sort([counts[pairs.left], counts[pairs.right]], axis=0)
    needed = _SHARED_WORD_PAIRS * np.where(shorter >= _LONG_TEXT, shorter, longer)
    copies: Array = (shared >= needed) & (shorter > 0)
    return copies
