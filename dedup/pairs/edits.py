"""Abreu, Teixeira and Oliveira's measures: edit distances of title, first paragraph and body."""

from collections.abc import Callable

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from dedup.arrays import Features, Pairs
from dedup.terms.window import Window

# The cost grows with the square of the length, and rewrites differ from the start.
_BODY_CHARACTERS = 400


def edit_similarities(
    window: Window,
    pairs: Pairs,
    measure: Callable[..., float] = Levenshtein.normalized_similarity,
) -> Features:
    parts = {
        "title_edits": [lines[0] for lines in window.stems],
        "lead_edits": ["".join(lines[1:2]) for lines in window.stems],
        "body_edits": [" ".join(lines[1:])[:_BODY_CHARACTERS] for lines in window.stems],
    }
    features = {}
    for name, part in parts.items():
        texts = np.array(part, dtype=object)
        left, right = texts[pairs.left], texts[pairs.right]
        # Two missing texts are not alike.
        features[name] = cpdist(left, right, scorer=measure, dtype=np.float32) * (left != "")
    return features
