"""Reads and writes many rows at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from django.db import connection
from django.db.models import Model

Item = TypeVar("Item")

# Well below the most values that SQLite takes in one statement.
_IN_ONE_QUERY = 10_000


def chunks(items: Iterable[Item], size: int = _IN_ONE_QUERY) -> Iterator[list[Item]]:
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk


def upsert(rows: Sequence[Model], fields: Sequence[str] | None = None) -> None:
    """Inserts the rows, or updates these fields, or all, of those that exist."""
    if rows:
        meta = rows[0]._meta
        fields = fields or [field.name for field in meta.concrete_fields if not field.primary_key]
        type(rows[0])._default_manager.bulk_create(
            rows, update_conflicts=True, unique_fields=[meta.pk.name], update_fields=fields
        )


def update(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[int]]) -> None:
    """Sets whole-number fields. Each row is their values, and then its id.

    Django's own `bulk_update` builds one CASE for all the rows, which is far slower.
    """
    meta, quote = model._meta, connection.ops.quote_name
    columns = {field.name: quote(str(field.column)) for field in meta.concrete_fields}
    assignments = ", ".join(f"{columns[name]} = %s" for name in fields)
    statement = (
        f"UPDATE {quote(meta.db_table)} SET {assignments} WHERE {columns[meta.pk.name]} = %s"
    )
    with connection.cursor() as cursor:
        cursor.executemany(statement, list(rows))
