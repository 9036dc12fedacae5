"""The shape in which every format's reader hands over what a feed says, still uncleaned."""

import re
from dataclasses import dataclass, field

from feedparser.encodings import convert_to_utf8

_ROOT = re.compile(
    rb"<!--.*?(?:-->|\Z)"
    rb"|<(?:\w{1,30}:)?(rss|feed|rdf|channel|urlset|sitemapindex|opml|html|head|body)[\s/>]",
    re.IGNORECASE | re.DOTALL,
)


@dataclass
class Entry:
    id: str = ""
    link: str = ""
    related: str = ""
    title: str = ""
    summary: str = ""
    content: str = ""
    # The most trusted first.
    dates: list[str] = field(default_factory=list)
    lang: str = ""
    tags: list[str] = field(default_factory=list)
    # The site that an aggregator credits.
    origin: str = ""


@dataclass
class Listing:
    title: str
    home: str
    lang: str
    entries: list[Entry]


def as_utf8(body: bytes, charset: str | None = None) -> bytes:
    headers = {"content-type": f"application/xml; charset={charset}"} if charset else {}
    converted: bytes = convert_to_utf8(headers, body, {})
    # The conversion puts a declaration on whatever it is given.
    return converted.removeprefix(b"<?xml version='1.0' encoding='utf-8'?>").lstrip()


def from_root(text: bytes) -> tuple[str, bytes]:
    """The root element's name, and the document from there on.

    With what precedes it go a server's stray warnings and the DTD, so no parser ever sees an
    entity that it could expand or fetch.
    """
    for found in _ROOT.finditer(text):
        if found[1]:
            return found[1].decode().lower(), text[found.start() :]
    return "", b""
