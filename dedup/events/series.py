"""Finds the instalments of a daily series: the market's close, the lottery, the forecast."""

import numpy as np

from dedup.arrays import Array, Matrix, Pairs, dots
from dedup.pairs.features import hours_apart
from dedup.terms.window import Window

# An instalment belongs to its own day, however alike yesterday's is.
SAME_INSTALMENT_HOURS = 14
_PUNCTUALITY_HOURS = 2.5
_LIKE_TITLES = 0.45


def find_instalments(window: Window, titles: Matrix, pairs: Pairs) -> Array:
    """Marks articles whose outlet ran a like title at about that hour on a neighbouring day."""
    left, right = pairs
    daily = pairs.only(
        (window.sources[left] == window.sources[right])
        & window.has_time[left]
        & window.has_time[right]
        & (np.abs(hours_apart(window, pairs) - 24) <= _PUNCTUALITY_HOURS)
    )
    return np.isin(np.arange(window.size), daily.only(dots(titles, daily) >= _LIKE_TITLES))
