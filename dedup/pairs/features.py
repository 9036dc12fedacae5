"""Chooses the pairs of articles worth comparing, and measures each in many ways."""

import numpy as np

from dedup.arrays import (
    TINY,
    Array,
    Features,
    Overlap,
    Pairs,
    dots,
    either_way,
    maxima,
    nearest,
    ranks,
    strongest,
    totals,
    unit_rows,
)
from dedup.keywords.categories import same_category
from dedup.pairs.edits import edit_similarities
from dedup.pairs.matching import noun_vectors, pair_outlets
from dedup.terms.window import Window, weighted

MAX_HOURS_APART = 36
LEAST_COSINE = 0.1
_NEIGHBOURS = 16
_SEARCH_TERMS = 60
_LEAST_MATCH = 0.25


def candidates(window: Window) -> Pairs:
    search = strongest(window.vectors, _SEARCH_TERMS)
    pairs = nearest(search, np.arange(window.size), _NEIGHBOURS, LEAST_COSINE).distinct()
    return pairs.only(hours_apart(window, pairs) <= MAX_HOURS_APART)


def hours_apart(window: Window, pairs: Pairs) -> Array:
    hours: Array = np.abs(window.hours[pairs.left] - window.hours[pairs.right])
    return hours


def pair_features(window: Window, pairs: Pairs) -> Features:
    overlap = Overlap(window.counts, pairs)
    words = _words(window, overlap)
    return (
        words
        | _conflicts(window, overlap)
        | _spelling(window, pairs)
        | edit_similarities(window, pairs)
        | _pairing(window, overlap)
        | _neighbourhood(window, pairs, words["text"])
        | _circumstances(window, pairs)
    )


def _words(window: Window, overlap: Overlap) -> Features:
    columns = window.counts.indices
    idf = window.idf[columns]
    return {
        "text": overlap.cosine(window.weights),
        "text_by_prior": overlap.cosine(window.in_text * (window.rarity[columns] - 45)),
        "title": overlap.cosine(window.in_title * idf),
        "opening": overlap.cosine(window.in_opening * idf),
        "body": overlap.cosine(window.in_body * idf),
        "names": overlap.cosine(window.weights * window.is_name[columns]),
        "common_words": overlap.cosine(window.weights * window.is_common[columns]),
        "verbs": overlap.cosine(window.weights * window.is_verb[columns]),
        "numbers": overlap.cosine(window.weights * window.is_number[columns]),
        "shared_terms": np.log1p(overlap.sum(np.ones(len(overlap.pair)))),
        "rarest_shared": overlap.max(window.rarity[overlap.columns]),
        "heaviest_shared": overlap.max(
            window.vectors.data[overlap.left] * window.vectors.data[overlap.right]
        ),
        **either_way("title_covered", *overlap.shares(window.in_title * idf)),
        **either_way("opening_covered", *overlap.shares(window.in_opening * idf)),
    }


def _conflicts(window: Window, overlap: Overlap) -> Features:
    """Look-alikes share their wording, but each has places, people or figures of its own."""
    columns = window.counts.indices
    opening = window.in_opening * window.idf[columns]
    features = {}
    for name, chosen in {
        "names": window.is_name[columns],
        "people": window.is_person[columns],
        "places": window.is_place[columns],
        "numbers": window.is_number[columns],
        "common_words": window.is_common[columns],
        "title_names": window.is_name[columns] & window.in_title,
        "title_numbers": window.is_number[columns] & window.in_title,
    }.items():
        weights = opening * chosen
        shared = overlap.sum(np.maximum(weights[overlap.left], weights[overlap.right]))
        features[f"shared_{name}"] = np.log1p(shared)
        features |= either_way(f"unshared_{name}", *np.log1p(overlap.unshared(weights)))
    return features


def _spelling(window: Window, pairs: Pairs) -> Features:
    return {
        "character_grams": dots(window.spellings, pairs),
        "word_pairs": dots(weighted(window.word_pairs), pairs),
    }


def _pairing(window: Window, overlap: Overlap) -> Features:
    vectors = noun_vectors(window)
    cosines = overlap.cosine(vectors.data)
    pairing = pair_outlets(vectors, window.sources, overlap.pairs, cosines, _LEAST_MATCH)
    return {"nouns": cosines, "matched": pairing.matched, "attached": pairing.attached}


def _neighbourhood(window: Window, pairs: Pairs, cosines: Array) -> Features:
    """A cosine means less where many articles are as close. This is how the decision adapts."""
    ends, both = np.concatenate(pairs), np.tile(cosines, 2)
    place = ranks(ends, both)
    best = maxima(ends, both, window.size)
    crowd = totals(ends, both * (place < 10), window.size) / 10
    graph = pairs.graph(cosines**2, window.size)
    return {
        "shared_neighbours": dots(unit_rows(graph), pairs),
        **either_way("share_of_best", *(both / (best[ends] + TINY)).reshape(2, -1)),
        **either_way("place", *np.log1p(place).reshape(2, -1)),
        **either_way("crowd", *crowd[ends].reshape(2, -1)),
    }


def _circumstances(window: Window, pairs: Pairs) -> Features:
    left, right = pairs
    timed = window.has_time[left] & window.has_time[right]
    hours = hours_apart(window, pairs)
    return {
        "timed": timed,
        "hours": np.log1p(hours) * timed,
        "days": hours / 24,
        "days_without_times": hours / 24 * ~timed,
        "same_outlet": window.sources[left] == window.sources[right],
        "same_category": same_category(window.categories, pairs),
        "sport": (window.sport[left] + window.sport[right]) / 2,
        **either_way("length", *np.log1p([window.lengths[left], window.lengths[right]])),
    }
