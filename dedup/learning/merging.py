"""Merges whole groups by a learned decision. Events and storylines are both built this way."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dedup.arrays import (
    TINY,
    Array,
    Features,
    Matrix,
    Overlap,
    Pairs,
    maxima,
    membership,
    nearest,
    ranks,
    run_totals,
    strongest,
    totals,
    unit_rows,
    with_values,
)

_MAX_ROUNDS = 8
# A group with no partner even this likely is not looked at again, unless another picks it.
_HOPELESS = 0.15
_SEARCH_TERMS = 60


class Space(NamedTuple):
    """The items to be grouped."""

    # A row of positive term weights for each item.
    vectors: Matrix
    # Kinds of term that are also compared apart, as masks over the columns.
    views: dict[str, Array]


class Groups:
    def __init__(self, space: Space, labels: Array) -> None:
        self.space = space
        self.labels = labels
        self.members = membership(labels)
        self.count = self.members.shape[0]
        self.sizes = totals(labels, None, self.count)
        # One product adds up the weights and, as the imaginary part, the items with each term.
        sums = self.members @ with_values(space.vectors, space.vectors.data + np.complex64(1j))
        sums.sort_indices()
        self._having = sums.data.imag
        self.sums = with_values(sums, sums.data.real)
        self.centroids = unit_rows(self.sums)
        # Along the centroids' entries: the share of the group's items that have the term.
        self.usual = self._having / np.repeat(self.sizes, np.diff(sums.indptr))
        self._overlap: Overlap | None = None

    def total(self, values: Array) -> Array:
        return totals(self.labels, values, self.count)

    def mean(self, values: Array) -> Array:
        means: Array = self.total(values) / self.sizes
        return means

    def extent(self, values: Array) -> tuple[Array, Array]:
        return (
            -maxima(self.labels, -values, self.count, -np.inf),
            maxima(self.labels, values, self.count, -np.inf),
        )

    def candidates(self, asking: Array, count: int, least: float) -> Pairs:
        """Pairs of like groups, the smaller on the left."""
        search = strongest(self.centroids, _SEARCH_TERMS)
        left, right = nearest(search, asking, count, least).distinct()
        swapped = self.sizes[left] >= self.sizes[right]
        return Pairs(np.where(swapped, right, left), np.where(swapped, left, right))

    def overlap(self, pairs: Pairs) -> Overlap:
        if self._overlap is None or self._overlap.pairs is not pairs:
            self._overlap = Overlap(self.centroids, pairs)
        return self._overlap

    def compare(self, pairs: Pairs) -> Features:
        overlap = self.overlap(pairs)
        weights, columns = self.centroids.data, self.centroids.indices.astype(np.intp)
        starts, squares = self.centroids.indptr, weights**2
        products = weights[overlap.left] * weights[overlap.right]
        cosines = overlap.sum(products)
        features = {
            "centroids": cosines,
            "heaviest_shared": overlap.max(products),
            "spread": cosines**2 / (overlap.sum(products**2) + TINY),
        }
        views = self.space.views
        wholes = {name: run_totals(starts, squares * mask[columns]) for name, mask in views.items()}
        for name, mask in views.items():
            norms = np.sqrt(wholes[name][pairs.left] * wholes[name][pairs.right]) + TINY
            features[name] = overlap.sum(products * mask[overlap.columns]) / norms

        ends, both = np.concatenate(pairs), np.tile(cosines, 2)
        share_of_best = (both / (maxima(ends, both, self.count)[ends] + TINY)).reshape(2, -1)
        places = np.log1p(ranks(ends, both)).reshape(2, -1)
        crowd = np.log1p(totals(ends, both, self.count))
        lengths = np.sqrt(run_totals(starts, self.sums.data**2))
        usual = self.usual
        everywhere = totals(columns, self._having, self.centroids.shape[1])[overlap.columns]
        sides = (
            ("smaller", pairs.left, overlap.left, overlap.right),
            ("larger", pairs.right, overlap.right, overlap.left),
        )
        for at, (side, group, own, other) in enumerate(sides):
            # Of the term's uses outside this group, the share that the other group has.
            exclusive = self._having[other] / (everywhere - self._having[own] + 1)
            mass = weights[own] ** 2
            features |= {
                f"{side}_size": np.log(self.sizes[group]),
                f"{side}_coherence": (lengths / self.sizes)[group],
                f"{side}_share_of_best": share_of_best[at],
                f"{side}_place": places[at],
                f"{side}_crowd": crowd[group],
                f"{side}_covered": overlap.sum(mass),
                f"{side}_in_usual_terms": overlap.sum(mass * usual[other]),
                f"{side}_in_exclusive_terms": overlap.sum(mass * exclusive),
                f"{side}_best_cue": overlap.max(usual[own] * exclusive),
                f"{side}_best_usual_cue": overlap.max(usual[own] * usual[other] * exclusive),
            }
            for name, mask in views.items():
                unshared = wholes[name][group] - overlap.sum(mass * mask[overlap.columns])
                features[f"{side}_unshared_{name}"] = np.sqrt(np.maximum(unshared, 0))
        return features


# Gives the probability that each pair belongs together.
Judge = Callable[[Groups, Pairs], Array]


def merge_groups(
    space: Space,
    labels: Array,
    asking: Array,
    judge: Judge,
    *,
    threshold: float,
    neighbours: int,
    least_cosine: float,
) -> Array:
    """New labels. Only groups with an item marked in `asking` look for partners."""
    labels = np.unique(labels, return_inverse=True)[1]
    for _ in range(_MAX_ROUNDS):
        if not asking.any():
            break
        groups = Groups(space, labels)
        pairs = groups.candidates(np.unique(labels[asking]), neighbours, least_cosine)
        if not pairs.size:
            break
        likely = judge(groups, pairs)
        if likely.max() < threshold:
            break
        hopes = maxima(np.concatenate(pairs), np.tile(likely, 2), groups.count)
        asking = asking & (hopes[labels] >= _HOPELESS)
        absorbers = _absorbers(groups.count, pairs, likely, threshold)
        labels = np.unique(absorbers[labels], return_inverse=True)[1]
    return labels


def _absorbers(count: int, pairs: Pairs, likely: Array, threshold: float) -> Array:
    """One round, likeliest first. A group absorbs or is absorbed, never both: nothing chains."""
    into = np.arange(count)
    absorbing, spoken_for = set(), set()
    order = np.argsort(-likely, kind="stable")[: np.count_nonzero(likely >= threshold)]
    for smaller, larger in zip(*(side.tolist() for side in pairs.only(order)), strict=True):
        if smaller not in spoken_for and smaller not in absorbing and into[larger] == larger:
            into[smaller] = larger
            absorbing.add(larger)
        # If its first choice is taken, it waits for the next round and doesn't settle for less.
        spoken_for.add(smaller)
    return into
