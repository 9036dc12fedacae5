import gzip
import json

import numpy as np
import pytest

from benchmarks.harness.sets import DataSet, label_files
from benchmarks.harness.tables import print_table, score_cells
from benchmarks.peers import baselines, near_duplicates, pairing

TITLES = {
    "fire-1": "Incêndio destrói armazém de cortiça na Serra Branca",
    "fire-2": "Incêndio destrói armazém de cortiça em Serra Branca",
    "fire-3": "Incêndio destrói grande armazém de cortiça na Serra Branca",
    "strike": "Greve dos maquinistas suprime comboios",
    "unlabelled": "Museu recebe coleção de azulejos",
}


@pytest.fixture
def file(tmp_path):
    folder = tmp_path / "tiny"
    folder.mkdir()
    with gzip.open(folder / "articles.jsonl.gz", "wt") as lines:
        for id, title in TITLES.items():
            row = {"id": id, "source": id, "title": title, "lang": "pt", "published": "2025-07-01"}
            print(json.dumps(row), file=lines)
    (folder / "events-train.csv").write_text("id,event\nfire-1,f\nfire-2,f\nfire-3,f\nstrike,s\n")
    (folder / "events-test.csv").write_text("id,event\nunlabelled,u\n")
    [found] = label_files([DataSet(folder)], "event", "train")
    return found


def test_scores_are_of_the_labelled_articles_only(file):
    found = {"fire-1": 1, "fire-2": 1, "fire-3": 2, "strike": 3, "unlabelled": 3}
    assert score_cells(file.score(found)) == pytest.approx((1, 2 / 3, 0.8, 0.5))


def test_every_article_alone_has_only_its_own_share_of_recall(file):
    assert file.score(baselines.alone(file)).b_cubed == pytest.approx((1, 0.5))


def test_peers_find_an_obvious_event(file):
    levenshtein = near_duplicates.METHODS[0]
    for group in (baselines.tfidf, levenshtein.group, *(one.group for one in pairing.METHODS)):
        assert file.score(group(file)).b_cubed == (1, 1)


def test_a_compound_counts_with_all_its_parts():
    assert sorted(pairing.parts([1, 2, 3])) == [(1,), (1, 2), (1, 2, 3), (2,), (2, 3), (3,)]


def test_fixed_thresholds_need_the_title_or_both_parts_of_the_text():
    similarities = np.array([[0.6, 0, 0], [0.1, 0.7, 0.7], [0.5, 0.9, 0.5]])
    assert near_duplicates.above_thresholds(similarities).tolist() == [True, True, False]


def test_tables_are_markdown(capsys):
    print_table("Title", ["Set", "Articles", "F1", "Links"], [["tiny", 1500, 2 / 3, None]])
    assert capsys.readouterr().out.splitlines()[2:5] == [
        "| Set | Articles | F1 | Links |",
        "| --- | ---: | ---: | ---: |",
        "| tiny | 1,500 | 0.667 | – |",
    ]
