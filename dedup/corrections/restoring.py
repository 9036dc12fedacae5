"""Puts a grouping back as it was before a decision, along with what has arrived since."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence


def restored(now: Mapping[int, Sequence[int]], before: Mapping[int, int]) -> dict[int, list[int]]:
    """`now` has each group's items, and `before` each item's former group.

    Newcomers go where most of their group goes, unless it is their own that was joined.
    """
    former_groups = set(before.values())
    groups: defaultdict[int, list[int]] = defaultdict(list)
    for group, items in now.items():
        known = Counter(before[item] for item in items if item in before)
        follows = known and (group in former_groups or known.total() * 2 >= len(items))
        usual = known.most_common(1)[0][0] if follows else group
        for item in items:
            groups[before.get(item, usual)].append(item)
    return dict(groups)
