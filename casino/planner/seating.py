"""Deciding who goes where, once it is known who works when."""

from collections.abc import Sequence

import numpy as np

from casino.planner.board import NOBODY, REST, Board
from casino.planner.fitness import Costs, members
from casino.planner.pit import Job

# When somebody must go without, a table loses its chipper first and its dealer last.
_NEED = {Job.CHIPPER: 0, Job.INSPECTOR: 1, Job.DEALER: 2}


def seat(board: Board, *, like: Sequence[Sequence[int]] | None = None) -> None:
    """One assignment problem a slot. `like` gives cells that should stay as they were if they can."""
    # Imported here because it takes about a second, which every command would otherwise pay at start-up.
    from scipy.optimize import linear_sum_assignment

    pit, fitness = board.pit, board.fitness
    again = pit.slots + 1
    # Each wish outweighs all that the next could gain or lose in an exchange between two people.
    weakness = fitness.weakness * 4 * again
    staying = -again
    if pit.stay_put:
        staying = 2 * (weakness.max(initial=0) + again)
        weakness = weakness + 3 * staying * fitness.avoided
    moving = 2 * (weakness.max(initial=0) + 2 * abs(staying))
    top = max(fitness.stakes, default=0) + 1
    need = np.array([_NEED[p.job] * top + s for p, s in zip(pit.posts, fitness.stakes, strict=True)])
    history = np.zeros_like(weakness)
    for slot in range(pit.slots):
        people = [p for p in members(board.loose[slot]) if board.cells[p][slot] != REST]
        if people:
            costs = weakness + history
            if slot:
                _add(costs, [row[slot - 1] for row in board.cells], -staying)
            if like is not None:
                _add(costs, [row[slot] for row in like], -moving)
            empty = [post for post in board.holes(slot) if post not in board.tied[slot]]
            posts = sorted([*(board.cells[person][slot] for person in people), *empty])
            costs = costs[posts][:, people]
            if empty:
                costs -= need[posts, None] * (np.ptp(costs) + 1) * len(people)
            costs[~fitness.at[slot].matrix[posts][:, people]] = np.inf
            for post in posts:
                board.holders[slot][post] = NOBODY
            for person, post in zip(*linear_sum_assignment(costs.T), strict=True):
                board.put(people[person], slot, posts[post])
        _add(history, [row[slot] for row in board.cells], 1)


def _add(costs: Costs, posts: list[int], amount: float) -> None:
    """To each person's cost at the post given for them."""
    at = np.array(posts, dtype=int)
    (people,) = np.nonzero(at >= 0)
    costs[at[people], people] += amount
