"""Suggests where articles that an editor is moving may belong."""

from collections.abc import Collection

import numpy as np
from django.db.models import Q

from dedup.chains.gists import GistVectors
from dedup.events.profiles import profile_events
from dedup.terms.window import Window
from stories.analysis import terms
from stories.analysis.horizon import load
from stories.models import EventTerms

_HOURS_AROUND = 4 * 24
_LEAST_COSINE = 0.05


def events_like(articles: Collection[int], most: int) -> list[int]:
    """Of the days around them, the most alike first."""
    reports = list(terms.in_order(terms.reports(Q(pk__in=articles))).values())
    if not reports:
        return []
    [profile] = profile_events(Window(reports), [list(range(len(reports)))])
    hour = reports[len(reports) // 2].hour
    near = load(EventTerms.objects.filter(hour__range=(hour - _HOURS_AROUND, hour + _HOURS_AROUND)))
    vectors = GistVectors([*(event.gist for event in near), profile.gist]).vectors
    cosines = vectors[:-1] @ vectors[-1].toarray().ravel()
    best = np.argsort(-cosines, kind="stable")[:most]
    return [near[at].pk for at in best if cosines[at] >= _LEAST_COSINE]
