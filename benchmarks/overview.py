"""The manager's page of one month, with ten times the days behind it: python -m benchmarks.overview

One day is played form by form, and another is left in progress. Two copies of that casino are then given
their earlier days, each in a process of its own, and take turns to draw the page. On SQLite only.
"""

import argparse
import multiprocessing
import sqlite3
import statistics
import time
from contextlib import closing
from datetime import UTC, datetime
from multiprocessing.connection import Connection

from django.db import connection
from django.test import Client

from benchmarks.harness import empty_casino

# The month and the one that it is compared with are whole in both casinos.
FEW, TIMES, ROUNDS = 60, 10, 30
NOW, ADDRESS = datetime(2025, 12, 1, 2, tzinfo=UTC), "/overview/month/?month=2025-11&by=day"


def casino(days: int, line: Connection) -> None:
    from benchmarks.earlier_days import repeat_first_day
    from casino.house.models import Account
    from casino.records.models import Record
    from office.analysis.operations import figures

    played, copy = connection.settings_dict["NAME"], f"{connection.settings_dict['NAME']}.{days}"
    with closing(sqlite3.connect(played)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
    connection.settings_dict["NAME"] = copy
    repeat_first_day(days - 1)
    # As the nightly run does.
    figures.keep_figures()
    client = Client(SERVER_NAME="localhost")
    client.force_login(Account.objects.get(username="701"), backend="casino.web.access.StaffBackend")
    line.send(f"{days:4} days, {Record.objects.count():7,} forms")
    while line.recv():
        start = time.process_time()
        page = client.get(ADDRESS)
        line.send(time.process_time() - start)
        if b"All tables" not in page.content:
            raise SystemExit(f"{ADDRESS} does not show the month.")


def main(tables: int) -> None:
    from office.demo import run

    # The demo's own imported years would give both casinos the same long past.
    run.SCENARIOS = ()
    run.play(days=1, tables=tables, now=NOW)
    connection.close()
    lines, forking = [], multiprocessing.get_context("fork")
    for days in (FEW, FEW * TIMES):
        ours, theirs = forking.Pipe()
        forking.Process(target=casino, args=(days, theirs)).start()
        theirs.close()
        lines.append(ours)
    times: dict[str, list[float]] = {line.recv(): [] for line in lines}
    for _ in range(ROUNDS + 1):
        for line, taken in zip(lines, times.values(), strict=True):
            line.send(True)
            taken.append(line.recv())
    for line in lines:
        line.send(False)
    for child in forking.active_children():
        child.join()
    medians = [statistics.median(taken[1:]) for taken in times.values()]
    for name, seconds in zip(times, medians, strict=True):
        print(f"{name}, {tables} tables: {seconds * 1000:6.1f} ms of CPU {seconds / medians[0]:5.2f}×")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--tables", type=int, default=8)
    with empty_casino():
        main(parser.parse_args().tables)
