"""A storyline's shape: its chapters and turning points."""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from dedup.arrays import Array, Matrix, Pairs, codes, totals

MAX_TURNING_POINTS = 7
_MAX_CHAPTERS = 10
_LEAST_CHAPTER_ARTICLES = 12
_LEAST_CHAPTER_EVENTS = 3


def chapters(hours: Array, articles: Array, links: Pairs, closeness: Array) -> Array:
    """Numbers each event's chapter, in order of time. Events must be in that order too.

    Chains grow along their closest links, and two that are both big enough stay apart.
    """
    least = max(_LEAST_CHAPTER_ARTICLES, articles.sum() / (2 * _MAX_CHAPTERS))
    chains, sizes = DisjointSet(range(len(hours))), articles.tolist()

    def is_big(chain: int) -> bool:
        return bool(sizes[chain] >= least and chains.subset_size(chain) >= _LEAST_CHAPTER_EVENTS)

    for earlier, later in np.transpose(links.only(np.argsort(-closeness, kind="stable"))).tolist():
        one, other = chains[earlier], chains[later]
        if not (is_big(one) and is_big(other)) and chains.merge(one, other):
            sizes[chains[one]] = sizes[one] + sizes[other]

    labels = np.array([chains[event] for event in range(len(hours))])
    placed = np.flatnonzero([is_big(chain) for chain in labels.tolist()])
    if not len(placed):
        return np.zeros(len(hours), dtype=np.int64)
    # An event outside the big chains goes with the last one before it that is inside.
    before = np.maximum(np.searchsorted(placed, np.arange(len(hours)), side="right") - 1, 0)
    labels = codes(labels[placed[before]].tolist())
    middles = totals(labels, hours * articles, 0) / totals(labels, articles, 0)
    numbers: Array = np.argsort(np.argsort(middles, kind="stable"))[labels]
    return numbers


def turning_points(hours: Array, articles: Array, vectors: Matrix) -> list[int]:
    """The opening, and the events that drew most coverage while unlike those already chosen."""
    count = min(MAX_TURNING_POINTS, round(len(hours) ** 0.5 + 0.5))
    reach = max(np.ptp(hours) / count, 1)
    chosen = [biggest_near(hours, articles, hours[0])]
    merit = articles.astype(np.float64)
    while len(chosen) < count:
        likeness = vectors @ vectors[chosen[-1]].toarray().ravel()
        nearness = np.exp(-np.abs(hours - hours[chosen[-1]]) / reach)
        merit *= np.clip(1 - likeness, 0, 1) * (1 - 0.6 * nearness)
        merit[chosen] = -1
        chosen.append(int(merit.argmax()))
    return sorted(chosen)


def biggest_near(hours: Array, articles: Array, hour: float) -> int:
    """The biggest event within a day of an hour, or less in a short storyline."""
    near = np.abs(hours - hour) <= min(24, np.ptp(hours) / 4)
    return int((articles * near).argmax())
