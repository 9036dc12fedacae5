"""Writes many rows at a time.

Django's `bulk_create` and `bulk_update` spend several times longer building their SQL than the
database spends running it. Here a row is a dict by field name, with ids for relations.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import DateTimeField, F, JSONField, Model

Item = TypeVar("Item")
Row = Mapping[str, Any]

# Well below the most values that SQLite takes in one statement.
_IN_ONE_QUERY = 10_000


def chunks(items: Iterable[Item], size: int = _IN_ONE_QUERY) -> Iterator[list[Item]]:
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk


def insert(model: type[Model], rows: Sequence[Row], *, replacing: bool = False) -> None:
    """A row must have every field but an automatic id, since defaults are not applied."""
    if not rows:
        return
    columns = [_column(model, name) for name in rows[0]]
    places = ", ".join(["%s"] * len(columns))
    statement = f"INSERT INTO {_table(model)} ({', '.join(columns)}) VALUES ({places})"
    if replacing:
        key = _column(model, model._meta.pk.name)
        changes = ", ".join(f"{column} = EXCLUDED.{column}" for column in columns if column != key)
        statement += f" ON CONFLICT ({key}) DO UPDATE SET {changes}"
    _execute(statement, _values(model, list(rows[0]), rows))


def update(model: type[Model], rows: Sequence[Row]) -> None:
    """Each row has its "id", and the fields to set."""
    if not rows:
        return
    names = [name for name in rows[0] if name != "id"]
    changes = ", ".join(f"{_column(model, name)} = %s" for name in names)
    statement = f"UPDATE {_table(model)} SET {changes} WHERE id = %s"
    _execute(statement, _values(model, [*names, "id"], rows))


def repoint(model: type[Model], relation: str, ids: dict[int, int]) -> None:
    """Changes a relation from each old id to its new one, even where ids trade places."""
    column = _column(model, relation)
    statement = f"UPDATE {_table(model)} SET {column} = %s WHERE {column} = %s"
    _execute(statement, [(-new, old) for old, new in ids.items()])
    model._default_manager.filter(**{f"{relation}__lt": 0}).update(**{relation: -F(relation)})


def _table(model: type[Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def _column(model: type[Model], name: str) -> str:
    field: Any = model._meta.get_field(name)
    return connection.ops.quote_name(field.column)


def _values(model: type[Model], names: list[str], rows: Sequence[Row]) -> list[tuple[Any, ...]]:
    database, columns = connections[DEFAULT_DB_ALIAS], []
    for name in names:
        field, values = model._meta.get_field(name), [row[name] for row in rows]
        if isinstance(field, DateTimeField | JSONField):
            values = [field.get_db_prep_save(value, database) for value in values]
        columns.append(values)
    return list(zip(*columns, strict=True))


def _execute(statement: str, values: list[tuple[Any, ...]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(statement, values)
