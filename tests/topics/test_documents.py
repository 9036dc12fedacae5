import pytest

from crawl.spider import documents, uploads
from crawl.spider.failures import UnreadableError
from tests.topics.texts import html, pdf, prose


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_reads_the_same_however_it_was_saved(encoding):
    body = f"Relatório\r\n\r\n{prose('bees', 1)}\r\n".encode(encoding)

    document = uploads.read_file("NOTAS.TXT", body)

    assert (document.title, document.text, document.lang) == ("Relatório", prose("bees", 1), "pt")


def test_a_pdf_gives_its_title_text_and_written_addresses():
    body = pdf("Acta da reunião", "O apiário fica na", "serra. Ver https://mel.test/acta.")

    document = uploads.read_file("acta", body)

    assert document.title == "Acta da reunião"
    assert document.text == "O apiário fica na serra. Ver https://mel.test/acta."
    assert [link.url for link in document.links] == ["https://mel.test/acta"]


@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        ("a.pdf", b"%PDF-1.4 cut", "damaged"),
        ("a.pdf", pdf(), "scanned"),
        ("a.txt", b"", "no text"),
        ("a.docx", b"PK\x03\x04", "not HTML"),
    ],
)
def test_an_unreadable_file_names_the_cause(name, body, cause):
    with pytest.raises(UnreadableError, match=cause):
        uploads.read_file(name, body)


def test_links_are_absolute_distinct_and_endorsed():
    links = [
        '<a href="a#topo">Ler</a><a href="a?utm_source=x">Mel da serra</a>',
        '<a href="b"><img alt="Colmeia"></a><a href="c" rel="noopener NoFollow">c</a>',
        *("mailto:a@b.test", "javascript:void(0)", "http://[", "http://eu:senha@mel.test/"),
    ]
    page = html("bees", 1, links, head='<base href="/docs/">').encode()

    found = documents.read(page, "text/html", "https://mel.test/x/y").links

    assert [(link.url, link.text) for link in found] == [
        ("https://mel.test/docs/a?utm_source=x", "Mel da serra"),
        ("https://mel.test/docs/b", "Colmeia"),
    ]
