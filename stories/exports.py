"""Writes every article with its event and storyline, in a form that imports again."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import islice
from operator import attrgetter
from typing import Protocol

from django.db.models import F, QuerySet
from django.utils import timezone

from crawl.imports import FIELD_NAMES
from crawl.models import Article

COLUMNS = (*FIELD_NAMES, "event", "storyline", "copy_of")

Row = dict[str, str | int | list[str] | None]

# Where a spreadsheet would see a formula. One that splits at semicolons, as in Portugal and Brazil,
# also starts a cell after each semicolon and line break, whatever the quotes say. There, a dash
# with no call or pipe after it is left alone, as it opens many a line of dialogue.
_FORMULA_START = re.compile(r'^(?=[=+@-])|(?<=[;\n])(?=[ "]*(?:=|[+@-][^;\n]*[(|]))')


class Output(Protocol):
    def write(self, text: str, /) -> object: ...


def rows(
    chosen: QuerySet[Article] | None = None, body: Callable[[Article], str] = attrgetter("body")
) -> Iterator[Row]:
    """Oldest first. One query, so that an analysis beside it can't mix two states."""
    articles = (
        (Article.objects if chosen is None else chosen)
        .select_related("source")
        .annotate(
            event=F("membership__group"),
            storyline=F("membership__group__storyline"),
            original_id=F("membership__copy_of__external_id"),
            original_url=F("membership__copy_of__url"),
            original_identity=F("membership__copy_of__identity"),
        )
        .order_by("published", "identity")
    )
    for article in articles.iterator(chunk_size=200):
        yield {
            "id": article.external_id or None,
            "source": article.source.name,
            "url": article.url,
            "title": article.title,
            "body": body(article),
            "published": _published(article),
            "lang": article.lang,
            "category": article.category,
            "tags": article.tags,
            "event": article.event,
            "storyline": article.storyline,
            "copy_of": article.original_id or article.original_url or article.original_identity,
        }


def write_jsonl(rows: Iterable[Row], output: Output) -> None:
    for row in rows:
        output.write(json.dumps(row, ensure_ascii=False) + "\n")


def write_csv(rows: Iterable[Row], output: Output) -> None:
    for chunk in csv_chunks(rows):
        output.write(chunk)


def csv_chunks(rows: Iterable[Row]) -> Iterator[str]:
    # Without a byte-order mark, Excel garbles every accent.
    yield "\ufeff" + ",".join(COLUMNS) + "\r\n"
    cells = ([_cell(row[column]) for column in COLUMNS] for row in rows)
    while some := list(islice(cells, 200)):
        chunk = io.StringIO()
        csv.writer(chunk).writerows(some)
        yield chunk.getvalue()


WRITERS = {"jsonl": write_jsonl, "csv": write_csv}


def _published(article: Article) -> str | None:
    stated = article.stated_date
    if isinstance(stated, datetime):
        stated = timezone.localtime(stated)
    return stated.isoformat() if stated else None


def _cell(value: str | int | list[str] | None) -> str | int | None:
    text = "|".join(value) if isinstance(value, list) else value
    return _FORMULA_START.sub("'", text) if isinstance(text, str) else text
