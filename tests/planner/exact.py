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


def fewest_moved(pit):
    """How few must change when they work, to cover every table from `now`. All can deal everything."""
    slots, now, most = pit["slots"], pit["now"], pit["max_run"]
    names = [person["name"] for person in pit["staff"] if within(person["on"], now)]
    worked = np.array([[cell != "break" for cell in pit["previous"][name]] for name in names], dtype=float)
    works = np.arange(worked.size).reshape(worked.shape)
    moves = worked.size + np.arange(len(names))
    rules = [(dict.fromkeys(works[:, slot], 1), len(pit["tables"]), np.inf) for slot in range(now, slots)]
    for person, row in enumerate(worked):
        for slot, was in enumerate(row):
            rules.append((dict.fromkeys(works[person, slot : slot + most + 1], 1), 0, most))
            cell, move = works[person, slot], moves[person]
            if slot < now:
                rules.append(({cell: 1}, was, was))
            else:
                rules.append(({cell: 1, move: 1}, 1, 2) if was else ({cell: 1, move: -1}, -1, 0))
    matrix = lil_array((len(rules), worked.size + len(names)))
    for index, (terms, _, _) in enumerate(rules):
        matrix[index, list(terms)] = list(terms.values())
    cost = np.r_[np.zeros(worked.size), np.ones(len(names))]
    limits = LinearConstraint(matrix, [low for _, low, _ in rules], [high for *_, high in rules])
    return round(milp(cost, constraints=limits, integrality=np.ones(len(cost)), bounds=Bounds(0, 1)).fun)
