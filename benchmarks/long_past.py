"""A practice casino with a past of any length: python -m benchmarks.long_past WEEKS TABLES

Its first day and the next week are played form by form, and that week is repeated. Yesterday and tonight are
then played after all of it. So two such casinos end on the same date, with the same recent days.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

import django
import pytest
from django.core.management import call_command
from django.db import connection

from tests.clock import set_clock

# Late in a year, when the year to date is long.
NOW = datetime(2026, 11, 21, 0, 30, tzinfo=UTC)


def days_in(weeks: int) -> int:
    return 7 * weeks + 2


@contextmanager
def at_the_end() -> Iterator[pytest.MonkeyPatch]:
    """The clock stands at `NOW`."""
    with pytest.MonkeyPatch.context() as patch:
        set_clock(patch, lambda: NOW)
        yield patch


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "casino.settings"
    django.setup()
    call_command("migrate", verbosity=0)
    connection.cursor().execute("PRAGMA synchronous=OFF")
    from benchmarks.routine import play

    play(weeks=int(sys.argv[1]), tables=int(sys.argv[2]))
