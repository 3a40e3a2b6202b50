"""What the books cost: python -m benchmarks.books

Three casinos are played form by form, each in a process of its own, and then take turns at the same jobs.
One has its books closed. The others have them open, and one of those has ten times the history.
"""

import argparse
import inspect
import multiprocessing
import os
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from itertools import count
from multiprocessing.connection import Connection

import psycopg

from benchmarks.harness import empty_casino, medians

TABLES, TIMES, ROUNDS = 4, 10, 200
FILL = "a fill's five commits, without PIN checks"


def jobs() -> dict[str, Callable[[], object]]:
    from django.test import Client

    from casino.house.models import Account, Day, Staff
    from casino.records import journal
    from casino.records.operations import OperationContext, Signer
    from casino.records.signing import Shown, sign
    from floats.ledger.queries import trial_balances
    from floats.slips.operations import request_fill
    from office.books.queries import proof_of
    from tables.floor.models import Table

    table, keys = Table.objects.filter(phase="open", lid_locked=False)[0], map(str, count())
    people = {
        r: Staff.objects.filter(role_codes=r)[0] for r in ("pit_boss", "cashier", "dealer", "inspector")
    }
    first, *_, yesterday, _ = Day.objects.values_list("date", flat=True)
    client = Client(SERVER_NAME="localhost")
    client.force_login(Account.objects.get(username="701"), backend="casino.web.access.StaffBackend")

    def fill() -> None:
        ctx = OperationContext(people["pit_boss"], next(keys))
        slip = request_fill(ctx, table=table, chips={Decimal(25): 80, Decimal(100): 20})
        for place, person in people.items():
            ctx = OperationContext(person, next(keys))
            (slip,) = sign(ctx, shown=[Shown.of(slip)], place=place, signer=Signer(person))
        if slip.status != "in_effect":
            raise SystemExit(f"{slip} did not take effect.")

    def page(address: str, shows: str) -> None:
        if shows not in client.get(address).text:
            raise SystemExit(f"{address} does not show “{shows}”.")

    read = journal.snapshot()
    return {
        FILL: fill,
        "yesterday's proof": partial(read(proof_of), yesterday, yesterday),
        "yesterday's proof, as a page": partial(page, f"/books/proof/?until={yesterday}", "Change in money"),
        "the trial balance": read(trial_balances),
        "the trial balance, as a page": partial(page, "/books/", "Win of AR1"),
        "the proof of the first day": partial(read(proof_of), first, first),
    }


def casino(days: int, has_books: bool, line: Connection) -> None:
    if server := os.environ.get("DATABASE_URL"):
        with psycopg.connect(server, autocommit=True) as admin:
            admin.execute(f"CREATE DATABASE books_{os.getpid()}")
        os.environ["DATABASE_URL"] = f"{server.rpartition('/')[0]}/books_{os.getpid()}"
    with empty_casino():
        from office.demo import run
        from office.demo.scenarios import books

        run.SCENARIOS = (books.Tills, books.Window) if has_books else ()
        # Not in the demo's one transaction, in which PostgreSQL could never vacuum or analyse.
        inspect.unwrap(run.play)(days=days, tables=TABLES)
        own = jobs()
        line.send(list(own))
        while name := line.recv():
            own[name]()
            line.send("done")


def compare(name: str, lines: tuple[Connection, Connection]) -> None:
    def ask(line: Connection) -> None:
        line.send(name)
        line.recv()

    base, other = medians(
        {str(n): partial(ask, line) for n, line in enumerate(lines)}, rounds=ROUNDS
    ).values()
    print(f"{name:<44}{base * 1000:8.2f} ms{other * 1000:8.2f} ms{other / base:7.2f}×")


def main(days: int) -> None:
    lines, spawning = [], multiprocessing.get_context("spawn")
    for given in ((days, False), (days, True), (days * TIMES, True)):
        ours, theirs = spawning.Pipe()
        spawning.Process(target=casino, args=(*given, theirs)).start()
        theirs.close()
        lines.append(ours)
    closed, few, many = lines
    names, *_ = [line.recv() for line in lines]
    print(f"{'':<44}{days:6} days{days * TIMES:6} days")
    for name in (name for name in names if name != FILL):
        compare(name, (few, many))
    print(f"{'':<44}{'closed':>11}{'open':>11}")
    compare(FILL, (closed, few))
    for line in lines:
        line.send("")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--days", type=int, default=10, help="The shorter history, of at least 2 days.")
    main(parser.parse_args().days)
