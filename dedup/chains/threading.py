"""Threads new events into the storylines of the weeks around them."""

from collections.abc import Sequence

import numpy as np

from dedup.arrays import Array, Features, Pairs, dots, entries, nearest
from dedup.chains.gists import GistVectors
from dedup.events.grouping import Decision
from dedup.events.profiles import Gist
from dedup.keywords.categories import CATEGORIES, same_category
from dedup.learning.merging import Groups, Judge, Space, merge_groups
from dedup.text.kinds import Kind

# New events are compared with those of this many days around them. Where news is sparse, the
# horizon widens until it holds enough events, up to the longest.
HORIZON_DAYS = 14
LONGEST_HORIZON_DAYS = 400
ENOUGH_EVENTS = 3000
# The kinds of event that follow no one affair.
LONERS = (Kind.ROUNDUP, Kind.BULLETIN)
THRESHOLD = 0.5
UNTHREADED = -1

_NEIGHBOURS = 6
_LEAST_COSINE = 0.08
_CLOSE_EVENTS = 10


def thread(gists: Sequence[Gist], storylines: Array, decision: Decision) -> Array:
    """A label for each event. Those that had one storyline still share a label."""
    horizon = Horizon(gists, storylines)
    return horizon.merge(lambda groups, pairs: decision(horizon.features(groups, pairs)))


class Horizon(GistVectors):
    def __init__(self, gists: Sequence[Gist], storylines: Array) -> None:
        super().__init__(gists)
        self._new = storylines == UNTHREADED
        self._labels = np.where(self._new, np.arange(self.size) + storylines.max() + 1, storylines)
        self._is_report = np.array([gist.kind == Kind.REPORT for gist in gists])
        close = nearest(self.vectors, np.flatnonzero(self._new), _CLOSE_EVENTS, _LEAST_COSINE)
        close = close.distinct()
        cosines = dots(self.vectors, close)
        self._close = close.graph(cosines, self.size)
        self._closest = close.graph(cosines**8, self.size)

    def merge(self, judge: Judge) -> Array:
        return merge_groups(
            Space(self.vectors, self.views),
            self._labels,
            self._new,
            judge,
            threshold=THRESHOLD,
            neighbours=_NEIGHBOURS,
            least_cosine=_LEAST_COSINE,
        )

    def features(self, groups: Groups, pairs: Pairs) -> Features:
        return (
            groups.compare(pairs)
            | self._cores(groups, pairs)
            | self._close_events(groups, pairs)
            | self._times(groups, pairs)
            | self._subjects(groups, pairs)
        )

    def _cores(self, groups: Groups, pairs: Pairs) -> Features:
        """Compares the terms that most of each side's events have, without the horizon's IDF.

        That IDF would hide the very words of a crisis that fills the news.
        """
        overlap, columns = groups.overlap(pairs), groups.centroids.indices
        telling = np.maximum(self.telling, 0)[columns]
        core = groups.usual**2 * telling
        smaller, larger = overlap.shares(core)
        return {
            "cores": overlap.cosine(core),
            "smaller_core_covered": smaller,
            "larger_core_covered": larger,
            "core_words": overlap.cosine(core * self.views["common_words"][columns]),
            "core_names": overlap.cosine(core * self.views["names"][columns]),
            "wording": overlap.cosine(groups.usual * telling),
            "commonest_shared": overlap.max(
                groups.usual[overlap.left] * groups.usual[overlap.right] * telling[overlap.left]
            ),
        }

    def _close_events(self, groups: Groups, pairs: Pairs) -> Features:
        close = groups.members @ self._close @ groups.members.T
        closest = groups.members @ self._closest @ groups.members.T
        between, pull = entries(close, pairs), np.asarray(close.sum(axis=1)).ravel() + 0.1
        return {
            "close_events": np.log1p(between),
            "closest_events": entries(closest, pairs) ** (1 / 8),
            "smaller_share_of_pull": between / pull[pairs.left],
            "larger_share_of_pull": between / pull[pairs.right],
        }

    def _times(self, groups: Groups, pairs: Pairs) -> Features:
        left, right = pairs
        first, last = groups.extent(self.hours / 24)
        gap = np.maximum(first[left], first[right]) - np.minimum(last[left], last[right])
        span, new = np.log1p(last - first), groups.mean(self._new)
        return {
            "gap": np.log1p(np.clip(gap, 0, HORIZON_DAYS)),
            "smaller_span": span[left],
            "larger_span": span[right],
            "smaller_new": new[left],
            "larger_new": new[right],
            "crowding": np.full(pairs.size, np.log(np.clip(self.size, 100, 5000))),
        }

    def _subjects(self, groups: Groups, pairs: Pairs) -> Features:
        left, right = pairs
        categories = groups.members @ self.categories / groups.sizes[:, None]
        articles, reports = np.log(groups.mean(self.articles)), groups.mean(self._is_report)
        terms = np.log1p(groups.mean(np.diff(self.vectors.indptr)))
        features = {
            "same_category": same_category(categories, pairs),
            "smaller_articles": articles[left],
            "larger_articles": articles[right],
            "smaller_terms": terms[left],
            "larger_terms": terms[right],
            "reports": np.minimum(reports[left], reports[right]),
        }
        for name in ("sport", "world", "politics", "economy", "society"):
            likely = categories[:, CATEGORIES.index(name)]
            features[name] = (likely[left] + likely[right]) / 2
        return features
