"""The planner against one plain pass of assignments, and against an exact solver.

Run: python -m benchmarks.rota
"""

import resource
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.harness import show
from tests.planner import pits
from tests.planner.checker import faults
from tests.planner.exact import fewest_uncovered
from tests.planner.pits import planned

Document = dict[str, Any]
FORBIDDEN = 1e6
ROUNDS = 5


def plain_pass(pit: Document) -> int:
    """One assignment a slot: the freshest work, at tables they have seen least. Gives the uncovered slots."""
    staff, tables = pit["staff"], pit["tables"]
    fit = np.array(
        [
            [
                p["skills"].get(t["game"], 0) >= t["grade"] and t["name"] not in p.get("barred", ())
                for p in staff
            ]
            for t in tables
        ]
    )
    on, is_open = np.array([p["on"] for p in staff]), np.array([t["open"] for t in tables])
    run, visits, uncovered = np.zeros(len(staff)), np.zeros(fit.shape), 0
    for slot in range(pit["slots"]):
        free = (on[:, 0] <= slot) & (slot < on[:, 1]) & (run < pit["max_run"])
        (wanted,) = np.nonzero((is_open[:, 0] <= slot) & (slot < is_open[:, 1]))
        costs = np.where(fit & free, 100 * run + visits, FORBIDDEN)[wanted]
        rows, people = linear_sum_assignment(costs)
        kept = costs[rows, people] < FORBIDDEN
        visits[wanted[rows[kept]], people[kept]] += 1
        run = np.where(np.isin(np.arange(len(staff)), people[kept]), run + 1, 0)
        uncovered += len(wanted) - int(kept.sum())
    return uncovered


def cpu_seconds(jobs: dict[str, Callable[[], object]]) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            start = time.process_time()
            job()
            times[name].append(time.process_time() - start)
    return {name: statistics.median(taken) for name, taken in times.items()}


def speed(title: str, pit: Document) -> None:
    answer = planned(pit)
    assert not faults(pit, answer)
    print(f"\n{title}. Uncovered: {len(answer['uncovered'])}, and {plain_pass(pit)} by the plain pass.")
    jobs = {"Plain pass": lambda: plain_pass(pit), "Planner, JSON in to JSON out": lambda: planned(pit)}
    show(cpu_seconds(jobs), against="Plain pass")


def quality() -> None:
    broken = sum(bool(faults(pit, planned(pit))) for pit in map(pits.varied, range(1000)))
    print(f"\nPits with a broken rule, of 1,000: {broken}")
    small = [pits.scarce(seed) for seed in range(500)]
    best = [fewest_uncovered(pit) for pit in small]
    extra = [len(planned(pit)["uncovered"]) - fewest for pit, fewest in zip(small, best, strict=True)]
    plain = sum(plain_pass(pit) == fewest for pit, fewest in zip(small, best, strict=True))
    print(f"As few uncovered slots as milp: {extra.count(0)} of {len(small)}, at worst {max(extra)} more.")
    print(f"The plain pass: {plain}. Pits that milp cannot cover either: {sum(map(bool, best))}.")
    tight = [pits.strings(seed) for seed in range(200)]
    covered = sum(not planned(pit)["uncovered"] for pit in tight)
    plain = sum(not plain_pass(pit) for pit in tight)
    print(f"Tight strings fully covered: {covered} of {len(tight)}. The plain pass: {plain}.")


def main() -> None:
    speed("400 dealers who deal everything, 300 tables", pits.all_round(400, 300))
    speed("400 dealers and 300 tables in tight strings", pits.strings(1, count=100))
    scarce = pits.scarce(1, tables=300, dealers=400, slots=24) | {"max_run": 3}
    speed("400 dealers, scarce skills and staggered shifts, 300 tables", scarce)
    scarce = pits.scarce(2, tables=300, dealers=400, slots=24) | {"max_run": 2}
    speed("The same, short of staff", scarce)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"\nPeak memory of this process: {peak:.0f} MB")
    if "--speed" not in sys.argv:
        quality()


if __name__ == "__main__":
    main()
