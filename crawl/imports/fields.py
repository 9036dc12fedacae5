"""Turns a record of any file format into a draft."""

import re
import reprlib
from collections.abc import Callable, Mapping
from datetime import date, datetime
from functools import lru_cache

import langcodes

from crawl.addresses import MAX_ADDRESS_LENGTH, is_web_address, site_name
from crawl.dates import DateError, DateOrder, read_date
from crawl.drafts import Draft
from crawl.imports.report import RowError
from crawl.text import plain_line, plain_paragraphs

FIELD_NAMES = ("id", "source", "url", "title", "body", "published", "lang", "category", "tags")
MAX_LENGTHS = {"id": 500, "source": 200, "title": 2000, "category": 200, "tags": 200}
MAX_TAGS = 500

_MAX_LANGUAGE_LENGTH = 35
_LARGEST_EXACT_FLOAT = 2**53

_short = reprlib.Repr()
_short.maxstring = 60

Warn = Callable[[str], None]


def field_name(heading: str) -> str:
    return heading.strip().lower()


def read_draft(
    record: Mapping[str, object], *, default_source: str, date_order: DateOrder | None, warn: Warn
) -> Draft:
    values = {field_name(heading): value for heading, value in record.items()}
    title = _line("title", values.get("title"))
    body = plain_paragraphs(_text("body", values.get("body")))
    if not title and not body:
        raise RowError("has neither a title nor a body")
    url = _address(_line("url", values.get("url")), warn)
    return Draft(
        source=_line("source", values.get("source"))
        or _line("source", site_name(url))
        or default_source,
        external_id=_line("id", values.get("id")),
        url=url,
        title=title,
        body=body,
        published=_published(_line("published", values.get("published")), date_order),
        lang=_language(_line("lang", values.get("lang")), warn),
        category=_line("category", values.get("category")),
        tags=_tags(values.get("tags")),
    )


def _text(name: str, value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise RowError(f"{name} must be text, not {_short.repr(value)}")
    if isinstance(value, float) and abs(value) >= _LARGEST_EXACT_FLOAT:
        raise RowError(f"{name} {value} has lost digits; write it as text")
    # A column of whole numbers with a gap in it comes out of pandas as 12.0.
    return str(value).removesuffix(".0")


def _line(name: str, value: object) -> str:
    line = plain_line(_text(name, value))
    if name in MAX_LENGTHS and len(line) > MAX_LENGTHS[name]:
        raise RowError(f"{name} is longer than {MAX_LENGTHS[name]:,} characters")
    return line


def _address(text: str, warn: Warn) -> str:
    address = text.replace(" ", "%20")
    if not address or is_web_address(address):
        return address
    warn(
        f"url {_short.repr(text)} is left out: "
        f"not an http(s) address of up to {MAX_ADDRESS_LENGTH:,} characters"
    )
    return ""


def _published(text: str, order: DateOrder | None) -> datetime | date | None:
    try:
        return read_date(text, order) if text else None
    except DateError as error:
        raise RowError(f"published {_short.repr(text)} {error}") from error


def _language(text: str, warn: Warn) -> str:
    tag = _standard_tag(text) if 0 < len(text) <= _MAX_LANGUAGE_LENGTH else ""
    if text and not tag:
        warn(f"lang {_short.repr(text)} is left out: not a language code such as pt or pt-BR")
    return tag


@lru_cache(maxsize=256)
def _standard_tag(text: str) -> str:
    return langcodes.standardize_tag(text) if langcodes.tag_is_valid(text) else ""


def _tags(value: object) -> list[str]:
    items = value if isinstance(value, list) else re.split("[,;|]", _text("tags", value))
    if len(items) > MAX_TAGS:
        raise RowError(f"has more than {MAX_TAGS} tags")
    return list(dict.fromkeys(filter(None, (_line("tags", item) for item in items))))
