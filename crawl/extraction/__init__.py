"""Reads the article out of a web page. docs/fetching.md says what is kept and what is not."""

from crawl.extraction.barriers import Barrier
from crawl.extraction.pages import PageText, parse_html, read_page

__all__ = ["Barrier", "PageText", "parse_html", "read_page"]
