"""How well one grouping agrees with another."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple


class Score(NamedTuple):
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    def __str__(self) -> str:
        return f"precision {self.precision:.3f}  recall {self.recall:.3f}  F1 {self.f1:.3f}"


def b_cubed(found: Sequence[Hashable], true: Sequence[Hashable]) -> Score:
    """Averaged over articles: how much of its found group, and of its true one, is in both."""
    both = Counter(zip(found, true, strict=True))
    found_sizes, true_sizes = Counter(found), Counter(true)
    return Score(
        sum(count**2 / found_sizes[group] for (group, _), count in both.items()) / len(found),
        sum(count**2 / true_sizes[group] for (_, group), count in both.items()) / len(true),
    )


def pairwise(found: Sequence[Hashable], true: Sequence[Hashable]) -> Score:
    right, joined, wanted = (
        sum(count * (count - 1) for count in Counter(groups).values())
        for groups in (zip(found, true, strict=True), found, true)
    )
    return Score(right / joined if joined else 1.0, right / wanted if wanted else 1.0)
