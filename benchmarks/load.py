"""A full house against one user alone: python -m benchmarks.load

On SQLite under `pitbook serve`. With DATABASE_URL, on that PostgreSQL under gunicorn, Redis and a worker.
With --https, the same house over HTTPS against plain HTTP, both under `pitbook serve`.
"""

import argparse
import json
import os
import shutil
import ssl
import statistics
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random

from benchmarks.installation import Installation
from benchmarks.tablet import MANAGER, PIT_BOSS, Tablet, connection
from casino.tls import authority

TABLES, SCREENS, REFRESH_S, SIGNATURES_A_SECOND = 60, 100, 5, 2
# Each writer takes a fill's five steps in turn, one in each of its pauses.
WRITERS = 10
PAUSE_S = WRITERS * (4 / 5) / SIGNATURES_A_SECOND
FILLS_ALONE, TURNS = 20, 2
# Pit bosses, surveillance, both managers and thirty inspectors: all see the board's figures.
WATCHERS = ["101", "102", "103", "104", "501", "601", "701", *(str(2001 + n) for n in range(30))]
# Time for the worker to archive the reports of the day that was played.
SETTLE_S = 45
# With --https: time for each writer to finish one fill.
TURN_S = 5 * PAUSE_S
KINDS = ("refresh", "form", "signature", "all")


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

    def median(self, kind: str) -> float:
        return statistics.median(self.seconds[kind])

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


class House:
    """Everybody signed in, and what their steps have taken."""

    def __init__(self, sign_in: Callable[[str], Tablet]) -> None:
        self.screens = [sign_in(number) for number, _ in zip(cycle(WATCHERS), range(SCREENS))]
        for screen in self.screens:
            screen.open("/board/")
        self.writers = [sign_in(number) for number, _ in zip(cycle(WATCHERS[:4]), range(WRITERS))]
        self.tables = self.writers[0].open_tables()
        self.times = Times()


def full_house(house: House, seconds: float, seed: int = 1) -> Times:
    times, screens, writers, tables, luck = (
        house.times,
        house.screens,
        house.writers,
        house.tables,
        Random(seed),
    )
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
        threading.Thread(
            target=write, args=(writer, tables[n::WRITERS], start, Random((seed - 1) * WRITERS + n))
        )
        for n, writer in enumerate(writers)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return times


@contextmanager
def reports_being_drawn(port: int, times: Times) -> Iterator[None]:
    """A manager asks for today's whole report again as soon as it has come. Each fill has changed it."""
    manager, stop = Tablet(port, MANAGER), threading.Event()
    manager.open("/api/v1/pits/")
    url = f"/days/{json.loads(manager.page)['results'][0]['day']}/report.pdf"

    def ask() -> None:
        while not stop.is_set() and times.take("report", partial(manager.open, url, shows="%PDF")):
            pass

    thread = threading.Thread(target=ask)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def measure(port: int, seconds: float) -> None:
    time.sleep(SETTLE_S)
    tables, one, reports = Tablet(port, PIT_BOSS).open_tables(), Times(), Times()
    alone(port, tables, Times())
    house, busy = House(partial(Tablet, port)), {"A full house": Times(), "While a report is drawn": Times()}
    # They take turns, so that all meet the same amount of the night's forms.
    for turn in range(TURNS):
        alone(port, tables, one)
        for with_reports, times in enumerate(busy.values()):
            house.times = times
            with reports_being_drawn(port, reports) if with_reports else nullcontext():
                full_house(house, seconds / TURNS / len(busy), seed=2 * turn + with_reports + 1)
    alone(port, tables, one)
    for name, many in busy.items():
        print(f"{name}\n{'':<10}{'count':>7}{'median':>10}{'95th':>10}{'95th alone':>12}{'ratio':>7}")
        for kind in KINDS:
            taken, slow, quiet = many.seconds[kind], many.p95(kind), one.p95(kind)
            print(
                f"{kind:<10}{len(taken):7,}{many.median(kind) * 1000:7.0f} ms{slow * 1000:7.0f} ms"
                f"{quiet * 1000:9.0f} ms{slow / quiet:6.1f}×"
            )
        conclude(many, one.errors + many.errors + reports.errors)
    print(
        f"Reports drawn: {len(reports.seconds['report'])}, in a median of {reports.median('report'):.1f} s."
    )


def conclude(times: Times, errors: list[str]) -> None:
    print(f"Slowest: {max(times.seconds['all']):.2f} s. Errors: {len(errors)}.", *errors[:10], sep="\n")
    if errors:
        raise SystemExit(1)


def compare(casino: Installation, seconds: float) -> None:
    """Two copies of the casino take turns under the same load. Both stay on loopback."""
    twin = Installation(shutil.copytree(casino.home, casino.home.with_name("https")))
    issuer, _ = authority.find_or_make(twin.home, [])
    certificate = twin.home / "server.pem"
    certificate.write_bytes(issuer.issue(["127.0.0.1"], now=datetime.now(UTC)))
    trusting = ssl.create_default_context(cadata=issuer.pem.decode())
    with casino.serve() as plain_port, twin.serve("--certificate", str(certificate)) as secure_port:
        settled = time.monotonic() + SETTLE_S
        plain = House(lambda number: Tablet(plain_port, number, connection(plain_port)))
        secure = House(lambda number: Tablet(secure_port, number, connection(secure_port, trusting)))
        time.sleep(max(0, settled - time.monotonic()))
        for turn in range(1, max(1, round(seconds / TURN_S)) + 1):
            for house in (plain, secure) if turn % 2 else (secure, plain):
                # So each tablet shakes hands once a turn, which is far more often than a browser does.
                for tablet in (*house.screens, *house.writers):
                    tablet.hang_up()
                full_house(house, TURN_S, seed=turn)
    print(f"{'':<17}{'median':^27}{'95th percentile':^27}\n{'':<10}{'count':>7}", end="")
    print(f"{'HTTP':>10}{'HTTPS':>10}{'ratio':>7}" * 2)
    for kind in KINDS:
        row = f"{kind:<10}{len(secure.times.seconds[kind]):7,}"
        for figure in (Times.median, Times.p95):
            without, over = figure(plain.times, kind), figure(secure.times, kind)
            row += f"{without * 1000:7.1f} ms{over * 1000:7.1f} ms{over / without:6.2f}×"
        print(row)
    conclude(secure.times, plain.times.errors + secure.times.errors)
    twin.run("verify")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--keep", type=Path, help="A folder that keeps the played casino for the next run.")
    parser.add_argument("--https", action="store_true", help="HTTPS against plain HTTP, each for --minutes.")
    asked, server = parser.parse_args(), os.environ.get("DATABASE_URL", "")
    with tempfile.TemporaryDirectory() as scratch:
        played = (asked.keep or Path(scratch)) / f"{TABLES}-tables"
        casino = Installation.played(played, days=1, tables=TABLES, copy_to=Path(scratch, "load"))
        if asked.https:
            compare(casino, asked.minutes * 60)
        else:
            casino = casino.moved("moved", server) if server else casino
            with casino.production() if server else casino.serve() as port:
                measure(port, asked.minutes * 60)
        casino.run("verify")
        print("The journal verifies.")


if __name__ == "__main__":
    main()
