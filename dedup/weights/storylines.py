"""Fits the decisions that make storylines and links."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

import numpy as np

from dedup.arrays import Array, Features, Pairs, codes
from dedup.chains import threading
from dedup.chains.links import Chains, Event
from dedup.chains.threading import UNTHREADED, Horizon
from dedup.events.days import day_of, heirs
from dedup.events.grouping import Decision, EventModel, group_events
from dedup.events.profiles import profile_events
from dedup.keywords.candidates import pack_keywords
from dedup.learning.merging import Groups
from dedup.learning.network import Network
from dedup.learning.training import Examples, fit_network
from dedup.terms.record import Report
from dedup.weights.corpus import Corpus, article_id
from dedup.weights.examples import agreement, label_counts
from dedup.weights.replay import replay_events, windows

_FIRST_CUT = 0.38
_LEAD_IN = timedelta(days=7)


class Archive(NamedTuple):
    """Events in time order, with the ids of their articles, and sets of labels for some."""

    events: list[Event]
    articles: list[list[str]]
    labels: dict[str, dict[str, str]]


def archives(corpus: Corpus, model: EventModel) -> Iterator[Archive]:
    labels = dict(corpus.training_labels("storyline"))
    labelled = {article for groups in labels.values() for article in groups}
    if labelled:
        reports = corpus.reports(corpus.around(labelled, before=_LEAD_IN, after=timedelta()))
        yield archive_of(reports, model, labels)


def archive_of(
    reports: list[Report], model: EventModel, labels: dict[str, dict[str, str]]
) -> Archive:
    names = replay_events(windows(reports), lambda window: group_events(window, model))
    ids = defaultdict(list)
    for report in reports:
        ids[names[report.key]].append(article_id(report))
    archive = Archive([], [], labels)
    for day, window in windows(reports):
        rows = defaultdict(list)
        for row, report in enumerate(window.reports):
            rows[names[report.key]].append(row)
        # An event is named after its first article.
        today = {report.key for report in window.reports if day_of(report.hour) == day}
        events = [members for name, members in rows.items() if name in today]
        for members, profile in zip(events, profile_events(window, events), strict=True):
            archive.events.append(Event(profile.gist, pack_keywords(profile.keywords)))
            archive.articles.append(ids[window.reports[members[0]].key])
    return archive


def replay_storylines(
    archive: Archive, decision: Decision, examples: list[Examples] | None = None
) -> Array:
    """A label for each event. The labelled choices met on the way are added to `examples`."""
    gists = [event.gist for event in archive.events]
    days = np.array([day_of(gist.hour) for gist in gists])
    social = np.array([gist.kind not in threading.LONERS for gist in gists])
    counts = [label_counts(archive.articles, labels) for labels in archive.labels.values()]
    storylines = np.arange(len(gists))
    for day in np.unique(days[social]):
        seen = np.flatnonzero(
            social & (days <= day) & (days >= day - threading.LONGEST_HORIZON_DAYS)
        )
        recent = int(np.sum(days[seen] >= day - threading.HORIZON_DAYS))
        seen = seen[-max(recent, threading.ENOUGH_EVENTS) :]
        horizon = Horizon(
            [gists[at] for at in seen], np.where(days[seen] == day, UNTHREADED, storylines[seen])
        )

        def judge(
            groups: Groups, pairs: Pairs, horizon: Horizon = horizon, seen: Array = seen
        ) -> Array:
            features = horizon.features(groups, pairs)
            if examples is not None:
                examples.extend(
                    agreement(groups.members @ labelled[seen], pairs).examples(features, 1)
                    for labelled in counts
                )
            return decision(features)

        labels = horizon.merge(judge)
        names = heirs(zip(labels.tolist(), storylines[seen].tolist(), strict=True))
        renamed = np.arange(len(gists))
        renamed[storylines[seen]] = [names[label] for label in labels.tolist()]
        storylines = renamed[storylines]
    return storylines


def fit_storylines(archives: list[Archive]) -> Network:
    """Starts from a cut on the cosine, then learns from where its own choices lead."""
    examples: list[Examples] = []
    decision: Decision = _by_cosine
    for members in (1, 1, 1, 5):
        for archive in archives:
            replay_storylines(archive, decision, examples)
        decision = network = fit_network(
            examples, hidden=(64, 32), members=members, penalty=0.05, epochs=4
        )
    return network


def _by_cosine(features: Features) -> Array:
    return features["centroids"] / _FIRST_CUT * threading.THRESHOLD


def fit_links(archives: list[Archive], storylines: Decision) -> Network:
    examples = []
    for archive in archives:
        chains = Chains(archive.events, codes(replay_storylines(archive, storylines).tolist()))
        pairs = chains.candidates(np.arange(chains.size))
        features = chains.features(pairs)
        for labels in archive.labels.values():
            agreed = agreement(label_counts(archive.articles, labels), pairs)
            examples.append(agreed.examples(features, 1))
    return fit_network(examples, hidden=(16,))
