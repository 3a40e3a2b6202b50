"""The best that can be done with a pit of dealers, by integer programming."""

from collections import defaultdict

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import lil_array

from tests.planner.checker import within


def fewest_uncovered(pit):
    slots, most = pit["slots"], pit["max_run"]
    wanted = [
        (table, slot) for table in pit["tables"] for slot in range(slots) if within(table["open"], slot)
    ]
    choices = [
        (person["name"], table["name"], slot)
        for table, slot in wanted
        for person in pit["staff"]
        if within(person["on"], slot)
        and person["skills"].get(table["game"], 0) >= table["grade"]
        and table["name"] not in person.get("barred", [])
    ]
    if not choices:
        return len(wanted)
    sums = defaultdict(list)
    for column, (person, table, slot) in enumerate(choices):
        sums["table", table, slot].append(column)
        sums["person", person, slot].append(column)
        for start in range(slot - most, slot + 1):
            sums["run", person, start].append(column)
    matrix = lil_array((len(sums), len(choices)))
    for row, columns in enumerate(sums.values()):
        matrix[row, columns] = 1
    limits = [most if kind == "run" else 1 for kind, *_ in sums]
    ones = np.ones(len(choices))
    best = milp(-ones, constraints=LinearConstraint(matrix, ub=limits), integrality=ones, bounds=Bounds(0, 1))
    assert best.success
    return len(wanted) - round(-best.fun)
