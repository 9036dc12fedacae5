import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stories.search import index, matching
from stories.search.highlights import highlight
from stories.search.query import QueryError, parse
from tests.pages.factories import article
from tests.search.found import matching_articles

TEXTS = {
    "party": (
        "Chega vota contra",
        "A informação sobre as eleições saiu do Banco de Portugal.",
        "pt",
    ),
    "train": (
        "Comboio chegou a Portugal",
        "O banco de trás ia vazio, diz o primeiro-ministro.",
        "pt",
    ),
    "vote": ("Eleição adiada", "Faltam informações aos hospitais.", "pt"),
    "english": ("Banks are running", "Covid-19 is back.", "en"),
    "japanese": ("東京都で地震", "", "ja"),
}


@pytest.fixture
def find(db):
    names = {
        article(title, body, lang=lang).pk: name for name, (title, body, lang) in TEXTS.items()
    }
    index.update()
    return lambda text: {names[pk] for pk in matching_articles(parse(text))}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("informação", "party vote"),
        ("INFORMACAO", "party vote"),
        ("informac\u0327a\u0303o", "party vote"),
        ("eleicoes", "party vote"),
        ("hospital", "vote"),
        ("chega", "party train"),
        ('"Chega"', "party"),
        ("banco portugal", "party train"),
        ('"banco de portugal"', "party"),
        ("«banco de portugal»", "party"),
        ('"banco de portugal', "party"),
        ('"contra a informação"', ""),
        ("comboio OR adiada", "train vote"),
        ("portugal comboio OR adiada", "train"),
        ("(portugal comboio) OR adiada", "train vote"),
        ("portugal -comboio", "party"),
        ('banco -"de trás"', "party"),
        ("banco -(comboio OR vota)", ""),
        ("title:portugal", "train"),
        ("título:(portugal OR informação)", "train"),
        ("primeiro-ministro", "train"),
        ("ministro-primeiro", ""),
        ("OR comboio) - AND (", "train"),
        ("comb*", ""),
        ("run covid-19", "english"),
        ("地震", "japanese"),
        ("京東", ""),
    ],
)
def test_syntax(find, text, expected):
    assert find(text) == set(expected.split())


@pytest.mark.parametrize("text", ["*", '""', "-banco", "a " * 25, "a" * 301, "(" * 20 + "a"])
def test_refusals(text):
    with pytest.raises(QueryError):
        parse(text)


def test_a_slow_search_is_given_up(find, monkeypatch):
    monkeypatch.setattr(matching, "MOST_SECONDS", -1)
    with pytest.raises(QueryError):
        find("banco")


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from([*'()"- ', " OR ", "title:", "banco"]) | st.text(max_size=3)))
def test_any_text_is_answered_or_refused_with_a_reason(find, caplog, parts):
    try:
        assert find("".join(parts)) <= TEXTS.keys()
    except QueryError:
        assert not caplog.records


def test_highlights_keep_the_text_and_mark_what_was_asked_for():
    text = "Eleições no Banco de Portugal, de novo"
    pieces = highlight(text, parse('eleicao "banco de portugal" banco -novo'), "pt")
    assert "".join(piece.text for piece in pieces) == text
    marked = "".join(piece.text if piece.mark else "|" for piece in pieces)
    assert marked == "Eleições|Banco de Portugal|"


def test_or_does_not_count_as_a_word(find):
    assert find(" OR ".join(["comboio"] * 24)) == {"train"}
