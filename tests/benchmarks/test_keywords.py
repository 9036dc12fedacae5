import numpy as np

from benchmarks.keywords.categories import likeliest
from benchmarks.keywords.keyphrases import precision_at
from benchmarks.keywords.people import exact_matches, labelled_sentences
from dedup.keywords.categories import CATEGORIES


def test_keywords_match_by_stem_and_count_once():
    ranked = ["Incêndios", "incêndio", "chuva", "bombeiros voluntários", "serra"]
    assert precision_at(3, ranked, ["incêndio", "bombeiro voluntário", "serra"]) == 2 / 3


def test_part_of_a_keyphrase_and_an_empty_place_are_wrong():
    assert precision_at(4, ["bombeiros", "serra"], ["bombeiros voluntários", "serra"]) == 1 / 4


def test_contractions_are_restored_in_names_and_text():
    tokens = ["Rita B-PER", "de I-PER", "a I-PER", "Mata I-PER", "viu O", "Faro B-LOC", "Rui B-PER"]
    lines = [f"{at} {token} - -".replace(" ", "\t") for at, token in enumerate(tokens)]
    iob2 = "\n".join(
        ["# sent_id = 1", "# text = Uma", *lines, "", "# text = Fim de o dia", "1\tSim\tO\n"]
    )
    assert list(labelled_sentences(iob2)) == [("Uma", ["Rita da Mata", "Rui"]), ("Fim do dia", [])]


def test_a_name_must_be_whole_and_in_its_own_sentence():
    found = [["Rita", "Rui Sá", "Rui Sá"], ["Ana"], []]
    true = [["Rita da Mata", "Rui Sá"], [], ["Ana"]]
    assert exact_matches(found, true) == (1 / 4, 1 / 3)


def test_the_likeliest_category_is_among_those_allowed():
    likelihoods = np.zeros((2, len(CATEGORIES)))
    likelihoods[0, [CATEGORIES.index("health"), CATEGORIES.index("society")]] = 200, 55
    assert likeliest(likelihoods, CATEGORIES) == ["health", ""]
    assert likeliest(likelihoods, ["sport", "society"]) == ["society", ""]
