"""Twenty tables with ten times the history: python -m benchmarks.history

Both casinos are played form by form. With DATABASE_URL they are then moved to that PostgreSQL server.
"""

import argparse
import json
import os
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks.harness import medians
from benchmarks.installation import Cost, Installation
from benchmarks.tablet import MANAGER, PIT_BOSS, Tablet

TABLES, DAYS, ROUNDS = 20, (10, 100), 40


def jobs(port: int) -> dict[str, Callable[[], object]]:
    boss, manager = Tablet(port, PIT_BOSS), Tablet(port, MANAGER)
    manager.open("/api/v1/days/?signed_off=true")
    day, tables = json.loads(manager.page)["results"][0]["date"], cycle(boss.open_tables())

    def fill() -> None:
        for _, step in boss.fill(next(tables)):
            step()

    return {
        # A fill comes before each board, so that it has something new to show.
        "a fill and its four signatures": fill,
        "the board": partial(boss.open, "/board/", shows='<li class="tile'),
        "a register": partial(manager.open, "/registers/?register=Fills+and+credits", shows="Fill "),
        # Ten days hold less than a page of one table's fills, so this takes all its forms.
        "the registers for one table": partial(manager.open, "/registers/?table=AR1", shows="Older"),
        "a day's report, as a page": partial(manager.open, f"/days/{day}/", shows="AR1"),
        "a day's report, as a workbook": partial(manager.open, f"/days/{day}/report.xlsx", shows="PK"),
    }


def pages(casinos: list[Installation]) -> None:
    with ExitStack() as stack:
        servers = [casino.gunicorn(PITBOOK_WORKERS="1", PITBOOK_REQUESTS_A_MINUTE="0") for casino in casinos]
        few, many = (jobs(stack.enter_context(server)) for server in servers)
        both = {f"{side} {name}": each[name] for name in few for side, each in enumerate([few, many])}
        seconds = medians(both, rounds=ROUNDS)
    for name in few:
        show(name, seconds[f"0 {name}"] * 1000, seconds[f"1 {name}"] * 1000, "ms")


def upkeep(casino: Installation, server: str) -> dict[str, Cost]:
    backup, empty = casino.home / "backup", casino.empty(f"{casino.home.name}-restored", server)
    return {
        "verify": casino.run("verify"),
        "backup": casino.run("backup", str(backup)),
        "restore": empty.run("restore", str(backup)),
    }


def show(name: str, few: float, many: float, unit: str) -> None:
    print(f"{name:<32}{few:8.1f} {unit:<2}{many:8.1f} {unit:<2}{many / few:7.2f}×")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--keep", type=Path, help="A folder that keeps the played casinos for the next run.")
    keep, server = parser.parse_args().keep, os.environ.get("DATABASE_URL", "")
    with tempfile.TemporaryDirectory() as scratch:
        casinos = []
        for days in DAYS:
            played = (keep or Path(scratch)) / f"{days}-days"
            casino = Installation.played(played, days=days, tables=TABLES, copy_to=Path(scratch, str(days)))
            casinos.append(casino.moved(f"moved-{days}", server) if server else casino)
        few, many = (upkeep(casino, server) for casino in casinos)
        print(f"{'':<32}{DAYS[0]:6} days{DAYS[1]:6} days")
        for name in few:
            show(name, few[name].seconds, many[name].seconds, "s")
            show("  its peak memory", few[name].peak_mb, many[name].peak_mb, "MB")
        pages(casinos)


if __name__ == "__main__":
    main()
