"""Tanimura, Tanaka-Ishii and Nakagawa's pairing, with each of their three noun weightings."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import combinations, groupby

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.peers.method import WINDOW, Method
from benchmarks.peers.windows import connected_groups
from dedup.arrays import Array, Matrix, Pairs, dots, unit_rows
from dedup.pairs.matching import noun_vectors, pair_outlets
from dedup.terms.window import Window

# The paper's threshold for a match. It gives none for the second step, so that uses the same.
_LEAST_COSINE = 0.5


@cache
def compound_vectors(window: Window) -> Matrix:
    """A window has no stop words, so "base de Maceda" is a compound too."""
    tokens = window.tokens
    is_noun = window.is_noun[np.searchsorted(window.keys, tokens["key"])]
    words = np.c_[window.token_rows, tokens["sentence"], is_noun, tokens["key"]].tolist()
    terms: list[list[tuple[int, ...]]] = [[] for _ in range(window.size)]
    for (row, _, nouns), run in groupby(words, key=lambda word: word[:3]):
        if nouns:
            terms[row] += parts([key for *_, key in run])
    return unit_rows(CountVectorizer(analyzer=list).fit_transform(terms))


def parts(compound: Sequence[int]) -> list[tuple[int, ...]]:
    """The compound, and every shorter run of its words."""
    return [tuple(compound[start:end]) for start, end in combinations(range(len(compound) + 1), 2)]


def paired(
    weighting: Callable[[Window], Matrix], second_step: bool, window: Window, pairs: Pairs
) -> Array:
    vectors = weighting(window)
    pairing = pair_outlets(vectors, window.sources, pairs, dots(vectors, pairs), _LEAST_COSINE)
    return pairing.matched | (pairing.attached >= _LEAST_COSINE) if second_step else pairing.matched


_WEIGHTINGS: dict[str, Callable[[Window], Matrix]] = {
    "nouns": partial(noun_vectors, name_weight=1),
    "names doubled": partial(noun_vectors, name_weight=2),
    "compounds": compound_vectors,
}
METHODS = [
    Method(
        f"Pairing: {name}{', second step' * second_step}",
        WINDOW,
        partial(connected_groups, partial(paired, weighting, second_step)),
    )
    for name, weighting in _WEIGHTINGS.items()
    for second_step in (False, True)
]
