"""Turns a record of any file format into a draft."""

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime

from django.utils.translation import gettext as _

from crawl.addresses import MAX_ADDRESS_LENGTH, is_web_address, outlet_site
from crawl.dates import DateError, DateOrder, read_date
from crawl.drafts import Draft
from crawl.imports.report import Record, RowError, quoted
from crawl.languages import language_tag
from crawl.text import plain_line, plain_paragraphs

MAX_LENGTHS = {"id": 500, "source": 200, "title": 2000, "category": 200, "tags": 200}
MAX_TAGS = 500

_LARGEST_EXACT_FLOAT = 2**53
_DAY_NUMBER = re.compile(r"\d{5}([.,]\d+)?")
# More than a time of day: it has a year, or is Unix time.
_WHOLE_DATE = re.compile(r"\b(19|20)\d\d[-/.]\d|\w[-/. ](19|20)\d\d\b|^\d{9}")
_HOUR_AND_MINUTES = re.compile(r"(?<=\d)h(?=\d\d$)")

Warn = Callable[[str], None]


def read_draft(
    record: Record,
    *,
    default_source: Callable[[], str],
    date_order: Callable[[str], DateOrder | None],
    warn: Warn,
) -> Draft:
    """The source and the order of dates are asked for only where the record needs them."""
    title = _line("title", record.get("title"))
    body = plain_paragraphs(_text("body", record.get("body")))
    if not title and not body:
        raise RowError(_("has neither a title nor a body"))
    url = _address(_line("url", record.get("url")), warn)
    source = record.get("source")
    return Draft(
        source=_line("source", source.get("name", source) if isinstance(source, dict) else source)
        or _line("source", outlet_site(url))
        or default_source(),
        external_id=_line("id", record.get("id")),
        url=url,
        title=title,
        body=body,
        published=_published(record, date_order),
        lang=_language(_line("lang", record.get("lang")), warn),
        category=_line("category", record.get("category")),
        tags=_tags(record.get("tags")),
    )


def _text(name: str, value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    details = {"field": name, "value": quoted(value)}
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise RowError(_("%(field)s must be text, not %(value)s") % details)
    if isinstance(value, float) and abs(value) >= _LARGEST_EXACT_FLOAT:
        raise RowError(_("%(field)s %(value)s has lost digits; write it as text") % details)
    # A column of whole numbers with a gap in it comes out of pandas as 12.0.
    return str(value).removesuffix(".0")


def _line(name: str, value: object) -> str:
    if value is None:
        return ""
    line = plain_line(value if isinstance(value, str) else _text(name, value))
    if name in MAX_LENGTHS and len(line) > MAX_LENGTHS[name]:
        raise RowError(
            _("%(field)s is longer than %(limit)s characters")
            % {"field": name, "limit": f"{MAX_LENGTHS[name]:,}"}
        )
    return line


def _address(text: str, warn: Warn) -> str:
    address = text.replace(" ", "%20")
    if not address or is_web_address(address):
        return address
    warn(
        _("url %(value)s is left out: not an http(s) address of up to %(limit)d characters")
        % {"value": quoted(text), "limit": MAX_ADDRESS_LENGTH}
    )
    return ""


def _published(record: Record, order: Callable[[str], DateOrder | None]) -> datetime | date | None:
    text = _line("published", record.get("published"))
    if not text and _WHOLE_DATE.search(str(record.get("time"))):
        text = _line("time", record["time"])
    elif not text:
        return None
    elif "time" in record and ":" not in text.removesuffix("T00:00:00"):
        clock = _HOUR_AND_MINUTES.sub(":", _line("time", record["time"]))
        text = f"{text.removesuffix('T00:00:00')} {clock}".strip()
    try:
        return read_date(text, order(text))
    except DateError as error:
        cause = str(error)
        if _DAY_NUMBER.fullmatch(text):
            cause = _("looks like a spreadsheet's day number; format the column as dates")
        raise RowError(f"published {quoted(text)} {cause}") from error


def _language(text: str, warn: Warn) -> str:
    tag = language_tag(text)
    if text and not tag:
        warn(_("lang %s is left out: not a language code such as pt or pt-BR") % quoted(text))
    return tag


def _tags(value: object) -> list[str]:
    if value is None:
        return []
    items = value if isinstance(value, list) else _split_tags(_text("tags", value))
    if len(items) > MAX_TAGS:
        raise RowError(_("has more than %d tags") % MAX_TAGS)
    return list(dict.fromkeys(filter(None, (_line("tags", item) for item in items))))


def _split_tags(text: str) -> list[str]:
    # A list in one cell, as pandas and the export write it.
    if text.startswith(('["', "['", "[]")) and len(text) < 2 * MAX_TAGS * MAX_LENGTHS["tags"]:
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return list(ast.literal_eval(text))
    return re.split("[,;|]", text)
