"""Rows in and out of each database in bulk, in the file's terms.

Nothing goes through the ORM, which is slow, and fails on some of what a damaged database can hold.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, ProgrammingError, connection, transaction
from django.db.migrations.exceptions import MigrationSchemaMissing
from psycopg.errors import InsufficientPrivilege

from casino.backup.format import Row
from casino.backup.schema import TableSchema
from casino.refusals import Refused

BATCH_ROWS = 200
_STORED_TIME = re.compile(r"(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)(\.\d{6})?")
_FILED_TIME = re.compile(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d:\d\d)(?:\.000000|(\.\d{6}))Z")

Conversions = dict[str, Callable[[Any], Any]]


def _run(sql: str, *values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)
        return cursor.fetchall() if cursor.description else []


def _batches(shape: TableSchema, selected: Iterable[str]) -> Iterator[list[Any]]:
    size = 1 if "bytes" in shape.columns.values() else BATCH_ROWS
    with connection.chunked_cursor() as cursor:
        cursor.execute(f'SELECT {", ".join(selected)} FROM "{shape.name}" ORDER BY "{shape.key}"')
        while batch := cursor.fetchmany(size):
            yield batch


def _listed(columns: Iterable[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


def _dangling(table: str, other: str) -> str:
    return f"Rows of {table} refer to rows of {other} that are not there."


def _converter(columns: dict[str, str], conversions: Conversions) -> Callable[[Row], Row]:
    needed = [(at, conversions[kind]) for at, kind in enumerate(columns.values()) if kind in conversions]

    def convert(row: Row) -> Row:
        values = list(row)
        for at, conversion in needed:
            values[at] = conversion(values[at])
        return values

    return convert


def _filed_time(value: Any) -> Any:
    found = isinstance(value, str) and _STORED_TIME.fullmatch(value)
    return f"{found[1]}T{found[2]}{found[3] or '.000000'}Z" if found else value


def _stored_time(value: Any) -> Any:
    """Exactly as Django writes it, because SQLite compares times as text."""
    found = isinstance(value, str) and _FILED_TIME.fullmatch(value)
    return f"{found[1]} {found[2]}{found[3] or ''}" if found else value


class SQLite:
    """A value that is not of its column's type goes out, and comes back, as it is."""

    def read(self, shape: TableSchema) -> Iterator[list[Row]]:
        out: Conversions = {"timestamp": _filed_time, "boolean": lambda v: {0: False, 1: True}.get(v, v)}
        convert = _converter(shape.columns, out)
        # The driver converts by declared type unless a column is part of an expression.
        for batch in _batches(shape, (f'+"{column}"' for column in shape.columns)):
            yield list(map(convert, batch))

    def last_id(self, shape: TableSchema) -> int | None:
        return next(
            (seq for (seq,) in _run("SELECT seq FROM sqlite_sequence WHERE name = %s", shape.name)), None
        )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        # Django migrates inside a transaction only if foreign keys were switched off before it began.
        with connection.constraint_checks_disabled(), transaction.atomic():
            yield

    def lock(self, table: str) -> None:
        """The transaction already holds the whole database."""

    def drop(self, tables: Iterable[str]) -> None:
        for table in tables:
            _run(f'DROP TABLE "{table}"')

    @contextmanager
    def loading(self, findings: list[str]) -> Iterator[None]:
        yield
        broken = _run('SELECT DISTINCT "table", parent FROM pragma_foreign_key_check')
        findings.extend(_dangling(table, other) for table, other in broken)

    def write(self, table: str, columns: dict[str, str], rows: Iterable[Row]) -> None:
        sql = f'INSERT INTO "{table}" ({_listed(columns)}) VALUES ({", ".join("?" * len(columns))})'
        # Django's own cursor would keep every row in memory.
        with connection.wrap_database_errors:
            connection.connection.executemany(
                sql, map(_converter(columns, {"timestamp": _stored_time}), rows)
            )

    def number_from(self, shape: TableSchema, last_id: int) -> None:
        _run("DELETE FROM sqlite_sequence WHERE name = %s", shape.name)
        _run("INSERT INTO sqlite_sequence VALUES (%s, %s)", shape.name, last_id)


class PostgreSQL:
    def read(self, shape: TableSchema) -> Iterator[list[Row]]:
        return _batches(shape, (f'"{c}"{"::text" * (kind == "json")}' for c, kind in shape.columns.items()))

    def last_id(self, shape: TableSchema) -> int | None:
        sql = (
            "SELECT CASE WHEN has_sequence_privilege(name, 'SELECT, USAGE') "
            "THEN pg_sequence_last_value(name) END FROM pg_get_serial_sequence(%s, %s) AS name"
        )
        found: int | None = _run(sql, f'"{shape.name}"', shape.key)[0][0]
        return found

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            with transaction.atomic():
                # A table with checks still to be made cannot be altered, and migrations follow the loading.
                _run("SET CONSTRAINTS ALL IMMEDIATE")
                yield
        except (ProgrammingError, MigrationSchemaMissing) as error:
            # Django reports the want of a right to make its own table as a missing schema.
            if isinstance(error, ProgrammingError) and not isinstance(error.__cause__, InsufficientPrivilege):
                raise
            raise Refused("This role may not restore. Let DATABASE_URL name the database's owner.") from error

    def lock(self, table: str) -> None:
        _run(f'LOCK TABLE "{table}"')

    def drop(self, tables: Iterable[str]) -> None:
        _run(f"DROP TABLE {_listed(tables)} CASCADE")

    @contextmanager
    def loading(self, findings: list[str]) -> Iterator[None]:
        """Foreign keys are made again afterwards: one join for each, in place of a look-up for each row."""
        keys = _run(
            "SELECT conrelid::regclass::text, confrelid::regclass::text, quote_ident(conname), "
            "pg_get_constraintdef(oid) FROM pg_constraint "
            "WHERE contype = 'f' AND connamespace = quote_ident(current_schema())::regnamespace"
        )
        for table, _, name, _ in keys:
            _run(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
        yield
        # Until it has counted them, the planner takes the tables for empty.
        for table in sorted({key[0] for key in keys}):
            _run(f"ANALYZE {table}")
        for table, other, name, definition in keys:
            add = f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}"
            try:
                with transaction.atomic():
                    _run(add)
            except IntegrityError:
                _run(f"{add} NOT VALID")
                findings.append(_dangling(table, other))

    def write(self, table: str, columns: dict[str, str], rows: Iterable[Row]) -> None:
        sql = f'COPY "{table}" ({_listed(columns)}) FROM STDIN'
        with connection.wrap_database_errors, connection.cursor() as cursor, cursor.copy(sql) as copy:
            for row in rows:
                copy.write_row(row)

    def number_from(self, shape: TableSchema, last_id: int) -> None:
        # setval() is undone with the transaction only if the sequence was restarted in it.
        _run(f'ALTER TABLE "{shape.name}" ALTER "{shape.key}" RESTART')
        if last_id:
            _run("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", f'"{shape.name}"', shape.key, last_id)


def current() -> SQLite | PostgreSQL:
    return SQLite() if connection.vendor == "sqlite" else PostgreSQL()


def holds_rows(table: str) -> bool:
    return bool(_run(f'SELECT 1 FROM "{table}" LIMIT 1'))


def empty(table: str) -> None:
    _run(f'DELETE FROM "{table}"')


def highest_key(shape: TableSchema) -> int:
    return int(_run(f'SELECT MAX("{shape.key}") FROM "{shape.name}"')[0][0] or 0)
