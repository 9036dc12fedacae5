"""Events' gists as weighted vectors."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from dedup.arrays import Array, totals, unit_rows
from dedup.events.profiles import GIST_TERM, Gist
from dedup.keywords.candidates import EMPTY_RARITY, FULL_RARITY
from dedup.keywords.categories import unpack
from dedup.terms import record
from dedup.terms.window import inverse_frequency


class GistVectors:
    """With `storylines`, a number for each event, each storyline has columns of its own. Its
    terms are then weighed within it, and nothing in one storyline is like anything in another.
    """

    def __init__(self, gists: Sequence[Gist], storylines: Array | None = None) -> None:
        self.size = len(gists)
        self.hours = np.array([gist.hour for gist in gists])
        self.articles = np.array([gist.articles for gist in gists])
        self.categories = unpack([gist.categories for gist in gists])
        self.storylines = np.zeros(self.size, dtype=np.int64) if storylines is None else storylines

        terms = np.frombuffer(b"".join([gist.terms for gist in gists]), dtype=GIST_TERM)
        lengths = [len(gist.terms) // GIST_TERM.itemsize for gist in gists]
        rows = np.repeat(np.arange(self.size), lengths)
        keys, columns = np.unique(self.storylines[rows] << 32 | terms["key"], return_inverse=True)
        self.keys = keys & 0xFFFFFFFF
        having = totals(columns, None, len(keys))
        self.rarity = totals(columns, terms["rarity"], len(keys)) / having
        # What a term tells by its rarity in general. Below 0 for the commonest.
        self.telling = np.minimum(self.rarity, FULL_RARITY) - EMPTY_RARITY
        among = totals(self.storylines, None, 0)[keys >> 32]
        self.idf = inverse_frequency(having, among, self.rarity)
        self.counts = csr_matrix(
            (terms["weight"].astype(np.float32), (rows, columns)), (self.size, len(keys) + 1)
        )
        weights = terms["weight"] * self.idf[columns]
        self.vectors = unit_rows(csr_matrix((weights, (rows, columns)), self.counts.shape))

        def mostly(flag: int) -> Array:
            return totals(columns, terms["flags"] & flag > 0, len(keys)) * 2 > having

        self.is_verb, self.is_noun = mostly(record.VERB), mostly(record.NOUN)
        self.views = {
            "names": mostly(record.NAME),
            "people": mostly(record.PERSON),
            "places": mostly(record.PLACE),
            "common_words": ~mostly(record.NAME | record.NUMBER),
        }
