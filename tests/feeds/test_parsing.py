import json
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawl.addresses import address_key, outlet_site, site_name
from crawl.feeds import opml
from crawl.feeds.parsing import parse
from crawl.feeds.problems import FeedError
from tests.feeds.outlet import TITLE, ago, content, item, rss

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

LINK, WHEN = "https://jornal.test/farol", "2024-07-06T16:22:00+01:00"
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="pt-PT"><title>Jornal</title>
<entry><title>{TITLE}</title><link rel="enclosure" href="/som.mp3"/><link href="{LINK}"/>
<updated>{WHEN}</updated><category term="Mar"/></entry></feed>"""
JSON_ITEM = {"id": 1, "url": LINK, "title": TITLE, "date_published": WHEN, "tags": ["Mar"]}
JSON_FEED = json.dumps(
    {"version": "https://jsonfeed.org/version/1.1", "language": "pt-PT", "items": [JSON_ITEM, 7]}
)
SITEMAP = f"""<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
xmlns:n="http://www.google.com/schemas/sitemap-news/0.9"><url><loc>{LINK}</loc><n:news>
<n:publication><n:name>Jornal</n:name><n:language>pt-pt</n:language></n:publication>
<n:publication_date>{WHEN}</n:publication_date><n:title>{TITLE}</n:title>
<n:keywords>Mar</n:keywords></n:news></url><url><loc>{LINK}/contactos</loc></url></urlset>"""
RSS = rss(item(LINK, pubDate=WHEN, category="Mar"), head="<language>pt-pt</language>")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", [RSS, ATOM, JSON_FEED, SITEMAP], ids=range(4))
def test_every_format_gives_the_same_article(text, encoding):
    [draft] = parse(text.encode(encoding)).drafts
    assert (draft.source, draft.url, draft.title) == ("jornal.test", LINK, TITLE)
    assert (draft.lang, draft.category, draft.external_id) == ("pt-PT", "Mar", "")
    assert draft.published == datetime(2024, 7, 6, 15, 22, tzinfo=UTC)


@pytest.mark.parametrize("text", [RSS, ATOM, SITEMAP], ids=range(3))
def test_entities_are_neither_expanded_nor_fetched(text, tmp_path, site):
    (tmp_path / "secret").write_text("segredo")
    entities = (
        f'<!ENTITY a "{"expandido " * 9}"><!ENTITY b "&a;&a;&a;">'
        f'<!ENTITY c SYSTEM "{(tmp_path / "secret").as_uri()}"><!ENTITY d SYSTEM "{site.url()}">'
    )
    prolog = f'<!DOCTYPE x SYSTEM "{site.url("/dtd")}" [\n{entities}\n]>'
    [draft] = parse((prolog + text.replace(TITLE, "Farol &a;&b;&c;&d;")).encode()).drafts
    assert draft.title.startswith("Farol")
    assert "expandido" not in draft.title and "segredo" not in draft.title
    assert not site.requests


@pytest.mark.parametrize("read", [parse, opml.read])
def test_body_is_never_taken_for_a_path_or_an_address(read, tmp_path, site):
    text = rss(item()) if read is parse else f'<opml><outline xmlUrl="{LINK}"/></opml>'
    (tmp_path / "file").write_text(text)
    for body in (str(tmp_path / "file"), site.serve("/file", text)):
        with pytest.raises(FeedError):
            read(body.encode())
    assert not site.requests


@seeded
@given(
    st.sampled_from([RSS, ATOM, JSON_FEED, SITEMAP, rss(item(more=content("<p><a>b</a></p>")))]),
    st.integers(0, 400),
    st.integers(0, 30),
    st.sampled_from(
        [b"", b"<", b"\0", b"&#99999999999;", b"&#xD800;", b"[", b"]]>", b"\xff", b'"']
    ),
)
def test_damage_gives_storable_drafts_or_a_refusal(text, at, length, damage):
    body = text.encode()
    with suppress(FeedError):
        for draft in parse(body[:at] + damage + body[at + length :], LINK).drafts:
            assert draft.identity() and (draft.title or draft.body)
            assert b"\0" not in (draft.title + draft.body + draft.url + draft.source).encode()


def test_item_without_words_is_skipped():
    document = parse(rss(item(title=None, description=None, pubDate=ago(days=1)), item()).encode())
    assert (len(document.items), document.skipped) == (1, 1)


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("https://www.jornal.pt/a", "jornal.pt"),
        ("https://m.jornal.pt/a", "jornal.pt"),
        ("https://ana.blogs.sapo.pt/a", "ana.blogs.sapo.pt"),
        ("https://medium.com/@Ana/a", "medium.com/@ana"),
        ("https://sites.google.com/view/ana/a", "sites.google.com/view/ana"),
        ("https://feeds.feedburner.com/jornal", ""),
        ("http://feeds.jornal.pt/~r/ultimas/~3/abc/a", ""),
    ],
)
def test_outlet_site(address, expected):
    assert outlet_site(address) == expected


@seeded
@given(
    st.lists(
        st.sampled_from(["www.", "amp", "a", "B", "/", ".", "-", "~", "xn--", "?utm_a=1"]),
        max_size=7,
    )
)
def test_plain_addresses_short_cut_changes_nothing(parts):
    for address in (f"https://{''.join(parts)}j.pt", f"https://j.pt/{''.join(parts)}"):
        # An empty fragment sends it the long way.
        assert address_key(address) == address_key(f"{address}#")
        assert site_name(address) == site_name(f"{address}#")
