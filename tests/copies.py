"""What many tests play alike is played once in each process, and its rows are copied into the later ones.

A copy is only used where the database, the `Pit` and the arguments are exactly as they were the first time.
A test that has patched anything but the clock, or changed a setting, plays everything for real.
"""

import hashlib
import io
import pickle
import threading
from contextlib import contextmanager
from copy import copy
from functools import cache, wraps

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.utils import timezone

from casino.house.kinds import Evidence, State, Working
from casino.records.models import Head, Standing

# By what was played and where: the statements that write its rows, and its pickled answer.
_played = {}
# The journal's last hash after each copy. Anywhere else, no other test can have been.
_shared_heads = set()
# The targets of this test's patches.
_patched = []
_recording = threading.Lock()


@pytest.fixture(autouse=True)
def _note_patches(request):
    def noting(method):
        def patch(self, target, *arguments, **options):
            _patched.append(target)
            return method(self, target, *arguments, **options)

        return patch

    with pytest.MonkeyPatch.context() as patch:
        for name in ("setattr", "setitem"):
            patch.setattr(pytest.MonkeyPatch, name, noting(getattr(pytest.MonkeyPatch, name)))
        _patched[:] = {"settings", "django_capture_on_commit_callbacks"}.intersection(request.fixturenames)
        yield


def built_once(build):
    """What `build()` returns, with the rows that it writes into an empty casino."""
    if build in _played:
        statements, answer = _played[build]
        _copy_in(statements)
        return pickle.loads(answer)
    before, answer = _rows(), build()
    _played[build] = _statements(before, _rows()), pickle.dumps(answer)
    _shared_heads.add(_head())
    return answer


def played_once(play):
    """For a function whose first argument is a `Pit`, and that changes only it and the database."""

    @wraps(play)
    def copy_or_play(pit, /, *arguments, **options):
        if not _may_copy(pit):
            return play(pit, *arguments, **options)
        before, clock = _rows(), timezone.now() if _patched else None
        state = pit.now, pit.numbers, [list(named) for named in _by_name(pit.house)]
        given = _pickled(pit, (state, arguments, options, clock, connection.in_atomic_block))
        key = play, given, hashlib.sha256(repr(before).encode()).digest()
        if key not in _played:
            with _recording:
                answer = play(pit, *arguments, **options)
            after = answer, pit.now, pit.numbers, _by_name(pit.house)
            _played[key] = _statements(before, _rows()), _pickled(pit, after)
            return answer
        statements, after = _played[key]
        _copy_in(statements)
        _shared_heads.add(_head())
        answer, pit.now, pit.numbers, by_name = _unpickled(pit, after)
        for own, copied in zip(_by_name(pit.house), by_name, strict=True):
            own |= copied | own
        return answer

    return copy_or_play


@contextmanager
def undone(pit):
    """Whatever is written inside is rolled back, so that the next case can use the same scene."""
    before = pit.now, copy(pit.numbers)
    with transaction.atomic():
        yield
        connection.check_constraints()
        transaction.set_rollback(True)
    pit.now, pit.numbers = before


def _may_copy(pit):
    return (
        _shared_heads
        # A subclass of `Pit` may keep more than is copied.
        and type(pit).__base__ is object
        and threading.current_thread() is threading.main_thread()
        and not _recording.locked()
        and all(target is timezone for target in _patched)
        # Someone is counting queries.
        and not (connection.queries_logged or connection.execute_wrappers)
        and _head() in _shared_heads
    )


def _by_name(house):
    return [each for each in vars(house).values() if isinstance(each, dict)]


def _pickled(pit, value):
    """Whatever refers to this pit will refer to the one that it is unpickled for."""

    class Pickler(pickle.Pickler):
        def persistent_id(self, each):
            return "pit" if each is pit else None

    Pickler(file := io.BytesIO()).dump(value)
    return file.getvalue()


def _unpickled(pit, content):
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name):
            return pit

    return Unpickler(io.BytesIO(content)).load()


def _head():
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT hash FROM {Head._meta.db_table}")
        return cursor.fetchone()


@cache
def _columns():
    """By table, with the key first. `Standing` is last, because it seals a record."""
    models = [model for model in apps.get_models() if issubclass(model, Evidence | State | Working)]
    return {
        model._meta.db_table: [
            f'"{field.column}"'
            for field in sorted(model._meta.concrete_fields, key=lambda f: not f.primary_key)
        ]
        for model in sorted(models, key=lambda model: model is Standing)
    }


def _rows():
    """By table and key, as they are stored."""
    # SQLite's driver converts by declared type unless a column is part of an expression.
    plus, found = "+" * (connection.vendor == "sqlite"), {}
    with connection.cursor() as cursor:
        cursor.execute(
            " UNION ALL ".join(f"""SELECT '{t}' WHERE EXISTS (SELECT 1 FROM "{t}")""" for t in _columns())
        )
        for (table,) in cursor.fetchall():
            names = ", ".join(plus + column for column in _columns()[table])
            cursor.execute(f'SELECT {names} FROM "{table}" ORDER BY 1')
            found[table] = {row[0]: row for row in cursor.fetchall()}
    return found


def _statements(before, after):
    statements = []
    for table, columns in _columns().items():
        old, new, where = before.get(table, {}), after.get(table, {}), f"WHERE {columns[0]} = %s"
        settings, values = ", ".join(f"{column} = %s" for column in columns), ", ".join(["%s"] * len(columns))
        statements += [
            (f'DELETE FROM "{table}" {where}', [(key,) for key in old if key not in new]),
            (
                f'UPDATE "{table}" SET {settings} {where}',
                [(*row, key) for key, row in new.items() if old.get(key, row) != row],
            ),
            (
                f'INSERT INTO "{table}" ({", ".join(columns)}) VALUES ({values})',
                [row for key, row in new.items() if key not in old],
            ),
        ]
    return [(sql, rows) for sql, rows in statements if rows]


def _copy_in(statements):
    with transaction.atomic(), connection.cursor() as cursor:
        for sql, rows in statements:
            cursor.executemany(sql, rows)
