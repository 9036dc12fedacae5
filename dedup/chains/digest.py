"""Everything that helps a reader catch up on a storyline."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from dedup.arrays import Array, Pairs, spans, totals
from dedup.chains import outline
from dedup.chains.links import Chains, Event, Link
from dedup.chains.naming import Subject, name_for
from dedup.keywords.candidates import EMPTY_RARITY, FULL_RARITY, Keyword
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
    numbers = np.arange(len(material.sizes))
    chains = Chains(material.events, np.repeat(numbers, material.sizes))
    unlinked = np.array(material.unlinked, dtype=np.int64)
    added = chains.links(unlinked, material.links, shipped("links"))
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


def _digest(chains: Chains, events: Array, chapters: Array, headlines: list[Headline]) -> Digest:
    hours, articles = chains.hours[events], chains.articles[events]
    read = _biggest(chains, events)
    keywords = [(chains.keywords(row), int(chains.articles[row])) for row in read]
    if len(events) == 1:
        return Digest("", keywords[0][0], [], articles.tolist(), [0], [], [])
    turning = (
        outline.turning_points(hours, articles, chains.vectors[events]) if len(events) > 2 else []
    )
    main = sorted(turning[1:], key=lambda at: -articles[at])[:3]
    opening, latest = (outline.biggest_near(hours, articles, hours[at]) for at in (0, -1))
    parts = [events[chapters == number] for number in range(chapters.max() + 1)]
    return Digest(
        name=_name(chains, events, headlines),
        keywords=pool(keywords),
        chapter_names=[_name(chains, part, headlines, events) for part in parts if len(parts) > 1],
        articles=articles.tolist(),
        chapters=chapters.tolist(),
        turning_points=turning,
        summary=sorted({opening, *main, latest}),
    )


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
        set(chains.keys[columns[chains.is_verb[columns]]].tolist()),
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
    return columns, means * (np.minimum(chains.rarity[columns], FULL_RARITY) - EMPTY_RARITY)
