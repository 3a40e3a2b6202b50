"""Simple reads and writes from SQL built once.

The ORM takes ten times as long to build such a statement as the database takes to run it, and these run
while the write lock is held, or on every request.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model, QuerySet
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
    sql, conversions = _select_sql(model, tuple(equal))
    return [_instance(model, values) for values in _fetch(sql, list(equal.values()), conversions)]


def _fetch(sql: str, params: Sequence[Any], conversions: Sequence[tuple[int, Any, Any]]) -> list[list[Any]]:
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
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


class Prepared(Generic[Row]):
    """A queryset that is compiled once. It gives what the ORM would, with related rows and masked remarks.

    It may use `filter`, with values that never change, and `select_related`.
    Rows come in the order of their keys.
    """

    def __init__(self, queryset: Callable[[], QuerySet[Row]]) -> None:
        self.queryset = queryset

    def all(self) -> list[Row]:
        return self._read("", [])

    def among(self, column: str, values: Collection[int | str]) -> list[Row]:
        """Those with one of these values in a column of the model's own table."""
        if not values:
            return []
        query = self._compiled[0].query
        test = f'"{query.model._meta.db_table}"."{column}" IN ({", ".join(["%s"] * len(values))})'
        return self._read(f" {'AND' if query.where else 'WHERE'} {test}", values)

    def by_key(self, keys: Collection[int]) -> dict[int, Row]:
        column = self._compiled[0].query.model._meta.pk.column
        return {row.pk: row for row in self.among(column, keys)}

    def count(self) -> int:
        _, sql, params, _ = self._compiled
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            cursor.execute(f"SELECT count(*) FROM ({sql}) AS found", params)
            return int(cursor.fetchone()[0])

    @cached_property
    def _compiled(self) -> tuple[Any, str, Sequence[Any], list[tuple[int, Any, Any]]]:
        compiler: Any = self.queryset().order_by().query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        conversions = [(i, column, each) for i, (some, column) in converters.items() for each in some]
        return compiler, sql, params, conversions

    def _read(self, condition: str, values: Collection[int | str]) -> list[Row]:
        compiler, sql, params, conversions = self._compiled
        found = _fetch(sql + condition, [*params, *values], conversions)
        return sorted((_with_related(compiler.klass_info, each) for each in found), key=lambda row: row.pk)


def _with_related(layout: dict[str, Any], values: Sequence[Any]) -> Any:
    """`layout` is the compiler's note of which columns are whose. None where an outer join found no row."""
    row = _instance(layout["model"], [values[index] for index in layout["select_fields"]])
    if row.pk is None:
        return None
    for link in layout.get("related_klass_infos", ()):
        related = _with_related(link, values)
        link["local_setter"](row, related)
        if related is not None:
            link["remote_setter"](related, row)
    return row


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
