"""What only the whole of a file can say about one of its rows."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice

from crawl.dates import DateOrder
from crawl.drafts import Draft
from crawl.imports.fields import read_draft
from crawl.imports.report import Record, RowError
from crawl.imports.staging import Staging
from crawl.models import Article, Source

YEAR_LAST = re.compile(r"\s*(\d\d?)[-/.](\d\d?)[-/.]\d{4}")

_ROWS_COMPARED = 200
_LEAST_LIKENESS = 80


def date_order(records: Iterable[Record]) -> DateOrder | None:
    """25/07/2025 says how to read 05/07/2025, unless the file also has 07/25/2025."""
    orders: set[DateOrder] = set()
    for record in records:
        if found := YEAR_LAST.match(str(record.get("published"))):
            first, second = map(int, found.groups())
            if first > 12 >= second:
                orders.add("dmy")
            elif second > 12 >= first:
                orders.add("mdy")
    return orders.pop() if len(orders) == 1 else None


def names_after(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem} ({number})" for number in count(2))


def is_in_use(name: str, staged_names: set[str]) -> bool:
    return name in staged_names or bool(Source.known_as([name]))


def likeness(name: str, records: Iterable[Record], staging: Staging) -> float | None:
    """The share of the file's ids that stand for the same articles under this source's name.

    None if the source has none of them.
    """
    verdicts = list(islice(_comparisons(name, records, staging), _ROWS_COMPARED))
    return sum(verdicts) / len(verdicts) if verdicts else None


def _comparisons(name: str, records: Iterable[Record], staging: Staging) -> Iterator[bool]:
    drafts = (replace(draft, source=name) for draft in _sourceless(records))
    while batch := {draft.identity(): draft for draft in islice(drafts, _ROWS_COMPARED)}:
        stored = Article.objects.in_bulk(batch, field_name="identity")
        for identity, draft in batch.items():
            staged = staging.get(identity)
            if other := staged.draft if staged else stored.get(identity):
                yield _is_alike(draft, other)


def _sourceless(records: Iterable[Record]) -> Iterator[Draft]:
    for record in records:
        with suppress(RowError):
            draft = read_draft(
                record | {"published": None},
                default_source=str,
                date_order=lambda text: None,
                warn=lambda reason: None,
            )
            if draft.external_id and not draft.source:
                yield draft


def _is_alike(draft: Draft, other: Draft | Article) -> bool:
    from rapidfuzz.fuzz import ratio

    return any(
        ours and ratio(ours[:1000], theirs[:1000]) >= _LEAST_LIKENESS
        for ours, theirs in ((draft.title, other.title), (draft.body, other.body))
    )
