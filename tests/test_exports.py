import csv
import json
from io import StringIO

import pytest
from django.core.management import call_command

from crawl.imports import import_file
from crawl.models import Article
from stories import analysis
from stories.models import Membership

REPORT = {
    "id": "a-1",
    "source": "Agência Farol",
    "url": "https://farol.example/ponte",
    "title": "Ponte de Valdouro reabre ao trânsito após dois anos de obras",
    "body": "A ponte de Valdouro reabriu hoje ao trânsito, depois de dois anos de obras que "
    "custaram doze milhões de euros.\n\nA autarca Inês Calheiros disse que os camiões "
    "continuam proibidos de atravessar o tabuleiro até ao fim do verão.",
    "published": "2025-07-05T16:00:00+01:00",
    "lang": "pt",
    "category": "País",
    "tags": ["obras", "Valdouro, norte"],
}
COPY = REPORT | {"id": "b-7", "source": "Gazeta", "published": "2025-07-05T17:00:00+01:00"}
DAY_ONLY = {"title": "Xadrezista vence torneio na Islândia", "published": "2025-07-06"}
UNDATED = {"body": "Receita de pão de ló com raspa de limão"}


@pytest.fixture
def load(db, tmp_path):
    def load(*rows):
        path = tmp_path / "rows.jsonl"
        path.write_text("\n".join(map(json.dumps, rows)))
        return import_file(path)

    return load


def export(*options, stderr=None):
    out = StringIO()
    call_command("export_articles", *options, stdout=out, stderr=stderr)
    return out.getvalue()


def export_rows(**streams):
    return [json.loads(line) for line in export(**streams).splitlines()]


def export_table():
    text = export("--format", "csv")
    assert text.startswith("\ufeffid,source,")
    return list(csv.DictReader(StringIO(text[1:], newline="")))


def test_pending_articles_are_analysed_and_exported_with_their_places(load):
    load(COPY, DAY_ONLY, REPORT)

    report, copy, lone = export_rows()

    event = Membership.objects.get(article__external_id="a-1").group
    places = {"event": event.pk, "storyline": event.storyline_id}
    assert report == REPORT | places | {"copy_of": None}
    assert copy == COPY | places | {"copy_of": "a-1"}
    assert lone["published"] == "2025-07-06"
    assert lone["event"] not in (None, event.pk)
    assert lone["storyline"] not in (None, event.storyline_id)


def test_original_without_an_id_is_named_by_its_address(load):
    load(REPORT | {"id": None}, COPY)

    assert [row["copy_of"] for row in export_rows()] == [None, REPORT["url"]]


def test_export_imports_again_unchanged(load):
    load(REPORT, COPY, DAY_ONLY, UNDATED, {"title": "Sem id", "published": REPORT["published"]})

    again = load(*export_rows())

    assert (again.unchanged, Article.objects.count()) == (5, 5)


def test_article_that_missed_the_analysis_is_kept_and_reported(load, monkeypatch):
    load(REPORT)
    monkeypatch.setattr(analysis, "run", lambda *args, **options: None)
    messages = StringIO()

    [row] = export_rows(stderr=messages)

    assert (row["id"], row["event"]) == ("a-1", None)
    assert "no storyline: 1" in messages.getvalue()


def test_csv_keeps_ordinary_text(load):
    body = 'Disse: "sim"; depois saiu.\n- E agora?'
    load(REPORT | {"body": body})

    [row] = export_table()

    assert (row["body"], row["tags"], row["copy_of"]) == (body, "obras|Valdouro, norte", "")


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("\t+SUM(A1)", "'+SUM(A1)"),
        ("@A1", "'@A1"),
        ("-2+3", "'-2+3"),
        ("sim;=1+1", "sim;'=1+1"),
        ("sim\n-SUM(A1)", "sim\n'-SUM(A1)"),
    ],
)
def test_csv_holds_no_formula(load, text, cell):
    load({"body": text, "source": "=A1", "tags": ["=A2"]})

    [row] = export_table()

    assert (row["body"], row["source"], row["tags"]) == (cell, "'=A1", "'=A2")
