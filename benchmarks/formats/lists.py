"""OPML lists and sitemaps, against the addresses that a regular expression finds in them."""

import gzip
import html
import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.formats.checks import Check, difference
from crawl.feeds import formats, opml
from crawl.feeds.documents import as_utf8, from_root
from crawl.feeds.parsing import parse
from crawl.feeds.problems import FeedError


def checks(folder: Path) -> Iterator[Check]:
    for file in sorted(folder.rglob("*.opml")):
        yield Check("OPML lists, by address", file, _list(file.read_bytes()))
    for file in sorted((folder / "sitemaps").iterdir()):
        if file.name != "LICENSE":
            body = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
            yield Check("Sitemaps, by count", file, _sitemap(body))


def _list(body: bytes) -> str:
    stated = re.findall(r'xmlUrl="([^"]+)"', body.decode(errors="replace"))
    expected = {re.sub(r"&#?\w+;", lambda e: html.unescape(e[0]), url).strip() for url in stated}
    found = opml.read(body).titles.keys()
    return difference("what only one of the two has", sorted(found ^ expected), [])


def _sitemap(body: bytes) -> str:
    """One without headlines is no news feed, and must be refused with that reason."""
    text = re.sub(rb"(?s)<!--.*?-->", b"", body)
    headlines = len(re.findall(rb"<(?:n|news):title>", text))
    root, xml = from_root(as_utf8(body))
    if not root:
        return "refused as not_a_feed"
    pages = len(re.findall(rb"<(?:\w+:)?(?:url|sitemap)>", text))
    try:
        articles = len(parse(body).items)
    except FeedError:
        articles = 0
    listed = len(formats.sitemap_addresses(xml))
    return difference("the number of addresses", listed, pages) or difference(
        "the number of articles", articles, headlines
    )
