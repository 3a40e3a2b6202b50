"""Every page and list after 100 days and after five years: python -m benchmarks.history

`long_past` makes both casinos. With DATABASE_URL they are then moved to that PostgreSQL server. Each request
is answered by a process of its own, with a new connection. It is forked from one that has loaded the code and
the templates by serving a third casino, and so remembers nothing of either.
"""

import argparse
import gc
import json
import logging
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import django
from django.db import connection
from django.test import Client

from benchmarks.installation import SECRETS, Installation
from benchmarks.long_past import NOW, at_the_end, days_in

# The week that is repeated must be a winning one, or the tills run dry. With six tables it is.
WEEKS, TABLES, TARGET = (14, 261), 6, 1.15
# An address that is near the target or beyond is given more turns.
FEWEST_TURNS, MOST_TURNS, NEAR = 2, 31, 1.08
ALWAYS_SHOWN = re.compile(
    r"/(board|waiting|messages|incidents|overview|luck|days|tax|audit/wheels/1|players/\d+|days/[\d-]+)/"
    r"|/api/v1/(days|months)/[\d-]+/report/"
)


@dataclass
class Casino:
    database: str
    clients: dict[str, Client]
    recent: dict[tuple[str, int | None, int], int]


@dataclass
class Page:
    who: str
    # In each casino.
    addresses: list[str]
    turns: list[list[float]] = field(default_factory=list)
    sizes: list[int] = field(default_factory=lambda: [0, 0])
    statuses: list[int] = field(default_factory=lambda: [0, 0])

    @property
    def seconds(self) -> list[float]:
        """Of the turn with the median ratio. The machine's speed drifts, but hardly within a turn."""
        return sorted(self.turns, key=lambda turn: turn[1] / turn[0])[len(self.turns) // 2]

    @property
    def ratio(self) -> float:
        return self.seconds[1] / self.seconds[0]


def made(folder: Path) -> list[Installation]:
    """Unless the folder holds them already. They share their secrets, so that one process can serve both."""
    homes = [folder / f"{days_in(weeks)}-days" for weeks in WEEKS]
    for home, weeks in zip(homes, WEEKS, strict=True):
        if not home.exists():
            unfinished = home.with_suffix(".unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir(parents=True, mode=0o700)
            for secret in SECRETS.values() if homes[0].exists() else ():
                shutil.copy(homes[0] / secret, unfinished)
            variables = os.environ | {"PITBOOK_HOME": str(unfinished), "DATABASE_URL": ""}
            command = [sys.executable, "-m", "benchmarks.long_past", str(weeks), str(TABLES)]
            subprocess.run(command, env=variables, check=True)
            unfinished.rename(home)
        Installation(home).run("manage", "migrate")
    return [Installation(home) for home in homes]


def database_of(casino: Installation) -> str:
    return casino.database_url.rpartition("/")[2] or str(casino.home / "pitbook.sqlite3")


def use(database: str) -> None:
    connection.close()
    connection.settings_dict["NAME"] = database


def find_pages(third: Installation, both: list[Installation]) -> tuple[list[Page], list[Casino]]:
    from benchmarks import addresses
    from casino.house.models import House
    from casino.records import journal

    use(database_of(third))
    # What is remembered by the journal's last entry is then of no use to the casino that it is a copy of.
    with journal.writing("benchmark", by=None, now=NOW):
        journal.put(House.get(), name="A third casino")
    found, casinos = [*addresses.find(addresses.signed_in()), *addresses.archived()], []
    for each in both:
        use(database_of(each))
        if connection.vendor == "postgresql":
            connection.cursor().execute("VACUUM ANALYZE")
        casinos.append(Casino(database_of(each), addresses.signed_in(), addresses.recent_records()))
    connection.close()
    few, many = (casino.recent for casino in casinos)
    return [Page(who, [at, addresses.in_other_casino(at, few, many)]) for who, at in found], casinos


def serve_once(casino: Casino, who: str, address: str) -> tuple[float, int, int]:
    """Its seconds, bytes and status."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            use(casino.database)
            # SQLite reads the schema for the first query.
            connection.cursor().execute("SELECT 1 FROM house")
            start = time.perf_counter()
            response = casino.clients[who].get(address)
            size = len(response.getvalue())
            os.write(writing, json.dumps([time.perf_counter() - start, size, response.status_code]).encode())
            connection.close()
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as answer:
        given = answer.read()
    os.waitpid(child, 0)
    return tuple(json.loads(given or "[1, 0, 500]"))


def time_pages(pages: list[Page], casinos: list[Casino]) -> None:
    gc.collect()
    gc.freeze()
    for turn in range(MOST_TURNS):
        for page in pages:
            if turn < FEWEST_TURNS or page.ratio > NEAR or ALWAYS_SHOWN.fullmatch(page.addresses[0]):
                page.turns.append(seconds := [0.0, 0.0])
                for side in (0, 1) if turn % 2 else (1, 0):
                    served = serve_once(casinos[side], page.who, page.addresses[side])
                    seconds[side], page.sizes[side], page.statuses[side] = served


def show_pages(pages: list[Page]) -> None:
    served = [page for page in pages if page.statuses == [200, 200]]
    beyond = sorted((page for page in served if page.ratio > TARGET), key=lambda page: -page.ratio)
    named = [page for page in served if ALWAYS_SHOWN.fullmatch(page.addresses[0]) and page.who == "701"]
    for heading, some in (("Some of them", named), (f"Beyond {TARGET}×", beyond)):
        print(f"\n{heading}")
        for page in some:
            more = f", sends {page.sizes[1] / page.sizes[0]:.1f}×" * (page.sizes[1] > TARGET * page.sizes[0])
            show(f"{page.who} {page.addresses[0]}", *(1000 * each for each in page.seconds), "ms", more)
    print(
        f"\n{len(served) - len(beyond)} of {len(served)} addresses are within {TARGET}×. "
        f"The median is {statistics.median(page.ratio for page in served):.2f}×."
    )
    for page in pages:
        if page not in served:
            print(f"Not compared, being answered {page.statuses}: {page.addresses[0]}")


def upkeep(both: list[Installation], server: str, scratch: Path) -> None:
    costs = []
    for casino in both:
        backup, empty = scratch / "backup", casino.empty(f"{casino.home.name}-restored", server)
        costs.append({"verify": casino.run("verify"), "backup": casino.run("backup", str(backup))})
        costs[-1]["restore"] = empty.run("restore", str(backup))
        print(f"The backup of {casino.home.name} is {backup.stat().st_size / 1e6:,.0f} MB.")
        backup.unlink()
        shutil.rmtree(empty.home)
    for name, few in costs[0].items():
        show(name, few.seconds, costs[1][name].seconds, "s")
        show("  its peak memory", few.peak_mb, costs[1][name].peak_mb, "MB")


def show(name: str, few: float, many: float, unit: str, note: str = "") -> None:
    print(f"{name[:72]:<72}{few:8.1f} {unit:<2}{many:8.1f} {unit:<2}{many / few:7.2f}×{note}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--keep", type=Path, help="A folder that keeps the casinos for the next run.")
    parser.add_argument("--only", choices=["pages", "upkeep"], help="Upkeep is verify, backup and restore.")
    parser.add_argument("--matching", default="", help="Time only addresses with this regular expression.")
    given, server = parser.parse_args(), os.environ.get("DATABASE_URL", "")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        both = []
        for kept in made((given.keep or scratch / "made").resolve()):
            # Whatever is put beside it then goes with the scratch folder.
            (link := scratch / kept.home.name).symlink_to(kept.home)
            both.append(Installation(link))
        third = Installation(shutil.copytree(both[0].home, scratch / "third"))
        if server:
            third, *both = (each.moved(f"moved-{each.home.name}", server) for each in [third, *both])
        print(f"{'':<72}{days_in(WEEKS[0]):6} days{days_in(WEEKS[1]):6} days")
        # First, because a child's peak memory is never less than this process's when it was started.
        if given.only != "pages":
            upkeep(both, server, scratch)
        if given.only != "upkeep":
            os.environ.update(third.environment(), PITBOOK_REQUESTS_A_MINUTE="0")
            os.environ["DJANGO_SETTINGS_MODULE"] = "casino.settings"
            django.setup()
            logging.disable(logging.WARNING)
            with at_the_end():
                pages, casinos = find_pages(third, both)
                pages = [page for page in pages if re.search(given.matching, page.addresses[0])]
                time_pages(pages, casinos)
            show_pages(pages)


if __name__ == "__main__":
    main()
