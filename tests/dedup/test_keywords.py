import pytest

from dedup.keywords.candidates import Keyword, unpack_keywords
from dedup.keywords.categories import CATEGORIES
from dedup.keywords.pooling import pool
from dedup.keywords.sections import stated_category
from dedup.terms.record import Text
from tests.dedup.news import read


def pooled(*articles):
    """Each article is a list of names. Those with a + are people."""

    def keyword(name):
        kind, text = "people" if "+" in name else "entities", name.strip("+")
        return Keyword(kind, text.lower(), text, 1)

    return {one.text: one.share for one in pool([(map(keyword, names), 1) for names in articles])}


def test_keywords_leave_out_the_outlet_the_agency_the_dateline_and_the_day():
    body = "Faro, 2 jan (Lusa) - A autarca de Valdorca falou à Lusa e à Gazeta na terça-feira."
    [terms] = read([Text("", body, "Gazeta")])
    found = {keyword.text for keyword in unpack_keywords(terms.keywords)}
    assert {"Valdorca", "autarca"} <= found
    assert not found & {"Faro", "Lusa", "Gazeta", "terça-feira", "feira"}


def test_a_rare_word_outranks_a_common_one():
    [terms] = read([Text("", "O governo e o país querem a amêijoa.")])
    assert unpack_keywords(terms.keywords)[0].text == "amêijoa"


def test_a_terms_weight_is_the_share_of_articles_that_have_it():
    assert pooled(*[["Valdorca"]] * 7, ["Faro"], []) == {"Valdorca": 0.778}


def test_short_forms_count_as_the_full_name():
    assert pooled(["+Irene Salgueiro"], ["Salgueiro"], ["Salgueiro", "+Irene Salgueiro"]) == {
        "Irene Salgueiro": 1
    }
    assert pooled(["Polícia Marítima"], ["PM"]) == {"Polícia Marítima": 1}


def test_a_shared_surname_is_left_alone():
    assert len(pooled(["+Irene Sá"], ["+Abel Sá"], ["Sá"])) == 3


def test_a_rare_longer_form_does_not_swallow_the_usual_one():
    assert pooled(*[["+Abel Tordo"]] * 3, ["+Sueco Abel Tordo"]) == {"Abel Tordo": 1}
    assert pooled(*[["Israel"]] * 5, *[["+Israel Tordo"]] * 2).keys() == {"Israel", "Israel Tordo"}


def test_sections_map_whatever_their_case_and_accents():
    assert stated_category(["Últimas", "SAUDE"]) == "health"
    assert stated_category(["Últimas"]) == ""


@pytest.mark.parametrize(
    ("lang", "title", "category"),
    [
        ("pt", "Avançado marca dois golos e clube vence o campeonato", "sport"),
        ("pt", "Inflação abranda e banco central corta os juros", "economy"),
        ("es", "El delantero marcó dos goles en el torneo", "sport"),
        ("en", "Hospital patients wait for cancer surgery", "health"),
    ],
)
def test_the_classifier_knows_a_plain_case(lang, title, category):
    [terms] = read([Text(title, lang=lang)])
    assert CATEGORIES[terms.categories.index(max(terms.categories))] == category


def test_a_language_without_a_classifier_gets_no_guess():
    [terms] = read([Text("Zwei Tore zum Sieg", lang="de")])
    assert not any(terms.categories)
