"""Simple reads and writes from SQL built once.

The ORM takes ten times as long to build such a statement as the database takes to run it. These are for what
runs on every request, or while the write lock is held. Use the ORM for anything else.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cache, wraps
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model, QuerySet
from django.db.models.base import ModelState
from django.db.models.utils import create_namedtuple_class

Row = TypeVar("Row", bound=Model)
_AS_THEY_ARE = (int, str, bool, type(None))


@cache
def _select_sql(model: type[Model]) -> tuple[str, list[tuple[int, Any, Any]]]:
    """The statement's beginning, and each conversion that its columns need."""
    meta, connection = model._meta, connections[DEFAULT_DB_ALIAS]
    columns = [f.get_col(meta.db_table) for f in meta.concrete_fields]
    conversions = [
        (index, column, convert)
        for index, column in enumerate(columns)
        for convert in (*connection.ops.get_db_converters(column), *column.get_db_converters(connection))
    ]
    selected = ", ".join(f'"{f.column}"' for f in meta.concrete_fields)
    return f'SELECT {selected} FROM "{meta.db_table}"', conversions


def where(model: type[Row], **wanted: int | str | Collection[int] | Collection[str]) -> list[Row]:
    """The rows whose columns have these values, in the order of their keys. A collection means any of it."""
    tests: list[str] = []
    given: list[int | str] = []
    for name, value in wanted.items():
        among: list[int | str] = [value] if isinstance(value, int | str) else list(value)
        if not among:
            return []
        tests.append(f'"{name}" IN ({", ".join(["%s"] * len(among))})' if among[1:] else f'"{name}" = %s')
        given += among
    select, conversions = _select_sql(model)
    sql = f'{select} WHERE {" AND ".join(tests) or "1 = 1"} ORDER BY "{model._meta.pk.column}"'
    return [_instance(model, values) for values in _fetch(sql, given, conversions)]


def prepared(build: Callable[[], QuerySet[Any]]) -> Callable[[], list[Any]]:
    """For a function that gives a `values_list`, the same each time. It then gives the rows, named."""

    @cache
    def compiled() -> tuple[str, Any, Any, list[tuple[int, Any, Any]]]:
        query = build().query
        compiler = query.get_compiler(DEFAULT_DB_ALIAS)
        sql, given = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        conversions = [(at, column, each) for at, (some, column) in converters.items() for each in some]
        return sql, given, create_namedtuple_class(*(query.selected or ())), conversions

    @wraps(build)
    def read() -> list[Any]:
        sql, given, row_class, conversions = compiled()
        return [row_class(*values) for values in _fetch(sql, given, conversions)]

    return read


def _fetch(sql: str, given: Sequence[Any], conversions: Sequence[tuple[int, Any, Any]]) -> list[list[Any]]:
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        cursor.execute(sql, given)
        found = [list(values) for values in cursor.fetchall()]
    for values in found:
        for index, column, convert in conversions:
            values[index] = convert(values[index], column, connection)
    return found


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


def in_bulk(model: type[Row], keys: Collection[int]) -> dict[int, Row]:
    return {row.pk: row for row in where(model, **{str(model._meta.pk.column): keys})}


def refresh(row: Model) -> None:
    fresh = by_key(type(row), row.pk)
    for field in row._meta.concrete_fields:
        row.__dict__[field.attname] = fresh.__dict__[field.attname]


def follow(row: Model, *names: str) -> None:
    """Load a chain of foreign keys, such as a period's shift's day, ahead of their use."""
    follow_all([row], *names)


def follow_all(found: Collection[Model], *names: str) -> None:
    """As `follow`, with at most one query for each name. A name may also be a one-to-one's reverse side."""
    for name in names:
        if not found:
            return
        field: Any = next(iter(found))._meta.get_field(name)
        column = field.attname if field.concrete else "pk"
        unread = [row for row in found if not field.is_cached(row) and getattr(row, column) is not None]
        their = field.target_field if field.concrete else field.field
        keys = {getattr(row, column) for row in unread}
        targets = {getattr(t, their.attname): t for t in where(field.related_model, **{their.column: keys})}
        for row in unread:
            field.set_cached_value(row, targets[getattr(row, column)])
        found = [target for row in found if (target := getattr(row, name)) is not None]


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
