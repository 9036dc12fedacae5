"""Sums up each event: its lead article, copies, keywords and the gist that storylines compare."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from dedup.arrays import Array, Matrix, ranks, row_numbers, totals, unit_rows, with_values
from dedup.events.copies import originals
from dedup.keywords.candidates import Keyword
from dedup.keywords.pooling import pool
from dedup.terms import record
from dedup.terms.window import Window
from dedup.text.kinds import Kind

# One of an event's main terms.
GIST_TERM = np.dtype([("key", "<u4"), ("weight", "<f2"), ("flags", "u1"), ("rarity", "u1")])
_GIST_TERMS = 50


class Gist(NamedTuple):
    """As much of an event as threading it into a storyline needs."""

    key: str
    hour: float
    articles: int
    kind: str
    # An array of GIST_TERM, the most telling first.
    terms: bytes
    categories: bytes


class Profile(NamedTuple):
    gist: Gist
    keywords: list[Keyword]
    # Articles go by their rows in the window.
    lead: int
    # Each copy's original.
    copies: dict[int, int]


def profile_events(window: Window, events: list[list[int]]) -> list[Profile]:
    """Each event is a list of the window's rows, in order."""
    sizes = np.array([len(rows) for rows in events], dtype=np.int64)
    rows = np.array([row for event in events for row in event], dtype=np.int64)
    owners = np.repeat(np.arange(len(events)), sizes)
    members = csr_matrix((1 / sizes[owners], (owners, rows)), (len(events), window.size))
    centroids = members @ window.vectors
    copies = originals(window, rows, owners)
    leads = _leads(window, centroids, rows, owners, copies)
    categories = np.round(members @ window.categories * 255).astype(np.uint8)
    profiles = []
    for number, (event, terms) in enumerate(zip(events, _gists(window, centroids), strict=True)):
        keywords = [(window.keywords(row), 1) for row in event]
        first = window.reports[event[0]]
        kind = Kind.REPORT if window.is_report[event].any() else first.terms.kind
        profiles.append(
            Profile(
                Gist(first.key, first.hour, len(event), kind, terms, categories[number].tobytes()),
                pool(keywords) if len(event) > 1 else keywords[0][0],
                leads[number],
                {row: copies[row] for row in event if row in copies},
            )
        )
    return profiles


def _leads(
    window: Window, centroids: Matrix, rows: Array, owners: Array, copies: dict[int, int]
) -> list[int]:
    """The article whose title says the most of what the event's articles have in common."""
    titles = unit_rows(with_values(window.counts, window.in_title.astype(np.float32)))
    fit = np.asarray(titles[rows].multiply(centroids[owners]).sum(axis=1)).ravel()
    has_body = totals(row_numbers(window.counts), window.in_body, window.size)[rows] > 0
    merit = (
        fit.round(4) * np.where(np.isin(rows, list(copies)), 0.9, 1) * np.where(has_body, 1, 0.7)
    )
    leads: list[int] = rows[ranks(owners, merit) == 0].tolist()
    return leads


def _gists(window: Window, centroids: Matrix) -> list[bytes]:
    centroids.sort_indices()
    owners = row_numbers(centroids)
    places = ranks(owners, centroids.data)
    kept = np.flatnonzero(places < _GIST_TERMS)
    kept = kept[np.lexsort((places[kept], owners[kept]))]
    columns = centroids.indices[kept]
    flags = (
        record.NAME * window.is_name
        | record.PERSON * window.is_person
        | record.PLACE * window.is_place
        | record.NUMBER * window.is_number
        | record.VERB * window.is_verb
        | record.NOUN * window.is_noun
    )
    terms = np.zeros(len(kept), dtype=GIST_TERM)
    terms["key"], terms["flags"] = window.keys[columns], flags[columns]
    terms["rarity"] = window.rarity[columns]
    # Without this window's IDF: storylines weigh terms against weeks of news.
    terms["weight"] = centroids.data[kept] / window.idf[columns]
    ends = np.searchsorted(owners[kept], np.arange(1, centroids.shape[0]))
    return [part.tobytes() for part in np.split(terms, ends)][: centroids.shape[0]]
