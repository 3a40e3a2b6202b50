"""An empty database that the real migrations make once, for every worker and for later runs to copy.

It is named for a hash of all that shapes it. `pytest --cache-clear` makes the SQLite one again.
"""

import fcntl
import hashlib
import inspect
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

import django
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction

from casino import migrating
from casino.home import DATABASE_FILE
from casino.house.kinds import Evidence
from casino.records import guards
from casino.records.sqlite3 import statistics
from casino.records.sqlite3.base import turn

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / ".pytest_cache/d/migrated"


@cache
def _fingerprint():
    files = [
        file for app in apps.get_app_configs() for file in sorted(Path(app.path).glob("migrations/*.py"))
    ]
    files += [Path(inspect.getfile(code)) for code in (migrating, Evidence, guards, statistics)]
    # A model's bases decide its triggers.
    models = sorted(
        (model._meta.label, model._meta.db_table, [base.__name__ for base in model.__mro__])
        for model in apps.get_models()
    )
    sources = [(file.name, file.read_bytes()) for file in [*files, Path(__file__)]]
    shape = django.__version__, sqlite3.sqlite_version, models, sources
    return hashlib.sha256(repr(shape).encode()).hexdigest()[:16]


@contextmanager
def _one_process_at_a_time():
    FOLDER.mkdir(parents=True, exist_ok=True)
    with (FOLDER / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@cache
def migrated_sqlite():
    """The file that `migrate` leaves in a new home, whichever database the tests use. Copy it."""
    kept = FOLDER / f"{_fingerprint()}.sqlite3"
    with _one_process_at_a_time():
        if not kept.exists():
            with tempfile.TemporaryDirectory(dir=FOLDER) as home:
                variables = {"PITBOOK_HOME": home, "DJANGO_SETTINGS_MODULE": "casino.settings"}
                subprocess.run(
                    [sys.executable, "manage.py", "migrate", "--verbosity=0"],
                    cwd=ROOT,
                    env=os.environ | variables | {"DATABASE_URL": ""},
                    check=True,
                )
                with closing(sqlite3.connect(Path(home, DATABASE_FILE))) as made:
                    made.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                Path(home, DATABASE_FILE).rename(kept)
    return kept


def _use(name):
    connection.close()
    settings.DATABASES["default"]["NAME"] = connection.settings_dict["NAME"] = name


def _on_the_server(sql, *values):
    with connection._nodb_cursor() as cursor:
        cursor.execute(sql, values or None)
        return cursor.rowcount


def _migrated_template():
    """The name of a PostgreSQL database, which lasts as long as its server."""
    name = f"test_migrated_{_fingerprint()}"
    with _one_process_at_a_time():
        if not _on_the_server("SELECT FROM pg_database WHERE datname = %s", name):
            _on_the_server(f"DROP DATABASE IF EXISTS {name}_unfinished")
            _on_the_server(f"CREATE DATABASE {name}_unfinished")
            _use(f"{name}_unfinished")
            call_command("migrate", verbosity=0)
            connection.close()
            _on_the_server(f"ALTER DATABASE {name}_unfinished RENAME TO {name}")
    return name


@contextmanager
def own_copy():
    """Points Django at this process's own copy."""
    before, name = connection.settings_dict["NAME"], connection.creation._get_test_db_name()
    if connection.vendor == "sqlite":
        shutil.copy(migrated_sqlite(), name)
    else:
        _on_the_server(f'DROP DATABASE IF EXISTS "{name}"')
        _on_the_server(f'CREATE DATABASE "{name}" TEMPLATE {_migrated_template()}')
    _use(name)
    yield
    _use(before)
    if connection.vendor != "sqlite":
        _on_the_server(f'DROP DATABASE "{name}" WITH (FORCE)')


def empty_again():
    """Undoes what a test has committed. Django's own flush is slow, and the triggers refuse it."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with turn(), closing(sqlite3.connect(f"{migrated_sqlite().as_uri()}?immutable=1", uri=True)) as empty:
            empty.backup(connection.connection)
        return
    tables = set(connection.introspection.django_table_names()) - {"auth_permission", "django_content_type"}
    with transaction.atomic(), connection.cursor() as cursor:
        # No trigger fires for a replica. It takes a superuser, as in scripts/with-postgres.
        cursor.execute("SET LOCAL session_replication_role = replica")
        cursor.execute("; ".join(f'DELETE FROM "{table}"' for table in sorted(tables)))
    guards.after_migrating()
