"""Category accuracy from title and body alone, on pt-stream's seven clear sections."""

from collections.abc import Sequence
from datetime import date

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.harness.sets import DataSet, Row, published
from benchmarks.harness.tables import print_table
from dedup.arrays import Array
from dedup.keywords.categories import CATEGORIES, classify
from dedup.terms.extraction import read
from dedup.terms.record import Text
from dedup.text import languages

_FIRST_TEST_DAY = date(2025, 7, 28)
_SECTIONS = {
    "Desporto": "sport",
    "Economia": "economy",
    "Mundo": "world",
    "Política": "politics",
    "Sociedade": "society",
    "Ciência e Tech": "science",
    "Cultura": "culture",
}


def likeliest(likelihoods: Array, among: Sequence[str]) -> list[str]:
    """Empty where none of them has any likelihood."""
    allowed = likelihoods[:, [CATEGORIES.index(name) for name in among]]
    return list(np.where(allowed.any(axis=1), np.array(among)[allowed.argmax(axis=1)], ""))


def plain_classifier(training: list[Row], scored: list[Row]) -> list[str]:
    known, unknown = ([" ".join(_parts(row)) for row in rows] for rows in (training, scored))
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(random_state=0))
    return list(model.fit(known, _categories(training)).predict(unknown))


def report(data_set: DataSet, split: str) -> None:
    rows = [row for row in data_set.rows if row.get("category") in _SECTIONS]
    training = [row for row in rows if published(row).date() < _FIRST_TEST_DAY]
    testing = [row for row in rows if published(row).date() >= _FIRST_TEST_DAY]
    scored = training if split == "train" else testing
    articles = read([Text(*_parts(row)) for row in scored], languages.language("pt"))
    likelihoods = classify(articles, "pt")
    guesses = {
        "TF-IDF, linear SVC, among the seven": plain_classifier(training, scored),
        "Newsbrowser, among the seven": likeliest(likelihoods, list(_SECTIONS.values())),
        "Newsbrowser, among all ten": likeliest(likelihoods, CATEGORIES),
    }
    seen = "that both were fitted on" if split == "train" else f"from {_FIRST_TEST_DAY} on"
    print_table(
        f"Categories of {len(scored):,} articles of {data_set.name} {seen}",
        ["Method", "Accuracy"],
        ([name, accuracy_score(_categories(scored), found)] for name, found in guesses.items()),
    )


def _parts(row: Row) -> tuple[str, str]:
    return row.get("title") or "", row.get("body") or ""


def _categories(rows: list[Row]) -> list[str]:
    return [_SECTIONS[row["category"]] for row in rows]
