"""Thins a timeline to what can be read. Plain functions: no database here."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple


class Point(NamedTuple):
    id: int
    storyline: int
    started: datetime
    articles: int
    is_turning_point: bool = False


@dataclass(frozen=True)
class Arc:
    """A later event follows from an earlier one: directly, or by way of hidden events."""

    earlier: int
    later: int
    direct: bool


def thinned(points: Sequence[Point], most: int) -> list[Point]:
    """Turning points, the biggest event of each equal span of time, then the biggest others."""
    if len(points) <= most:
        return list(points)
    start = min(point.started for point in points)
    span = (max(point.started for point in points) - start).total_seconds() + 1
    by_size = sorted(points, key=lambda point: (-point.articles, point.started, point.id))
    turning = [point for point in by_size if point.is_turning_point][: most // 2]
    spans = most - len(turning)
    biggest: dict[int, Point] = {}
    for point in by_size:
        biggest.setdefault(int((point.started - start).total_seconds() / span * spans), point)
    return list(dict.fromkeys([*turning, *biggest.values(), *by_size]))[:most]


def arcs(shown: Iterable[int], links: Iterable[tuple[int, int]]) -> list[Arc]:
    """The links among shown events, given as (earlier, later) with the strongest first.

    An event that follows only from hidden ones is joined to its nearest shown ancestor.
    """
    visible = set(shown)
    parents: defaultdict[int, list[int]] = defaultdict(list)
    for earlier, later in links:
        parents[later].append(earlier)
    result = []
    for event in sorted(visible):
        direct = [Arc(each, event, direct=True) for each in parents[event] if each in visible]
        result += direct
        if not direct and (ancestor := _nearest_visible(event, parents, visible)) is not None:
            result.append(Arc(ancestor, event, direct=False))
    return result


def _nearest_visible(
    event: int, parents: defaultdict[int, list[int]], visible: set[int]
) -> int | None:
    queue, seen = [event], {event}
    for current in queue:
        for parent in parents[current]:
            if parent not in seen:
                if parent in visible:
                    return parent
                seen.add(parent)
                queue.append(parent)
    return None
