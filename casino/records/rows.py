"""Single-row reads and writes from SQL built once.

The ORM takes ten times as long to build such a statement as the database takes to run it, and these run
while the write lock is held.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model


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
    sql, fields = _insert_sql(type(row), with_key)  # type: ignore[arg-type]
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
    return [f.get_db_prep_save(getattr(row, f.attname), connection) for f in fields]
