"""Simple reads and writes from SQL built once.

The ORM takes ten times as long to build such a statement as the database takes to run it, and these run
while the write lock is held.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model
from django.db.models.base import ModelState

Row = TypeVar("Row", bound=Model)
_AS_THEY_ARE = (int, str, bool, type(None))


@cache
def _select_sql(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[tuple[int, Any, Any]]]:
    """The statement, and each conversion that its columns need."""
    meta, connection = model._meta, connections[DEFAULT_DB_ALIAS]
    columns = [f.get_col(meta.db_table) for f in meta.concrete_fields]
    conversions = [
        (index, column, convert)
        for index, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column)
    ]
    selected = ", ".join(f'"{f.column}"' for f in meta.concrete_fields)
    tests = " AND ".join(f'"{name}" = %s' for name in names) or "1 = 1"
    return f'SELECT {selected} FROM "{meta.db_table}" WHERE {tests} ORDER BY "{meta.pk.column}"', conversions


def where(model: type[Row], **equal: int | str) -> list[Row]:
    """The rows whose columns have these values, in the order of their keys."""
    connection = connections[DEFAULT_DB_ALIAS]
    sql, conversions = _select_sql(model, tuple(equal))
    with connection.cursor() as cursor:
        cursor.execute(sql, list(equal.values()))
        found = [list(values) for values in cursor.fetchall()]
    for values in found:
        for index, column, convert in conversions:
            values[index] = convert(values[index], column, connection)
    return [_instance(model, values) for values in found]


@cache
def _attributes(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


def _instance(model: type[Row], values: Sequence[Any]) -> Row:
    """Made as unpickling makes one. `__init__` would take longer than the query did."""
    row = model.__new__(model)
    row._state = ModelState()
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    row.__dict__.update(zip(_attributes(model), values, strict=True))
    return row


def by_key(model: type[Row], key: int | str) -> Row:
    (row,) = where(model, **{str(model._meta.pk.column): key})
    return row


def refresh(row: Model) -> None:
    fresh = by_key(type(row), row.pk)
    for field in row._meta.concrete_fields:
        row.__dict__[field.attname] = fresh.__dict__[field.attname]


def follow(row: Model | None, *names: str) -> None:
    """Load a chain of foreign keys, such as a period's shift's day, ahead of their use."""
    for name in names:
        if row is None:
            return
        field: Any = row._meta.get_field(name)
        key = getattr(row, field.attname)
        if key is not None and not field.is_cached(row):
            field.set_cached_value(row, by_key(field.related_model, key))
        row = getattr(row, name)


@cache
def _insert_sql(model: type[Model], with_key: bool) -> tuple[str, list[Field]]:
    meta = model._meta
    fields = [f for f in meta.concrete_fields if with_key or not f.primary_key]
    names = ", ".join(f'"{f.column}"' for f in fields)
    sql = f'INSERT INTO "{meta.db_table}" ({names}) VALUES ({", ".join(["%s"] * len(fields))})'
    return sql, fields


def insert(row: Model) -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    meta = row._meta
    with_key = row.pk is not None
    sql, fields = _insert_sql(type(row), with_key)
    returning = not with_key and connection.vendor != "sqlite"
    with connection.cursor() as cursor:
        cursor.execute(f'{sql} RETURNING "{meta.pk.column}"' if returning else sql, _values(row, fields))
        if not with_key:
            row.pk = cursor.fetchone()[0] if returning else cursor.lastrowid
    row._state.adding = False
    row._state.db = DEFAULT_DB_ALIAS


def update(row: Model, fields: Sequence[Field]) -> None:
    meta = row._meta
    changes = ", ".join(f'"{f.column}" = %s' for f in fields)
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(
            f'UPDATE "{meta.db_table}" SET {changes} WHERE "{meta.pk.column}" = %s',
            [*_values(row, fields), row.pk],
        )


def _values(row: Model, fields: Sequence[Field]) -> list[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    given = [(field, getattr(row, field.attname)) for field in fields]
    return [v if type(v) in _AS_THEY_ARE else f.get_db_prep_save(v, connection) for f, v in given]
