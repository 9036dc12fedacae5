"""Abreu, Teixeira and Oliveira's near duplicates: three string measures and four decisions."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from rapidfuzz.distance import Hamming, Jaro, Levenshtein
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness.sets import LabelFile
from benchmarks.peers.method import WINDOW, Method
from benchmarks.peers.windows import connected_groups, labelled_days
from dedup.arrays import Array, Pairs
from dedup.pairs.edits import edit_similarities
from dedup.terms.window import Window
from dedup.weights.corpus import article_id

Measure = Callable[..., float]

_MEASURES: dict[str, Measure] = {
    "Levenshtein": Levenshtein.normalized_similarity,
    "Hamming": Hamming.normalized_similarity,
    "Jaro": Jaro.normalized_similarity,
}
# With three features, deeper trees only learn the examples by heart.
_CLASSIFIERS = {
    "linear SVC": LinearSVC(random_state=0),
    "decision tree": DecisionTreeClassifier(max_depth=6, random_state=0),
    "random forest": RandomForestClassifier(50, max_depth=6, random_state=0),
}
_THRESHOLD = 0.6


def methods(training: list[LabelFile]) -> Iterator[Method]:
    for name, measure in _MEASURES.items():
        rules: dict[str, Callable[[Array], Array]] = {"fixed thresholds": above_thresholds}
        if training:
            examples = _examples(training, measure)
            rules |= {
                kind: clone(model).fit(*examples).predict for kind, model in _CLASSIFIERS.items()
            }
        for kind, rule in rules.items():
            group = partial(connected_groups, partial(_decide, measure, rule))
            yield Method(f"Near duplicates: {name}, {kind}", WINDOW, group)


def above_thresholds(similarities: Array) -> Array:
    """Our reading of the paper's hand-made tree: the title, or else both parts of the text."""
    title, first_paragraph, body = (similarities >= _THRESHOLD).T
    return np.asarray(title | (first_paragraph & body))


def _decide(
    measure: Measure, rule: Callable[[Array], Array], window: Window, pairs: Pairs
) -> Array:
    return rule(_similarities(window, pairs, measure))


def _similarities(window: Window, pairs: Pairs, measure: Measure) -> Array:
    return np.column_stack(list(edit_similarities(window, pairs, measure).values()))


def _examples(training: list[LabelFile], measure: Measure) -> tuple[Array, Array]:
    features, same = [], []
    for file in training:
        for _, window, pairs in labelled_days(file):
            labels = np.array([file.labels.get(article_id(one), "") for one in window.reports])
            known = pairs.only((labels[pairs.left] != "") & (labels[pairs.right] != ""))
            if known.size:
                features.append(_similarities(window, known, measure))
                same.append(labels[known.left] == labels[known.right])
    return np.concatenate(features), np.concatenate(same)
