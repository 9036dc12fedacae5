import gzip
import random
from datetime import UTC, date, datetime

import lxml.html
import pytest

from crawl.extraction import Barrier, drop_teasers, feed_addresses, parse_html, read_page

URL = "https://jornal.test/local/ponte"
TITLE = "Ponte de Vila Serena reabre após três meses de obras"
PARAGRAPHS = [
    "A ponte de Vila Serena reabriu esta manhã ao trânsito, depois de três meses de obras que "
    "obrigaram os moradores a um desvio de vinte quilómetros.",
    "A câmara não revelou o custo da reparação, mas o presidente garantiu que as contas serão "
    "apresentadas na próxima reunião da assembleia municipal.",
    "Os comerciantes da margem sul, que perderam metade dos clientes durante o verão, pedem agora "
    "uma compensação e ameaçam recorrer aos tribunais.",
]
TEXT = "\n\n".join(PARAGRAPHS)
OTHER = '<a href="/outra">Clube da terra vence a taça distrital nos penáltis</a>'


def page(middle="", head="", paragraphs=PARAGRAPHS, title=TITLE):
    first, *rest = (f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f"""<!DOCTYPE html><html lang="en"><head><title>{title}</title>{head}</head><body>
    <nav><a href="/">Início</a></nav>
    <article><h1>{TITLE}</h1>{first}{middle}{"".join(rest)}</article>
    <footer>Todos os direitos reservados</footer></body></html>"""


def linked_data(text):
    return f'<script type="application/ld+json">{{"@type": "NewsArticle", {text}}}</script>'


def test_an_article():
    head = '<meta property="og:site_name" content="O Sereno"><link rel="canonical" href="/ponte">'
    read = read_page(page("<p>CONTINUA DEPOIS DA PUBLICIDADE</p>", head).encode(), URL)
    assert (read.title, read.text, read.lang, read.site_name) == (TITLE, TEXT, "pt", "O Sereno")
    assert (read.canonical, read.published, read.barrier) == (
        "https://jornal.test/ponte",
        None,
        None,
    )


def test_the_visible_headline_beats_its_rewording():
    head = '<meta property="og:title" content="Ponte de Vila Serena reabre depois de obras">'
    assert read_page(page(head=head), URL).title == TITLE


@pytest.mark.parametrize("address", ["/", "javascript:void(0)", "http://["])
def test_a_senseless_canonical_address_is_passed_over(address):
    assert read_page(page(head=f'<link rel="canonical" href="{address}">'), URL).canonical == URL


@pytest.mark.parametrize(
    ("encoding", "head", "charset"),
    [
        ("cp1252", "", None),
        ("cp1252", '<meta charset="utf-8">', "iso-8859-1"),
        ("mac-roman", '<meta charset="macintosh">', None),
        ("utf-16", "", None),
        ("cp1252", '<meta charset="hex">', "nonsense"),
    ],
)
def test_encodings(encoding, head, charset):
    assert read_page(page(head=head).encode(encoding), URL, charset).text == TEXT


@pytest.mark.parametrize(
    "head",
    [
        linked_data('"datePublished": "2024-03-05T09:30:00-03:00",'),
        linked_data('"datePublished": "Tue, 05 Mar 2024 12:30:00 GMT"'),
        '<meta property="article:published_time" content="2024-03-05T12:30:00Z">',
    ],
)
def test_a_stated_moment_keeps_its_time(head):
    assert read_page(page(head=head), URL).published == datetime(2024, 3, 5, 12, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("opening", "day"),
    [("05/03/2024 - 09:30 - Redação", date(2024, 3, 5)), ("Fechou a 05/03/2024, à noite.", None)],
)
def test_a_date_in_the_text_counts_only_as_a_dateline(opening, day):
    assert read_page(page(paragraphs=[opening, *PARAGRAPHS]), URL).published == day


@pytest.mark.parametrize(
    "block",
    [
        f"<p><strong>Leia também:</strong> {OTHER}</p>",
        f"<p>&gt;&gt; LEIA MAIS: {OTHER}</p>",
        '<p><a href="/outra">Veja também: clube da terra vence a taça distrital</a></p>',
        f"<h3>Notícias relacionadas</h3><ul><li>{OTHER}</li><li>Desporto {OTHER}</li></ul>",
        f"<div><div><h4>Saiba mais</h4></div><p>{OTHER}</p><p>{OTHER}</p></div>",
        f"<p><b>Leia</b> <b>também</b>: {OTHER}</p>",
        f"<p>Leia&nbsp;também: {OTHER}</p>",
        f"<p>Read more: {OTHER}</p>",
    ],
)
def test_other_stories_headlines_are_no_part_of_the_text(block):
    assert read_page(page(block), URL).text == TEXT


@pytest.mark.parametrize("gap", [" ", "<br>"])
def test_a_teaser_at_a_paragraphs_end_goes_alone(gap):
    paragraphs = [f"{PARAGRAPHS[0]}{gap}Leia também: {OTHER}", *PARAGRAPHS[1:]]
    assert read_page(page(paragraphs=paragraphs), URL).text == TEXT


@pytest.mark.parametrize(
    ("block", "kept"),
    [
        ("<h2>Saiba mais</h2>", "Saiba mais"),
        ('<p>Ver mais carros na <a href="/p">ponte</a> anima os donos dos cafés.</p>', "anima os"),
    ],
)
def test_the_same_words_without_headlines_stay(block, kept):
    text = read_page(page(block), URL).text
    assert all(part in text for part in [kept, *PARAGRAPHS])


@pytest.mark.parametrize("rest", ["", f"<!-- list --><p>{OTHER}</p>"])
def test_teasers_go_from_a_fragment_too(rest):
    fragment = lxml.html.fromstring(f"<div><p>Leia mais</p>{rest}</div>")
    drop_teasers(fragment)
    assert fragment.text_content() == ""


NOT_FREE = linked_data('"isAccessibleForFree": false')
COOKIES = "Nós e os nossos 812 parceiros usamos cookies para personalizar anúncios. Aceita?"
ON_COOKIES = "O regulador multou a empresa por instalar cookies sem consentimento dos clientes."


@pytest.mark.parametrize(
    ("html", "barrier"),
    [
        (page(head=NOT_FREE), Barrier.PAYWALL),
        (page(paragraphs=[*PARAGRAPHS, "Assine já para continuar a ler."]), Barrier.PAYWALL),
        (page('<div class="paywall"><b>Exclusivo para assinantes</b></div>'), Barrier.PAYWALL),
        (page(paragraphs=[COOKIES, "Pode rejeitar nas opções de privacidade."]), Barrier.CONSENT),
        (page(head=NOT_FREE, paragraphs=[f"{n}. {' '.join(PARAGRAPHS)}" for n in range(4)]), None),
        (page(paragraphs=[ON_COOKIES, "A lei da privacidade exige que se aceite."]), None),
        (page(paragraphs=[*PARAGRAPHS, COOKIES]), None),
    ],
    ids=["marked", "offer", "box", "consent", "metered", "about cookies", "banner"],
)
def test_barriers(html, barrier):
    assert read_page(html, URL).barrier == barrier


def test_declared_feeds():
    head = """<link rel="Alternate" type="application/rss+xml" href="rss">
    <link rel="alternate" type="application/atom+xml" href="http://[">
    <link rel="alternate" hreflang="en" href="/en">"""
    assert feed_addresses(parse_html(page(head=head)), URL) == ["https://jornal.test/local/rss"]


@pytest.mark.parametrize("body", [b"", b"\0" * 9, b"{}", b"<html>", gzip.compress(page().encode())])
def test_what_is_no_page_has_no_text(body):
    assert read_page(body, URL).text == ""


def test_damaged_pages_give_storable_text():
    draw = random.Random(0)
    head = linked_data('"datePublished": "2024-03-05"') + '<link rel="canonical" href="//a.test/b">'
    whole = page(f"<div><h3>Leia mais</h3></div><p>{OTHER}</p>", head).encode()
    for _ in range(60):
        body = bytearray(whole)
        for _ in range(12):
            at = draw.randrange(len(body))
            body[at : at + draw.randrange(30)] = draw.choice([b"", b"\0", b"[", b"<p>", b"&#1;"])
        read = read_page(bytes(body), URL)
        assert "\0" not in read.title + read.text + read.site_name + read.canonical
