"""Reads the article out of a web page. docs/fetching.md says what is kept and what is not."""

from crawl.extraction.barriers import Barrier
from crawl.extraction.declarations import feed_addresses
from crawl.extraction.pages import PageText, parse_html, read_page
from crawl.extraction.teasers import drop_teasers

__all__ = ["Barrier", "PageText", "drop_teasers", "feed_addresses", "parse_html", "read_page"]
