"""Tests download no pipeline, so these use one made of rules."""

import pytest
import spacy

from dedup.keywords.candidates import unpack_keywords
from dedup.terms.extraction import extract
from dedup.terms.record import Text
from dedup.text import downloads


@pytest.fixture
def pipeline(tmp_path, monkeypatch):
    made = spacy.blank("pt")
    tags = made.add_pipe("attribute_ruler")
    for tag, words in {"NOUN": ["ponte", "pedra"], "ADJ": ["romana"], "VERB": ["visitou"]}.items():
        tags.add([[{"LOWER": {"IN": words}}]], {"POS": tag})
    person = [{"TEXT": "Irene"}, {"TEXT": "Salgueiro"}]
    made.add_pipe("entity_ruler", name="ner").add_patterns([{"label": "PER", "pattern": person}])
    made.to_disk(tmp_path / "rules-1.0")
    monkeypatch.setattr(downloads, "find", lambda lang: tmp_path / "rules-1.0")


def test_a_pipeline_gives_all_four_kinds_of_keyword_and_names_the_version(pipeline):
    body = "A Presidente Irene Salgueiro visitou a ponte romana de Valdorca, disse Salgueiro."
    [terms] = extract([Text("", body, lang="pt")])
    assert {(keyword.kind, keyword.text) for keyword in unpack_keywords(terms.keywords)} == {
        ("people", "Irene Salgueiro"),
        ("entities", "Valdorca"),
        ("expressions", "ponte romana"),
        ("words", "ponte"),
    }
    assert terms.version.endswith("rules-1.0")
