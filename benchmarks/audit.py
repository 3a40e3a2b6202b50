"""The audit of a million rows, and plain bets beside penny-ante: python -m benchmarks.audit

It needs the `bench` extra. Times are processor time, the least of several turns. The audit is the whole
command in a process of its own, start-up included.
"""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from benchmarks import roulette_log
from benchmarks.roulette_log import GAME, LIMITS
from casino.rules import roulette
from casino.rules.settlement import Wager

ROWS = 1_000_000
PLAIN_BETS = 200_000
TURNS = 3
_THEIR_NAMES = {
    "straight": "STRAIGHT_UP", "six line": "SIX_LINE", "1-18": "LOW", "19-36": "HIGH",
    **{f"{kind} {n}": f"{nth}_{kind}" for kind in ("dozen", "column")
       for n, nth in enumerate(("first", "second", "third"), 1)},
}  # fmt: skip


def timed(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def bare_pass(path: Path) -> None:
    with path.open(newline="") as file:
        for _ in csv.reader(file):
            pass


def audited(path: Path, *options: str) -> tuple[float, float, dict[str, int]]:
    """Processor seconds, peak megabytes and the summary."""
    command = [
        sys.executable,
        "-m",
        "office.cli",
        "audit",
        str(path),
        "--game=roulette",
        "--summary",
        "--json",
    ]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        printed = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return usage.ru_utime + usage.ru_stime, megabytes, json.loads(printed)["summary"]


def report(name: str, figure: float, base: float, unit: str, most: float | None = None) -> bool:
    met = most is None or figure <= most * base
    target = "" if most is None else f"  target {most:g}×: {'met' if met else 'MISSED'}"
    print(f"{name:<58}{figure:8.2f} {unit:<3}{figure / base:6.2f}×{target}")
    return met


def logs(folder: Path) -> list[bool]:
    long, short = folder / "long.csv", folder / "short.csv"
    print(f"Writing {ROWS:,} rows.", file=sys.stderr)
    wrong = roulette_log.write(long, ROWS)
    roulette_log.write(short, ROWS // 10)
    bare, free, limited = [], [], []
    for _ in range(TURNS):
        bare.append(timed(lambda: bare_pass(long)))
        free.append(audited(long)[0])
        seconds, peak, summary = audited(long, "--limits", LIMITS)
        limited.append(seconds)
        if (summary["correct"], summary["overpaid"] + summary["underpaid"]) != (ROWS - wrong, wrong):
            raise SystemExit(f"{wrong:,} payouts were made wrong, but the audit says {summary}.")
    short_peak = audited(short, "--limits", LIMITS)[1]
    return [
        report(f"a bare csv.reader pass over {ROWS:,} rows", min(bare), min(bare), "s"),
        report("audited, summary only", min(free), min(bare), "s", 4.5),
        report(
            f"audited with limits {LIMITS}, finding all {wrong:,} errors", min(limited), min(bare), "s", 10
        ),
        report(f"peak memory for {ROWS // 10:,} rows", short_peak, short_peak, "MB"),
        report(f"peak memory for {ROWS:,} rows", peak, short_peak, "MB", 1.5),
    ]


def plain_bets() -> list[bool]:
    from penny_ante import Bet, BetType, Wheel

    chance, pockets = random.Random(1), {space.value: space for space in Wheel("EUROPEAN").spaces}
    positions = [bet.placings[0][0] for bet in roulette.every_bet(GAME) if not bet.announced]
    drawn = [
        (p, chance.randint(1, 500), chance.choice(list(pockets)))
        for p in chance.choices(positions, k=PLAIN_BETS)
    ]
    ours = [(position.text, stake, result) for position, stake, result in drawn]
    theirs = [
        (
            BetType[_THEIR_NAMES.get(name := p.kind if p.inside else p.text, name).upper()],
            list(p.numbers),
            stake,
            pockets[result],
        )
        for p, stake, result in drawn
    ]
    jobs = {
        "penny-ante builds and settles a plain bet": lambda: sum(
            Bet(kind, numbers, stake).calculate_payout(pocket) for kind, numbers, stake, pocket in theirs
        ),
        "plain_rate settles it from its text": lambda: sum(
            stake * (1 + roulette.plain_rate(GAME, bet, result).odds) for bet, stake, result in ours
        ),
        "settle also explains it, part by part": lambda: sum(
            roulette.settle(GAME, Wager(bet=bet, stake=stake, result=result)).returned
            for bet, stake, result in ours
        ),
    }
    if len({job() for job in jobs.values()}) > 1:
        raise SystemExit("The two libraries disagree on what these bets return.")
    turns = [[timed(job) for job in jobs.values()] for _ in range(TURNS)]
    each = [min(times) / PLAIN_BETS * 1e6 for times in zip(*turns, strict=True)]
    return [
        report(*line, each[0], "µs", most) for *line, most in zip(jobs, each, (None, 1, None), strict=True)
    ]


def main() -> int:
    if find_spec("penny_ante") is None:
        raise SystemExit('This needs penny-ante. Install it with: pip install -e ".[bench]"')
    with tempfile.TemporaryDirectory() as folder:
        return 0 if all([*logs(Path(folder)), *plain_bets()]) else 1


if __name__ == "__main__":
    sys.exit(main())
