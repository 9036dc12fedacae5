"""People's names against Universal NER's labels. Each sentence is read on its own."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.harness.sets import DataSet
from benchmarks.harness.tables import print_table
from dedup.learning.scores import Score
from dedup.terms.extraction import read, typed_names
from dedup.terms.record import Text
from dedup.text import languages
from dedup.text.cleaning import squeeze
from dedup.text.tagger import NameType

_TEXT = "# text = "
# The file spells "Pinto da Costa" as "Pinto de a Costa", which no outlet does.
_CONTRACTION = re.compile(r"\b(d)e ([ao]s?)\b", re.IGNORECASE)


class Labelled(NamedTuple):
    text: str
    people: list[str]


def labelled_sentences(iob2: str) -> Iterator[Labelled]:
    for block in iob2.strip().split("\n\n"):
        text = ""
        people: list[str] = []
        for line in block.split("\n"):
            if line.startswith(_TEXT):
                text = line.removeprefix(_TEXT)
            elif not line.startswith("#"):
                _, token, tag, *_ = line.split("\t")
                if tag == "B-PER":
                    people.append(token)
                elif tag == "I-PER":
                    people[-1] += f" {token}"
        text, *people = (_CONTRACTION.sub(r"\1\2", part) for part in (text, *people))
        yield Labelled(text, people)


def product(sentences: list[str]) -> list[list[str]]:
    language = languages.language("pt")
    articles = read([Text("", sentence) for sentence in sentences], language)
    return [
        [
            article[name.sentence].written(name.start, name.end)
            for name, kind in names
            if kind is NameType.PERSON
        ]
        for article, names in zip(articles, typed_names(articles, language), strict=True)
    ]


def exact_matches(found: list[list[str]], true: list[list[str]]) -> Score:
    """A mention is right if its sentence has a labelled one of exactly the same words."""
    given, wanted = (
        Counter((at, squeeze(name)) for at, names in enumerate(side) for name in names)
        for side in (found, true)
    )
    right = (given & wanted).total()
    return Score(right / max(given.total(), 1), right / max(wanted.total(), 1))


def report(data_set: DataSet) -> None:
    sentences = [
        sentence
        for path in sorted(data_set.folder.glob("*.iob2"))
        for sentence in labelled_sentences(path.read_text(encoding="utf-8"))
    ]
    true = [sentence.people for sentence in sentences]
    score = exact_matches(product([sentence.text for sentence in sentences]), true)
    print_table(
        f"People in {len(sentences):,} sentences of {data_set.name}",
        ["Method", "Labelled names", "Precision", "Recall", "F1"],
        [["Newsbrowser", sum(map(len, true)), *score, score.f1]],
    )
