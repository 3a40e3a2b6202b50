"""What background work costs while nothing happens: python -m benchmarks.idle

It reads /proc, so it needs Linux. Both ways of running are watched over the same minutes.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from benchmarks.installation import Installation

TARGET = 0.5
# It has caught up once it uses less than this share of a core for a few seconds.
SETTLED = 0.03


def processes(casino: Installation) -> Iterator[tuple[str, float]]:
    """Each one's command, and the seconds of processor that its threads have used."""
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (
                _is_ours(folder)
                and f"PITBOOK_HOME={casino.home}\0".encode() in (folder / "environ").read_bytes()
            ):
                used = sum(int(each.read_text().split()[0]) for each in folder.glob("task/*/schedstat"))
                yield (folder / "cmdline").read_text(), used / 1e9


def _is_ours(folder: Path) -> bool:
    parent = int((folder / "stat").read_text().rpartition(")")[2].split()[1])
    return parent == os.getpid() or (parent > 1 and _is_ours(folder.with_name(str(parent))))


def background_seconds(casino: Installation) -> float:
    """Of the worker, its beat and the processes that draw its PDFs."""
    names = ("casino.background", "casino.celery", "pdf_workers")
    return sum(used for command, used in processes(casino) if any(name in command for name in names))


def shares(casinos: dict[str, Installation], seconds: float) -> dict[str, float]:
    before = {name: background_seconds(casino) for name, casino in casinos.items()}
    assert all(before.values()), "A worker is not running."
    time.sleep(seconds)
    return {name: (background_seconds(casino) - before[name]) / seconds for name, casino in casinos.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=2)
    parser.add_argument("--keep", type=Path, help="A practice casino to copy, which is played if need be.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as servers:
        home = given.keep or Path(folder, "played")
        alone = Installation.played(home, days=1, tables=20, copy_to=Path(folder, "alone"))
        with servers:
            servers.enter_context(alone.serve())
            while max(shares({"": alone}, 10).values()) > SETTLED:
                print("Archiving the practice casino's reports.")
        # A copy of one that has caught up.
        other = Installation.played(alone.home, days=1, tables=20, copy_to=Path(folder, "redis"))
        if server := os.environ.get("DATABASE_URL"):
            other = other.moved("idle", server)
        servers.enter_context(alone.serve())
        servers.enter_context(other.production())
        casinos = {
            "pitbook serve": alone,
            f"Celery and Redis, on {'PostgreSQL' if server else 'SQLite'}": other,
        }
        while max(shares(casinos, 10).values()) > SETTLED:
            pass
        for name, share in shares(casinos, given.minutes * 60).items():
            print(f"{name:<40}{share:8.2%} of a core, against {TARGET}%")


if __name__ == "__main__":
    main()
