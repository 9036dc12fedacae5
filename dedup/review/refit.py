"""Fits adjustments on some of the editors' decisions, and tries them on the others."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from dedup.arrays import Array, Features, Pairs, entries
from dedup.events.grouping import EventModel, ScoredWindow, group_events
from dedup.learning.merging import Groups
from dedup.learning.network import shipped
from dedup.pairs.features import candidates, pair_features
from dedup.review.adjustment import GROUPS, PAIRS, Adjustments, fit_terms
from dedup.terms.window import Window

# New weights must win by a margin that luck gives no more often than this.
_LUCK = 0.05
_ANCHORS_AT_ONCE = 500
# A surer answer than this hardly holds an adjustment back.
_SURE = 0.02


class Decisions(NamedTuple):
    """What editors said of pairs of a window's rows."""

    window: Window
    pairs: Pairs
    same: Array


class Trial(NamedTuple):
    """How two models group the same decided pairs, when neither is told the answers."""

    tried: int
    right_before: int
    # Those that only the new model gets right, and those that only the old one does.
    gained: int
    lost: int

    @property
    def right_after(self) -> int:
        return self.right_before + self.gained - self.lost

    @property
    def is_better(self) -> bool:
        """A one-sided sign test."""
        return bool(bdtrc(self.gained - 1, self.gained + self.lost, 0.5) <= _LUCK)


def fit_adjustments(days: Iterable[Decisions]) -> Adjustments:
    lessons = {name: _Lessons(name) for name in (PAIRS, GROUPS)}
    for day in days:
        _study(day, lessons[PAIRS], lessons[GROUPS])
    return {name: one.fit() for name, one in lessons.items()}


def try_out(days: Iterable[Decisions], old: EventModel, new: EventModel) -> Trial:
    found = [np.zeros((2, 0), dtype=bool)]
    found += [np.array([_is_right(day, model) for model in (old, new)]) for day in days]
    before, after = np.concatenate(found, axis=1)
    counts = (before, after & ~before, before & ~after)
    return Trial(len(before), *(int(one.sum()) for one in counts))


def _is_right(day: Decisions, model: EventModel) -> Array:
    labels = group_events(day.window, model)
    right: Array = (labels[day.pairs.left] == labels[day.pairs.right]) == day.same
    return right


@dataclass
class _Lessons:
    """The choices that one network met, with the editors' answers where there are any."""

    name: str
    decided: list[Features] = field(default_factory=list)
    answers: list[bool] = field(default_factory=list)
    anchors: list[Features] = field(default_factory=list)

    def decide(self, features: Features) -> Array:
        chances = shipped(self.name)(features)
        unsure = np.flatnonzero((chances > _SURE) & (chances < 1 - _SURE))
        self.anchors.append(_rows(features, unsure[:: len(unsure) // _ANCHORS_AT_ONCE + 1]))
        return chances

    def add(self, choice: Features, answer: bool) -> None:
        self.decided.append(choice)
        self.answers.append(answer)

    def fit(self) -> dict[str, float]:
        if not self.decided:
            return {}
        decided, anchors = _stacked(self.decided), _stacked(self.anchors + self.decided)
        return fit_terms(shipped(self.name), decided, np.array(self.answers), anchors)


def _study(day: Decisions, of_pairs: _Lessons, of_groups: _Lessons) -> None:
    pairs = candidates(day.window)
    if not pairs.size:
        return
    features = pair_features(day.window, pairs)
    for decision, at in _places(day.pairs, pairs, day.window.size).items():
        of_pairs.add(_rows(features, [at]), day.same[decision])
    scored = ScoredWindow(day.window, pairs, of_pairs.decide(features))
    # The last time that a decision's two sides met is the time that settled it.
    last_met: dict[int, Features] = {}

    def judge(groups: Groups, pairs: Pairs) -> Array:
        features = scored.features(groups, pairs)
        sides = Pairs(groups.labels[day.pairs.left], groups.labels[day.pairs.right])
        for decision, at in _places(sides, pairs, groups.count).items():
            last_met[decision] = _rows(features, [at])
        return of_groups.decide(features)

    scored.merge(judge)
    for decision, choice in last_met.items():
        of_groups.add(choice, day.same[decision])


def _places(wanted: Pairs, pairs: Pairs, nodes: int) -> dict[int, int]:
    """For each wanted pair that is among the pairs, either way round, its position there."""
    places = entries(pairs.graph(np.arange(pairs.size) + 1, nodes), wanted).tolist()
    return {number: int(place) - 1 for number, place in enumerate(places) if place}


def _rows(features: Features, rows: Array | list[int]) -> Features:
    return {name: values[rows] for name, values in features.items()}


def _stacked(parts: list[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
