"""How well links between events agree with storyline labels on articles."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean

from scipy.cluster.hierarchy import DisjointSet

Link = tuple[int, int]


def event_labels(events: Mapping[str, int], labels: Mapping[str, str]) -> dict[int, str]:
    """The commonest label of each event's labelled articles. Ties go to the first by spelling."""
    votes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for article, label in labels.items():
        votes[events[article]][label] += 1
    return {event: max(sorted(counts), key=counts.__getitem__) for event, counts in votes.items()}


def between_labelled(links: Iterable[Link], labels: Mapping[int, str]) -> list[Link]:
    return [(one, other) for one, other in links if one in labels and other in labels]


def precision(links: Iterable[Link], labels: Mapping[int, str]) -> float | None:
    right = [labels[one] == labels[other] for one, other in between_labelled(links, labels)]
    return fmean(right) if right else None


def long_storylines(labels: Mapping[int, str]) -> list[list[int]]:
    """The events of each label that has two or more."""
    storylines = defaultdict(list)
    for event, label in labels.items():
        storylines[label].append(event)
    return [events for events in storylines.values() if len(events) > 1]


def connectedness(links: list[Link], labels: Mapping[int, str]) -> float | None:
    """The mean share of a storyline's events that are in its largest connected set."""
    connected = DisjointSet([*labels, *(event for link in links for event in link)])
    for link in links:
        connected.merge(*link)
    shares = [
        max(Counter(connected[event] for event in events).values()) / len(events)
        for events in long_storylines(labels)
    ]
    return fmean(shares) if shares else None
