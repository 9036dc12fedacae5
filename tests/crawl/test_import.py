import gzip
import json
from datetime import UTC, date, datetime

import pytest

from crawl.imports import import_file, staging
from crawl.imports.limits import MAX_RECORD_LENGTH
from crawl.models import Article, Source
from crawl.signals import articles_changed, real_data_arriving

ROW = {
    "id": "1",
    "source": "Diário",
    "url": "https://diario.example/ponte",
    "title": "Ponte reabre ao trânsito",
    "body": "Primeiro parágrafo.\n\nSegundo.",
    "published": "2025-07-05T16:00:00+01:00",
    "lang": "pt",
    "category": "País",
    "tags": ["obras", "Tejo"],
}
LINE = json.dumps(ROW, ensure_ascii=False)


def titles():
    return sorted(Article.objects.values_list("title", flat=True))


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(LINE, id="clean"),
        pytest.param(f"\ufeff{LINE}\r\n\r\n", id="windows"),
        pytest.param(LINE.replace("Ponte reabre", " Ponte\xa0 reabre"), id="odd spaces"),
        pytest.param(LINE.replace("â", "a\u0302"), id="decomposed accent"),
        pytest.param(LINE.replace('"title"', '" Title"'), id="heading"),
        pytest.param(ROW | {"id": 1.0, "tags": "obras; Tejo", "lang": "PT"}, id="from a table"),
        pytest.param(ROW | {"body": "Primeiro parágrafo.\0\r\n\r\n\r\nSegundo."}, id="controls"),
    ],
)
def test_every_field_is_stored(run_import, saved):
    result = run_import(saved)

    article = Article.objects.get()
    assert (result.ok, result.err) == (True, "")
    assert (article.external_id, article.source.name) == ("1", "Diário")
    assert article.published == datetime(2025, 7, 5, 15, tzinfo=UTC)
    for name in ("url", "title", "body", "lang", "category", "tags"):
        assert getattr(article, name) == ROW[name]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("{'title': 'x'}", "not JSON at column 2"),
        ('"text"', "not a JSON object"),
        ({"id": "9"}, "neither a title nor a body"),
        ({"title": {"pt": "x"}}, "title must be text"),
        ({"title": "x" * 2001}, "longer than 2,000"),
        ({"title": "x", "id": 1e20}, "lost digits"),
        ({"title": "x", "published": "ontem"}, "published 'ontem' is not a date"),
        ({"title": "x", "published": "05/07/2025"}, "--date-order"),
        ({"title": "x", "tags": list(map(str, range(501)))}, "more than 500 tags"),
        ('{"title": "ação"}'.encode("latin-1"), "not UTF-8"),
        pytest.param({"body": "x" * MAX_RECORD_LENGTH}, "longer than 2,000,000", id="long"),
        pytest.param('{"a":' * 40 + "1" + "}" * 40, "nested", id="deep"),
        pytest.param('{"a":' * 100_000, "nested", id="very deep"),
    ],
)
def test_bad_row_is_named_and_the_rest_are_kept(run_import, row, reason):
    result = run_import({"title": "antes"}, "", row, {"title": "depois"})

    assert not result.ok
    assert "news.jsonl, line 3: " in result.err
    assert reason in result.err
    assert titles() == ["antes", "depois"]


def test_importing_again_changes_nothing(run_import):
    rows = [ROW, ROW | {"title": "Corrigido"}, {"title": "Sem data nem id"}]
    assert "replaces" in run_import(*rows).err
    before = list(Article.objects.values())

    assert "0 added, 0 updated, 2 unchanged" in run_import(*rows).out
    assert list(Article.objects.values()) == before


def test_edit_updates_in_place_with_a_later_revision(run_import):
    run_import(ROW, ROW | {"id": "2"})
    before = Article.objects.get(external_id="1")

    run_import(ROW | {"title": "Corrigido"})

    after = Article.objects.latest("revision")
    assert (after.pk, after.title) == (before.pk, "Corrigido")


def test_id_belongs_to_its_source(run_import):
    run_import(ROW, ROW | {"id": "2"}, ROW | {"source": "Gazeta"})
    run_import({"id": "1", "title": "a"}, name="norte.jsonl")
    run_import({"id": "1", "title": "b"}, name="sul.jsonl")

    assert Article.objects.count() == 5
    assert {source.name for source in Source.objects.all()} == {"Diário", "Gazeta", "norte", "sul"}


def test_row_without_id_is_known_by_its_cleaned_address(run_import):
    run_import(
        {"title": "a", "url": "http://www.diario.example/ver?cid=1&utm_source=x#topo"},
        {"title": "b", "url": "https://diario.example/ver/?cid=1"},
        {"title": "c", "url": "https://diario.example/ver?cid=2"},
    )

    assert titles() == ["b", "c"]
    assert Source.objects.get().name == "diario.example"


def test_same_words_on_two_days_are_two_articles(run_import):
    run_import(*({"title": "O tempo", "published": f"2025-07-0{day}"} for day in (5, 6)))

    assert {a.stated_date for a in Article.objects.all()} == {date(2025, 7, 5), date(2025, 7, 6)}


def test_address_that_is_not_on_the_web_is_left_out(run_import):
    result = run_import(ROW | {"url": "javascript:alert(1)"})

    assert result.ok
    assert "warning: url" in result.err
    assert Article.objects.get().url == ""


def test_date_order_settles_an_ambiguous_date(run_import):
    run_import(ROW | {"published": "05/07/2025"}, options=["--date-order", "dmy"])

    assert Article.objects.get().stated_date == date(2025, 7, 5)


def test_gzip_that_is_cut_short_keeps_what_could_be_read(run_import):
    lines = "\n".join(json.dumps({"title": f"Notícia {number}"}) for number in range(2000))

    result = run_import(gzip.compress(lines.encode())[:-100], name="news.jsonl.gz")

    assert not result.ok
    assert "cut short" in result.err
    assert 1000 < Article.objects.count() < 2000


@pytest.mark.parametrize(
    ("rows", "message"),
    [([], "can't be read"), ([""], "holds no rows")],
)
def test_unusable_file_is_explained(run_import, rows, message):
    assert message in run_import(*rows).err


def test_rows_span_batches(run_import, monkeypatch):
    monkeypatch.setattr(staging, "BATCH_ROWS", 2)

    assert "5 added" in run_import(*(ROW | {"id": number} for number in range(5))).out


@pytest.fixture
def heard():
    """Each signal, with the number of articles that were stored when it came."""
    log = []

    def listen(signal, **details):
        log.append((signal, Article.objects.count()))

    real_data_arriving.connect(listen)
    articles_changed.connect(listen)
    yield log
    real_data_arriving.disconnect(listen)
    articles_changed.disconnect(listen)


def test_signals_come_before_storing_and_after_the_commit(
    run_import, heard, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        run_import("nothing usable")
        run_import(ROW)
        assert heard == [(real_data_arriving, 0)]

    assert heard == [(real_data_arriving, 0), (articles_changed, 1)]


def test_sample_is_marked_and_is_not_real_data(db, tmp_path, heard):
    path = tmp_path / "sample.jsonl"
    path.write_text(LINE, "utf-8")

    import_file(path, sample=True)

    assert Source.objects.get().is_sample
    assert heard == []
