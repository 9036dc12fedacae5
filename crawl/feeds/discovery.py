"""Finds the feed behind what someone pasted: the feed itself, or a page of its site."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from crawl.addresses import absolute, is_web_address
from crawl.extraction import feed_addresses, parse_html
from crawl.feeds import fetching, formats
from crawl.feeds.documents import as_utf8, from_root
from crawl.feeds.parsing import Document, parse
from crawl.feeds.problems import FeedError, Problem
from crawl.http import Client, FetchError, Response

MOST_DECLARED = 4
USUAL_PATHS = ("feed", "rss", "rss.xml", "feed.xml", "atom.xml", "index.xml")

_OF_COMMENTS = re.compile(r"[/=]comments\b")
_OF_NEWS = re.compile("news|noticias", re.IGNORECASE)


class Found(NamedTuple):
    url: str
    document: Document


def discover(client: Client, address: str) -> Found:
    """Raises FetchError or FeedError. The whole search has the time of one fetch."""
    deadline = time.monotonic() + fetching.SECONDS

    def get(url: str) -> Response:
        return fetching.fetch(client, url, seconds=max(deadline - time.monotonic(), 0.001))

    page = get(address)
    try:
        return _read(address, page)
    except FeedError as error:
        if error.reason == Problem.NOT_A_FEED:
            raise
        is_page = error.reason == Problem.WEB_PAGE

    def candidates() -> Iterator[str]:
        if not is_page:
            yield from _news_sitemaps(page)
            return
        yield from _declared(page)[:MOST_DECLARED]
        # Only beside a folder: a feed at the top of a shared platform is not this blog's.
        parts = urlsplit(page.url)
        folder = re.sub(r"/[^/]*\.\w{2,5}$|/$", "", parts.path)
        yield from (absolute(f"{folder}/{path}", page.url) for path in USUAL_PATHS)
        with suppress(FetchError):
            robots = get(absolute("/robots.txt", page.url)).body.decode(errors="replace")
            yield from _of_news(re.findall(r"(?im)^sitemap:[ \t]*(\S+)", robots))

    for url in candidates():
        with suppress(FetchError, FeedError):
            return _read(url, get(url))
    raise FeedError(Problem.NO_FEED_FOUND if is_page else Problem.PLAIN_SITEMAP)


def lasting_address(url: str, response: Response) -> str:
    return response.moved_to if response.moved_to and is_web_address(response.moved_to) else url


def _read(url: str, response: Response) -> Found:
    document = parse(fetching.content(response), response.url, response.charset)
    return Found(lasting_address(url, response), document)


def _declared(page: Response) -> list[str]:
    """The feeds that a page names in its head, then those that it seems to link to."""
    tree = parse_html(page.body, page.charset)
    if tree is None:
        return []
    linked = [
        absolute(link.get("href"), page.url)
        for link in tree.xpath("//a[@href]")
        if re.fullmatch(r"(feed )?(rss|atom)( feed)?", link.text_content().strip().lower())
    ]
    addresses = dict.fromkeys([*feed_addresses(tree, page.url), *filter(None, linked)])
    return [address for address in addresses if not _OF_COMMENTS.search(address)]


def _news_sitemaps(index: Response) -> list[str]:
    root, xml = from_root(as_utf8(fetching.content(index), index.charset))
    return _of_news(formats.sitemap_addresses(xml)) if root == "sitemapindex" else []


def _of_news(sitemaps: list[str]) -> list[str]:
    named = (url for url in sitemaps if is_web_address(url) and _OF_NEWS.search(urlsplit(url).path))
    return list(named)[:MOST_DECLARED]
