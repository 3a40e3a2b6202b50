"""A throwaway casino on the product's real settings, and timing that compares like with like."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import django
import psycopg
from django.core.management import call_command
from django.db import connection


@contextmanager
def empty_casino() -> Iterator[None]:
    """On SQLite, or in the empty PostgreSQL database that DATABASE_URL names."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(PITBOOK_HOME=home, DJANGO_SETTINGS_MODULE="casino.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        print(f"{connection.display_name} {'.'.join(map(str, connection.get_database_version()))}")
        if connection.vendor == "postgresql":
            require_syncing(connection.connection)
        yield
        connection.close()


def require_syncing(server: psycopg.Connection) -> None:
    if server.execute("SHOW fsync").fetchone() != ("on",):
        raise SystemExit("This PostgreSQL does not sync its commits. Run with FSYNC=on.")


def medians(
    jobs: Mapping[str, Callable[[], object]],
    *,
    rounds: int,
    before: Mapping[str, Callable[[], object]] | None = None,
) -> dict[str, float]:
    """Seconds for each job. They take turns, so that whatever else the machine does falls on all alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for turn in range(-5, rounds):
        for name, job in jobs.items():
            if before:
                before[name]()
            start = time.perf_counter()
            job()
            if turn >= 0:
                times[name].append(time.perf_counter() - start)
    return {name: statistics.median(taken) for name, taken in times.items()}


def show(seconds: Mapping[str, float], *, against: str, digits: int = 1) -> None:
    for name, taken in seconds.items():
        print(f"{name:<58}{taken * 1000:8.2f} ms {taken / seconds[against]:6.{digits}f}×")
