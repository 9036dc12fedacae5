"""Average linkage on a sparse graph, where a missing edge counts as 0."""

import heapq

import numpy as np

from dedup.arrays import Array, Pairs


def average_linkage(count: int, pairs: Pairs, scores: Array, threshold: float) -> Array:
    """Labels each node with the lowest node of its group."""
    sums: list[dict[int, float]] = [{} for _ in range(count)]
    heap = []
    for left, right, score in zip(*(part.tolist() for part in (*pairs, scores)), strict=True):
        sums[left][right] = sums[right][left] = score
        if score >= threshold:
            heap.append((-score, min(left, right), max(left, right)))
    heapq.heapify(heap)
    members = [[node] for node in range(count)]

    def average(one: int, other: int) -> float:
        return sums[one][other] / (len(members[one]) * len(members[other]))

    while heap:
        negative, kept, gone = heapq.heappop(heap)
        if gone not in sums[kept] or average(kept, gone) != -negative:
            continue
        members[kept] += members[gone]
        for other, score in sums[gone].items():
            del sums[other][gone]
            if other != kept:
                sums[kept][other] = sums[other][kept] = sums[kept].get(other, 0) + score
        members[gone], sums[gone] = [], {}
        for other in sums[kept]:
            if (score := average(kept, other)) >= threshold:
                heapq.heappush(heap, (-score, min(kept, other), max(kept, other)))

    labels = np.zeros(count, dtype=np.int64)
    for label, nodes in enumerate(members):
        labels[nodes] = label
    return labels
