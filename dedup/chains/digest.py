"""Everything that helps a reader catch up on a storyline."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from dedup.arrays import TINY, Array, Pairs, codes, spans, totals, with_values
from dedup.chains import outline
from dedup.chains.links import Chains, Event, Link
from dedup.chains.naming import Subject, name_for
from dedup.keywords.candidates import Keyword
from dedup.keywords.pooling import pool
from dedup.learning.network import shipped
from dedup.text import languages

# The biggest events speak for the rest, which keeps a long storyline cheap to update.
_EVENTS_READ = 200
_NAMING_TERMS = 15


class Headline(NamedTuple):
    text: str
    lang: str


class Material(NamedTuple):
    """Whole storylines, one after another, each in order of time."""

    events: list[Event]
    # How many events each storyline has.
    sizes: list[int]
    headlines: list[Headline]
    unlinked: list[int]
    links: list[tuple[int, int]]


class Digest(NamedTuple):
    name: str
    keywords: list[Keyword]
    # Empty where the storyline is all one chapter.
    chapter_names: list[str]
    # The rest goes by the events' positions among the storyline's own.
    articles: list[int]
    chapters: list[int]
    turning_points: list[int]
    # The events that tell it in short: the main turning points, and the latest news.
    summary: list[int]


def digest_storylines(material: Material) -> tuple[list[Link], list[Digest]]:
    """The links to add, and a digest of each storyline."""
    chains = _chains(material)
    added = new_links(material, chains)
    ends = sorted([*material.links, *((link.earlier, link.later) for link in added)])
    links = Pairs(*np.array(ends, dtype=np.int64).reshape(-1, 2).T)
    closeness = chains.closeness(links)
    digests = []
    for start, end in pairwise([0, *accumulate(material.sizes)]):
        own = slice(*np.searchsorted(links.left, [start, end]))
        events = np.arange(start, end)
        chapters = outline.chapters(
            chains.hours[events],
            chains.articles[events],
            Pairs(links.left[own] - start, links.right[own] - start),
            closeness[own],
        )
        digests.append(_digest(chains, events, chapters, material.headlines))
    return added, digests


def new_links(material: Material, chains: Chains | None = None) -> list[Link]:
    unlinked = np.array(material.unlinked, dtype=np.int64)
    return (chains or _chains(material)).links(unlinked, material.links, shipped("links"))


def _chains(material: Material) -> Chains:
    return Chains(material.events, np.repeat(np.arange(len(material.sizes)), material.sizes))


def _digest(chains: Chains, events: Array, chapters: Array, headlines: list[Headline]) -> Digest:
    hours, articles = chains.hours[events], chains.articles[events]
    read = _biggest(chains, events)
    keywords = [(chains.keywords(row), int(chains.articles[row])) for row in read]
    if len(events) == 1:
        return Digest("", keywords[0][0], [], articles.tolist(), [0], [], [])
    weight = articles * _centrality(chains, events)
    turning = outline.turning_points(hours, weight, chains.vectors[events])
    chapter_names, chapters = _named_chapters(chains, events, chapters, headlines)
    return Digest(
        name=_name(chains, events, headlines),
        keywords=pool(keywords),
        chapter_names=chapter_names,
        articles=articles.tolist(),
        chapters=chapters.tolist(),
        turning_points=turning if len(events) > 2 else [],
        summary=outline.summary(hours, weight, turning),
    )


def _centrality(chains: Chains, events: Array) -> Array:
    """From 0 to 1: how much of the storyline's main terms each event has."""
    columns, weights = _centroid(chains, events)
    own = chains.counts[events][:, columns]
    having: Array = with_values(own, np.ones(own.nnz)) @ np.maximum(weights, 0) ** 2 + TINY
    central: Array = np.minimum(having / np.quantile(having, 0.6), 1)
    return central


def _named_chapters(
    chains: Chains, events: Array, chapters: Array, headlines: list[Headline]
) -> tuple[list[str], Array]:
    """Chapters that would have one name are one chapter."""
    names = [
        _name(chains, events[chapters == number], headlines, whole=events)
        for number in range(chapters.max() + 1 if chapters.any() else 0)
    ]
    if len(set(names)) < 2:
        return [], np.zeros_like(chapters)
    return list(dict.fromkeys(names)), codes(names)[chapters]


def _biggest(chains: Chains, events: Array) -> list[int]:
    rows: list[int] = events[np.argsort(-chains.articles[events], kind="stable")].tolist()
    return rows[:_EVENTS_READ]


def _name(
    chains: Chains, events: Array, headlines: list[Headline], whole: Array | None = None
) -> str:
    """A chapter is named for what sets it apart from the `whole` storyline."""
    columns, weights = _centroid(chains, events)
    if whole is not None:
        all_columns, usual = _centroid(chains, whole)
        weights = weights - 0.85 * usual[np.searchsorted(all_columns, columns)]
    best = np.argsort(-weights, kind="stable")[:_NAMING_TERMS]
    best = best[weights[best] > 0]
    subject = Subject(
        dict(zip(chains.keys[columns[best]].tolist(), weights[best].tolist(), strict=True)),
        verbs=set(chains.keys[columns[chains.is_verb[columns]]].tolist()),
        nouns=set(chains.keys[columns[chains.is_noun[columns]]].tolist()),
    )
    biggest = _biggest(chains, events)
    read = [
        (languages.untagged(lang).read([text])[0], float(chains.articles[row]) ** 0.5)
        for row in biggest
        for text, lang in [headlines[row]]
    ]
    return name_for(read, subject) or headlines[biggest[0]].text


def _centroid(chains: Chains, events: Array) -> tuple[Array, Array]:
    """The columns that these events use, and the mean weight of each by its rarity in general."""
    counts = chains.counts
    lengths = counts.indptr[events + 1] - counts.indptr[events]
    entries = spans(counts.indptr[events], lengths)
    columns, places = np.unique(counts.indices[entries], return_inverse=True)
    say = np.sqrt(chains.articles[events])
    means = totals(places, counts.data[entries] * np.repeat(say, lengths), 0) / say.sum()
    return columns, means * chains.telling[columns]
