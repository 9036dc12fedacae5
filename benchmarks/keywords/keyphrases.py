"""Precision at 10 against each document's keyphrases, matched by stem."""

import re
from collections.abc import Iterable
from statistics import fmean

import Stemmer
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.harness.sets import DataSet
from benchmarks.harness.tables import print_table
from dedup.keywords.candidates import unpack_keywords
from dedup.terms.extraction import extract, read
from dedup.terms.record import Text
from dedup.text import languages
from dedup.text.words import Tag

_TOP = 10
_STEMMER = Stemmer.Stemmer("pt")


def stems(phrase: str) -> tuple[str, ...]:
    return tuple(_STEMMER.stemWords(re.findall(r"\w+", phrase.lower())))


def precision_at(top: int, ranked: Iterable[str], keyphrases: Iterable[str]) -> float:
    """Phrases with the same stems count once, and a place left empty counts as wrong."""
    best = list(dict.fromkeys(map(stems, ranked)))[:top]
    return len(set(best) & set(map(stems, keyphrases))) / top


def product(texts: list[Text]) -> list[list[str]]:
    found = (unpack_keywords(terms.keywords) for terms in extract(texts))
    return [[one.text for one in sorted(each, key=lambda one: -one.score)] for each in found]


def nouns_by_tfidf(texts: list[Text]) -> list[list[str]]:
    nouns = [
        [word.form for words, _ in article for word in words if word.tag in (Tag.NOUN, Tag.PROPER)]
        for article in read(texts, languages.language("pt"))
    ]
    vectorizer = TfidfVectorizer(analyzer=lambda forms: map(stems, forms))
    weights, columns = vectorizer.fit_transform(nouns).toarray(), vectorizer.vocabulary_
    return [
        sorted(forms, key=lambda form: -row[columns[stems(form)]])
        for forms, row in zip(nouns, weights, strict=True)
    ]


def precision_of(ranked: list[list[str]], keyphrases: list[list[str]]) -> float:
    return fmean(precision_at(_TOP, *pair) for pair in zip(ranked, keyphrases, strict=True))


def report(data_set: DataSet) -> None:
    rows = data_set.rows
    texts = [Text(row.get("title", ""), row["body"], row["source"], lang="pt") for row in rows]
    keyphrases = [row["keyphrases"] for row in rows]
    methods = {"Nouns by TF-IDF": nouns_by_tfidf, "Newsbrowser": product}
    print_table(
        f"Keywords of {len(rows)} documents of {data_set.name}",
        ["Method", f"Precision at {_TOP}"],
        ([name, precision_of(rank(texts), keyphrases)] for name, rank in methods.items()),
    )
