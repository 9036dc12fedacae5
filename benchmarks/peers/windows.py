"""Runs a paper's decision on the product's windows and candidate pairs."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from benchmarks.harness.sets import Grouping, LabelFile
from dedup.arrays import Array, Pairs
from dedup.events.days import day_of
from dedup.pairs.features import candidates, hours_apart
from dedup.terms.window import Window
from dedup.weights.corpus import Article, article_id
from dedup.weights.replay import replay_events, windows

# Both papers compare the articles of one day.
_MAX_HOURS_APART = 24

# Says which of the pairs are the same news.
Decision = Callable[[Window, Pairs], Array]


class Day(NamedTuple):
    number: int
    window: Window
    pairs: Pairs


@cache
def labelled_days(file: LabelFile) -> list[Day]:
    days = set(map(_day, file.articles))
    around = {day + offset for day in days for offset in (-1, 0, 1)}
    corpus = file.data_set.corpus
    reports = corpus.reports([article for article in corpus.articles if _day(article) in around])
    return [Day(day, window, _close_pairs(window)) for day, window in windows(reports, days)]


def connected_groups(decide: Decision, file: LabelFile) -> Grouping:
    days = labelled_days(file)
    pairs = {day.window: day.pairs for day in days}
    events = replay_events(
        [(day.number, day.window) for day in days],
        lambda window: components(window, pairs[window], decide),
    )
    reports = [report for day in days for report in day.window.reports if report.key in events]
    return {article_id(report): events[report.key] for report in reports}


def components(window: Window, pairs: Pairs, decide: Decision) -> Array:
    same = pairs.only(decide(window, pairs)) if pairs.size else pairs
    labels: Array = connected_components(same.graph(np.ones(same.size), window.size))[1]
    return labels


def _close_pairs(window: Window) -> Pairs:
    pairs = candidates(window)
    return pairs.only(hours_apart(window, pairs) <= _MAX_HOURS_APART)


def _day(article: Article) -> int:
    return day_of(article.published.timestamp() / 3600)
