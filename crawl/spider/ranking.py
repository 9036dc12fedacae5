"""How promising each address of the frontier is, by all the pages that link to it."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import lsqr

from crawl.spider.classifier import Classifier
from crawl.spider.terms import Bags, Floats, Terms, look_up, telling, terms_of
from dedup.text.words import RARITY_STEPS, Word

# Addresses, hashed.
Addresses = NDArray[np.int64]

# The weights of the evidence in `priorities`.
WORDING = 1.0
RARITY = 0.2
SUPPORT = 0.8
DOUBT = 1.3
HARVEST = 5.0
SECTION = 2.0
# What every address is granted before any page links to it.
PRIOR_SUPPORT = 0.05
PRIOR_DOUBT = 0.5
PRIOR_VOTES = 0.3
# The root of the ridge's penalty.
DAMPING = 1.5
# A section counts as if it had this many pages of the crawl's mean relevance too.
PRIOR_PAGES = 2
# That of one word in 100,000.
USUAL_RARITY = 100


class Wording(NamedTuple):
    """What a link's text and address say of the page behind it."""

    terms: Terms
    # In powers of ten above the usual. Common words name general pages, which all subjects cite.
    rarity: float

    @classmethod
    def of(cls, words: list[Word]) -> Self:
        rarity = fmean([word.rarity for word in telling(words)] or [USUAL_RARITY])
        return cls(terms_of(words), (rarity - USUAL_RARITY) / RARITY_STEPS)


class Graph(NamedTuple):
    """The pages seen so far."""

    pages: Addresses
    links: Sequence[Addresses]
    relevance: Floats
    # The part of a site that each is in.
    sections: Sequence[str]


def priorities(
    leads: Addresses,
    wordings: Sequence[Wording],
    sections: Sequence[str],
    graph: Graph,
    classifier: Classifier,
) -> Floats:
    """Higher is better.

    Each page votes for its links as far as it is on topic, and against them as far as it is not,
    so an address that every kind of page links to gains nothing.
    """
    votes = _votes(leads, graph)
    support, doubt = votes @ graph.relevance, votes @ (1 - graph.relevance)
    bags = Bags([wording.terms for wording in wordings])
    ranked: Floats = (
        WORDING * bags.means(classifier.odds_of(bags.keys))
        + RARITY * np.array([wording.rarity for wording in wordings])
        + SUPPORT * np.log(support + PRIOR_SUPPORT)
        - DOUBT * np.log(doubt + PRIOR_DOUBT)
        + HARVEST * _harvest(votes, graph)
        + SECTION * _section_relevance(sections, graph)
    )
    return ranked


def _section_relevance(sections: Sequence[str], graph: Graph) -> Floats:
    usual = float(graph.relevance.mean()) if graph.sections else 0
    seen: defaultdict[str, list[float]] = defaultdict(lambda: [usual] * PRIOR_PAGES)
    for section, relevance in zip(graph.sections, graph.relevance.tolist(), strict=True):
        seen[section].append(relevance)
    means = {section: fmean(values) for section, values in seen.items()}
    return np.array([means.get(section, usual) for section in sections])


def _votes(ends: Addresses, graph: Graph) -> csr_array:
    """A row for each end and a column for each page. One with many links says less of each."""
    degrees = np.array([len(links) for links in graph.links], np.intp)
    sources = np.repeat(np.arange(len(degrees)), degrees)
    order = np.argsort(ends)
    found, places = look_up(ends[order], np.concatenate([np.empty(0, np.int64), *graph.links]))
    parents = sources[found]
    shape = (len(ends), len(degrees))
    return csr_array((1 / np.sqrt(degrees[parents]), (order[places], parents)), shape)


def _harvest(votes: csr_array, graph: Graph) -> Floats:
    """The relevance, above the mean, that ridge regression predicts from who links to an address.

    It is fitted to the pages seen, and so finds the lists and indexes whose own text says little.
    """

    def features(rows: csr_array) -> csr_array:
        return diags_array(1 / np.sqrt(rows.sum(axis=1) + PRIOR_VOTES)) @ rows.sqrt()

    if not len(graph.pages):
        return np.zeros(votes.shape[0])
    seen = features(_votes(graph.pages, graph))
    trust = lsqr(seen, graph.relevance - graph.relevance.mean(), damp=DAMPING)[0]
    predicted: Floats = features(votes) @ trust
    return predicted
