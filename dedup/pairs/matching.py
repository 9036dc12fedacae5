"""Tanimura, Tanaka-Ishii and Nakagawa's pairing, for every two outlets at once."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components, min_weight_full_bipartite_matching

from dedup.arrays import Array, Matrix, Pairs, dots, totals, unit_rows, with_values
from dedup.terms.window import Window

# The solver is only sure to finish on whole numbers.
_STEPS = 10_000
_PARTS_AT_ONCE = 200


class Pairing(NamedTuple):
    # Whether the pair is in the best one-to-one matching of its two outlets.
    matched: Array
    # The second step. For an article left unmatched: how like it is to the article of its own
    # outlet that the pair's other article was matched with.
    attached: Array


def noun_vectors(window: Window, name_weight: float = 2) -> Matrix:
    weights = window.is_noun * np.where(window.is_name, name_weight, 1)
    return unit_rows(
        with_values(window.counts, window.counts.data * weights[window.counts.indices])
    )


def pair_outlets(
    vectors: Matrix, sources: Array, pairs: Pairs, cosines: Array, least: float
) -> Pairing:
    """Matches the pairs whose cosine is at least `least`."""
    pairing = Pairing(np.zeros(pairs.size, dtype=bool), np.zeros(pairs.size))
    across = np.flatnonzero(sources[pairs.left] != sources[pairs.right])
    left, right = pairs.only(across)
    swapped = sources[left] > sources[right]
    first, second = np.where(swapped, right, left), np.where(swapped, left, right)
    # An article has one seat towards each other outlet, so that one matching holds them all.
    outlets = sources.max(initial=0) + 1
    _, rows = np.unique(first * outlets + sources[second], return_inverse=True)
    _, columns = np.unique(second * outlets + sources[first], return_inverse=True)
    strong = cosines[across] >= least
    matched = np.zeros(len(across), dtype=bool)
    matched[strong] = _best_matching(rows[strong], columns[strong], cosines[across][strong])
    pairing.matched[across] = matched

    partners = np.full((2, len(across)), -1)
    partners[0, rows[matched]], partners[1, columns[matched]] = second[matched], first[matched]
    of_first, of_second = partners[0, rows], partners[1, columns]
    for article, own, others in ((first, of_first, of_second), (second, of_second, of_first)):
        loose = (own < 0) & (others >= 0)
        pairing.attached[across[loose]] = dots(vectors, Pairs(article[loose], others[loose]))
    return pairing


def _best_matching(rows: Array, columns: Array, weights: Array) -> Array:
    """Marks the edges of a maximum-weight matching."""
    # Most edges have no rival, and the solver's time grows with the square of its input.
    chosen: Array = (totals(rows, None, 0)[rows] == 1) & (totals(columns, None, 0)[columns] == 1)
    contested = np.flatnonzero(~chosen)
    if len(contested):
        ends = Pairs(rows[contested], columns[contested] + rows.max() + 1)
        graph = ends.graph(np.ones(ends.size), ends.right.max() + 1)
        parts = np.unique(connected_components(graph)[1][ends.left], return_inverse=True)[1]
        for batch in range(parts.max() // _PARTS_AT_ONCE + 1):
            edges = contested[parts // _PARTS_AT_ONCE == batch]
            chosen[edges] = _solve(rows[edges], columns[edges], weights[edges])
    return chosen


def _solve(rows: Array, columns: Array, weights: Array) -> Array:
    rows, columns = (np.unique(ends, return_inverse=True)[1] for ends in (rows, columns))
    # The solver must seat every row, so each has a spare column that is worth nothing.
    spare = np.arange(rows.max() + 1)
    costs = np.r_[2 * _STEPS - np.round(weights * _STEPS), 2 * _STEPS + 0 * spare]
    edges = (np.r_[rows, spare], np.r_[columns, columns.max() + 1 + spare])
    _, seats = min_weight_full_bipartite_matching(csr_matrix((costs, edges)))
    chosen: Array = seats[rows] == columns
    return chosen
