"""A full house against one user alone: python -m benchmarks.load

On SQLite under `pitbook serve`. With DATABASE_URL, on that PostgreSQL under gunicorn, Redis and a worker.
"""

import argparse
import os
import statistics
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from random import Random

from benchmarks.installation import Installation
from benchmarks.tablet import PIT_BOSS, Tablet

TABLES, SCREENS, REFRESH_S, SIGNATURES_A_SECOND = 60, 100, 5, 2
# Each writer takes a fill's five steps in turn, one in each of its pauses.
WRITERS = 10
PAUSE_S = WRITERS * (4 / 5) / SIGNATURES_A_SECOND
FILLS_ALONE = 25
# Pit bosses, surveillance, both managers and thirty inspectors: all see the board's figures.
WATCHERS = ["101", "102", "103", "104", "501", "601", "701", *(str(2001 + n) for n in range(30))]
# Time for the worker to archive the reports of the day that was played.
SETTLE_S = 45


class Times:
    def __init__(self) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []

    def take(self, kind: str, step: Callable[[], object], due: float | None = None) -> bool:
        """Timed from when it was due, so that a slow server cannot slow the load and hide."""
        if due is not None:
            time.sleep(max(0, due - time.perf_counter()))
        start = time.perf_counter() if due is None else due
        try:
            step()
        except Exception as error:
            self.errors.append(f"{kind}: {error!r}")
            return False
        for name in (kind, "all"):
            self.seconds[name].append(time.perf_counter() - start)
        return True

    def p95(self, kind: str) -> float:
        return statistics.quantiles(self.seconds[kind], n=20)[-1]


def alone(port: int, tables: list[str], times: Times) -> None:
    """One person writes fills, and a board refreshes after every step, with never two requests at once."""
    writer, screen = Tablet(port, PIT_BOSS), Tablet(port, PIT_BOSS)
    screen.open("/board/")
    for table, _ in zip(cycle(tables), range(FILLS_ALONE)):
        for kind, step in writer.fill(table):
            times.take(kind, step)
            times.take("refresh", screen.refresh)


def full_house(port: int, tables: list[str], seconds: float) -> Times:
    times, luck = Times(), Random(1)
    screens = [Tablet(port, number) for number, _ in zip(cycle(WATCHERS), range(SCREENS))]
    for screen in screens:
        screen.open("/board/")
    writers = [Tablet(port, number) for number, _ in zip(cycle(WATCHERS[:4]), range(WRITERS))]
    start = time.perf_counter() + 1
    end = start + seconds

    def watch(screen: Tablet, due: float) -> None:
        while due < end:
            times.take("refresh", screen.refresh, due)
            due += REFRESH_S

    def write(writer: Tablet, own: list[str], due: float, luck: Random) -> None:
        for table in cycle(own):
            for kind, step in writer.fill(table):
                if due >= end:
                    return
                # People keep no beat, so each step falls anywhere in its pause.
                done = times.take(kind, step, due + luck.uniform(0, PAUSE_S * 0.9))
                due += PAUSE_S
                if not done:
                    break

    threads = [threading.Thread(target=watch, args=(s, start + luck.uniform(0, REFRESH_S))) for s in screens]
    threads += [
        threading.Thread(target=write, args=(writer, tables[n::WRITERS], start, Random(n)))
        for n, writer in enumerate(writers)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return times


def measure(port: int, seconds: float) -> None:
    time.sleep(SETTLE_S)
    tables, one = Tablet(port, PIT_BOSS).open_tables(), Times()
    alone(port, tables, Times())
    # Half before and half after, so that both meet the same amount of the night's forms.
    alone(port, tables, one)
    many = full_house(port, tables, seconds)
    alone(port, tables, one)
    print(f"{'':<10}{'count':>7}{'median':>10}{'95th':>10}{'95th alone':>12}{'ratio':>7}")
    for kind in ("refresh", "form", "signature", "all"):
        taken, busy, quiet = many.seconds[kind], many.p95(kind), one.p95(kind)
        print(
            f"{kind:<10}{len(taken):7,}{statistics.median(taken) * 1000:7.0f} ms{busy * 1000:7.0f} ms"
            f"{quiet * 1000:9.0f} ms{busy / quiet:6.1f}×"
        )
    errors = one.errors + many.errors
    print(f"Slowest: {max(many.seconds['all']):.2f} s. Errors: {len(errors)}.", *errors[:10], sep="\n")
    if errors:
        raise SystemExit(1)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--keep", type=Path, help="A folder that keeps the played casino for the next run.")
    asked, server = parser.parse_args(), os.environ.get("DATABASE_URL", "")
    with tempfile.TemporaryDirectory() as scratch:
        played = (asked.keep or Path(scratch)) / f"{TABLES}-tables"
        casino = Installation.played(played, days=1, tables=TABLES, copy_to=Path(scratch, "load"))
        if server:
            casino = casino.moved("moved", server)
        with casino.production() if server else casino.serve() as port:
            measure(port, asked.minutes * 60)
        casino.run("verify")
        print("The journal verifies.")


if __name__ == "__main__":
    main()
