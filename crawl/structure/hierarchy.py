"""The whole tree of average linkage on a sparse matrix, by chains of nearest neighbours."""

from typing import NamedTuple

import numpy as np

from dedup.arrays import Array, Matrix

# Whole numbers add up alike in any order, so two clusters agree on how near they are.
_STEPS = 2**20


class Merge(NamedTuple):
    """As in SciPy: the sites are nodes 0 to n - 1, and merge i makes node n + i."""

    left: int
    right: int
    similarity: float


def merges(similarities: Matrix) -> list[Merge]:
    """Children come before parents. Clusters with nothing in common stay apart."""
    clusters = _Clusters(similarities)
    found: list[Merge] = []
    nodes = list(range(similarities.shape[0]))
    for site in range(len(nodes)):
        chain: list[int] = []
        while chain or clusters.has_neighbours(site):
            chain = chain or [site]
            top, before = chain[-1], chain[-2] if len(chain) > 1 else None
            nearest, similarity = clusters.nearest(top, before)
            if nearest is None:
                chain.pop()
            elif nearest == before:
                # The higher number lives on, so the outer loop has yet to pass it.
                gone, kept = sorted((chain.pop(), chain.pop()))
                clusters.join(kept, gone)
                found.append(Merge(nodes[gone], nodes[kept], similarity))
                nodes[kept] = len(nodes) + len(found) - 1
            else:
                chain.append(nearest)
    return found


class _Clusters:
    """Each cluster's summed similarity to its neighbours. A cluster goes by one of its sites."""

    def __init__(self, similarities: Matrix) -> None:
        count, ends = similarities.shape[0], similarities.indptr[1:-1]
        self._neighbours: list[Array] = np.split(similarities.indices, ends)
        self._sums: list[Array] = np.split(np.ceil(similarities.data * _STEPS), ends)
        self._cluster_of = np.arange(count)
        self._sizes = np.ones(count)

    def has_neighbours(self, cluster: int) -> bool:
        return len(self._neighbours[cluster]) > 0

    def nearest(self, cluster: int, preferred: int | None) -> tuple[int | None, float]:
        """`preferred` wins a tie, which keeps a chain from going round in circles."""
        sums = np.bincount(self._cluster_of[self._neighbours[cluster]], self._sums[cluster])
        sums[cluster : cluster + 1] = 0
        others = np.flatnonzero(sums > 0)
        self._neighbours[cluster], self._sums[cluster] = others, sums[others]
        if not len(others):
            return None, 0
        averages = sums[others] / (self._sizes[others] * self._sizes[cluster])
        best = others[averages == averages.max()].tolist()
        return preferred if preferred in best else best[0], float(averages.max()) / _STEPS

    def join(self, kept: int, gone: int) -> None:
        for parts in (self._neighbours, self._sums):
            parts[kept] = np.concatenate([parts[kept], parts[gone]])
            parts[gone] = np.zeros(0)
        self._cluster_of[self._cluster_of == gone] = kept
        self._sizes[kept] += self._sizes[gone]
