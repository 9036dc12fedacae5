"""Fits each language's category classifier from outlets' own sections and from typical words."""

import random
import tomllib
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix, diags, hstack
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from dedup.arrays import Array, Matrix
from dedup.keywords.categories import CATEGORIES, clue_matrix, clues, form_key
from dedup.keywords.sections import stated_category
from dedup.terms.extraction import language_of, read
from dedup.terms.record import Text
from dedup.text import languages
from dedup.text.language import Language
from dedup.weights.corpus import MODEL_LABELLED, Corpus

_MADE_UP_TEXTS = 300
_VECTOR_WORDS = 80_000
# Turns the classifier's margins into something like log-odds.
_SHARPNESS = 4
_WEIGHT_STEP = 0.25
# Full texts are few outlets' and far longer than most of what is classified.
_FULL_TEXT_WEIGHT = 0.3


def fit_categories(corpora: list[Corpus], out: Path) -> None:
    ends = tomllib.loads((MODEL_LABELLED / "category-sets.toml").read_text(encoding="utf-8"))
    words = tomllib.loads((MODEL_LABELLED / "category-words.toml").read_text(encoding="utf-8"))
    stated = [
        (article.text, category)
        for corpus in corpora
        for article in corpus.articles
        if corpus.folder.name in ends and article.published.date() < ends[corpus.folder.name]
        if (category := stated_category(article.text.sections))
    ]
    for lang, typical in words.items():
        examples = [example for example in stated if language_of(example[0]) == lang]
        model = fit_language(examples + _made_up(typical), languages.language(lang))
        np.savez_compressed(out / f"categories-{lang}.npz", allow_pickle=False, **model)


def fit_language(examples: list[tuple[Text, str]], language: Language) -> dict[str, Array]:
    texts = [text for text, _ in examples]
    found = [clues(article) for article in read(texts, language)]
    seen, counts = np.unique(np.concatenate([np.array(one) for one in found]), return_counts=True)
    vector_keys, vectors = _word_vectors(language)
    keys = np.union1d(seen[counts >= 3], vector_keys).astype(np.uint32)
    matrix = clue_matrix(found, keys)
    having = np.bincount(matrix.indices, minlength=len(keys))
    idf = np.log((len(texts) + 2) / (having + 2)) / 6
    matrix = matrix @ diags(idf)

    # Word vectors reach words that no example has. The classifier is linear in them, so they
    # fold into a weight for each word, and the product needs no vectors to run.
    places = (np.searchsorted(keys, vector_keys), np.arange(len(vector_keys)))
    to_vectors = csr_matrix((np.ones(len(vector_keys)), places), (len(keys), len(vector_keys)))
    inputs: Matrix = hstack([matrix, csr_matrix(matrix @ to_vectors @ vectors)], format="csr")
    classifier = LinearSVC(C=0.8, random_state=0).fit(
        inputs,
        [CATEGORIES.index(category) for _, category in examples],
        sample_weight=[_FULL_TEXT_WEIGHT if len(text.body) > 500 else 1 for text in texts],
    )
    own, shared = np.split(classifier.coef_.T, [len(keys)])
    weights = (own + to_vectors @ (vectors @ shared)) * idf[:, None] * _SHARPNESS
    steps = np.clip(np.round(weights / _WEIGHT_STEP), -127, 127).astype(np.int8)
    used = steps.any(axis=1)
    return {
        "keys": keys[used],
        "weights": steps[used],
        "step": np.array(_WEIGHT_STEP),
        "bias": (classifier.intercept_ * _SHARPNESS).round(3),
    }


def _made_up(typical: dict[str, str]) -> list[tuple[Text, str]]:
    draw = random.Random(0)
    return [
        (Text(" ".join(draw.sample(words.split(), 6))), category)
        for category, words in typical.items()
        for _ in range(_MADE_UP_TEXTS)
    ]


def _word_vectors(language: Language) -> tuple[Array, Array]:
    """Those of the commonest words, where the language's pipeline has any."""
    vocab = language.tagger.pipeline.vocab if language.tagger else None
    if vocab is None or not vocab.vectors.size:
        return np.zeros(0, dtype=np.uint32), np.zeros((0, 1))
    rows = dict(islice(vocab.vectors.key2row.items(), _VECTOR_WORDS))
    table = normalize(vocab.vectors.data - vocab.vectors.data.mean(axis=0))
    return np.array([form_key(vocab.strings[key]) for key in rows]), table[list(rows.values())]
