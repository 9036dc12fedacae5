"""Each UTC day is grouped in a window with the day before and the day after.

The window's grouping is kept for its middle day only. So no event is cut at midnight, and an
article can change three days at most.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

New = TypeVar("New", bound=Hashable)
Old = TypeVar("Old", bound=Hashable)


def day_of(hour: float) -> int:
    return int(hour // 24)


def heirs(overlaps: Iterable[tuple[New, Old]] | Mapping[tuple[New, Old], int]) -> dict[New, Old]:
    """Hands each old name to one new group, largest overlap first. Ties go to the first given."""
    found: dict[New, Old] = {}
    taken = set()
    for (new, old), _ in Counter(overlaps).most_common():
        if new not in found and old not in taken:
            found[new] = old
            taken.add(old)
    return found
