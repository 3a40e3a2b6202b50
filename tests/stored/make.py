"""Stores the worked day and a busy day after it: python -m tests.stored.make NAME

Add one whenever a release changes the database. Never make an existing one again.
"""

import gzip
import sys
from pathlib import Path

from django.db import connection

from benchmarks.harness import empty_casino


def store(name):
    from casino.records import journal
    from tests.house import build_house
    from tests.pit import Pit
    from tests.whole.tour import Tour

    Tour(Pit(build_house()))
    with (Path(__file__).parent / f"{name}.sql.gz").open("xb") as file:
        lines = [f"-- {journal.anchor()}", *connection.connection.iterdump()]
        file.write(gzip.compress("\n".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    with empty_casino():
        store(sys.argv[1])
