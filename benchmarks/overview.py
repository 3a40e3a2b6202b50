"""The manager's home for one month, with ten times the days behind it: python -m benchmarks.overview

Two casinos are made, each in a process of its own, and then take turns to draw the page. Playing their days
form by form takes minutes. With --imported the days are imported, which is quick for any number of tables.
"""

import argparse
import multiprocessing
import statistics
import time
from datetime import UTC, datetime
from multiprocessing.connection import Connection

from benchmarks.harness import empty_casino

# The month and the one that it is compared with are whole in both casinos.
FEW, TIMES, ROUNDS = 60, 10, 60
NOW, ADDRESS = datetime(2025, 12, 1, 2, tzinfo=UTC), "/overview/?month=2025-11"


def casino(days: int, tables: int, imported: bool, line: Connection) -> None:
    with empty_casino():
        from django.test import Client

        from casino.house.models import Account
        from office.demo import playing
        from office.demo.subplots import earlier_results

        # The demo's own imported years would give both casinos the same long past.
        earlier_results.MOST_RESULTS, earlier_results.FEWEST_DAYS = 0, days
        playing.subplots = lambda hands, seed: [earlier_results.EarlierResults(hands, seed)] * imported
        playing.play(days=0 if imported else days, tables=tables, now=NOW)
        client = Client(SERVER_NAME="localhost")
        client.force_login(Account.objects.get(username="701"), backend="casino.house.access.StaffBackend")
        line.send(days)
        while line.recv():
            start = time.process_time()
            page = client.get(ADDRESS)
            line.send(time.process_time() - start)
            if b"All tables" not in page.content:
                raise SystemExit(f"{ADDRESS} does not show the month.")


def main(tables: int, imported: bool) -> None:
    lines = []
    for days in (FEW, FEW * TIMES):
        ours, theirs = multiprocessing.Pipe()
        multiprocessing.Process(target=casino, args=(days, tables, imported, theirs)).start()
        theirs.close()
        lines.append(ours)
    times: dict[int, list[float]] = {line.recv(): [] for line in lines}
    for _ in range(ROUNDS + 1):
        for line, taken in zip(lines, times.values(), strict=True):
            line.send(True)
            taken.append(line.recv())
    for line in lines:
        line.send(False)
    medians = {days: statistics.median(taken[1:]) for days, taken in times.items()}
    for days, seconds in medians.items():
        print(
            f"{days:4} days, {tables} tables: {seconds * 1000:6.1f} ms of CPU "
            f"{seconds / medians[min(medians)]:5.2f}×  (the first time, {times[days][0] * 1000:.0f} ms)"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--tables", type=int, default=2)
    parser.add_argument("--imported", action="store_true")
    main(**vars(parser.parse_args()))
