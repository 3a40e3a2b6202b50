"""Planning afresh: who works in each slot, who goes to which post, and who finishes first."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from random import Random

import numpy as np

from casino.planner.board import NOBODY, REST, Board, Costs, members
from casino.planner.chains import cover
from casino.planner.pit import Job, Person

_GOLDEN = 0.6180339887
# When somebody must go without, a table loses its chipper first and its dealer last.
_NEED = {Job.CHIPPER: 0, Job.INSPECTOR: 1, Job.DEALER: 2}
# How many of those who finish sooner each person is tried against.
_RIVALS = 6


def sweep(board: Board, *, rng: Random | None = None, like: Sequence[int] | None = None) -> Board:
    """Decide who works in each slot, the most rested first. `rng` varies that order.

    `like` gives the slots that each person should work if they can.
    """
    board = board.copy()
    tie_breaks, on = _tie_breaks(board), board.eligibility.on
    served = [hours - sum(on[slot] >> i & 1 for slot in board.future) for i, hours in enumerate(board.hours)]
    if rng:
        rng.shuffle(tie_breaks)
    for slot in board.future:
        keys = {}
        for person in members(on[slot]):
            served[person] += 1
            work, most = board.work[person], board.most[person]
            before, after = board.run_around(person, slot, work)
            if before + after < most and board.unpinned[slot] >> person & 1:
                tired = (before + after) / most + (rng.random() ** 3 if rng else 0)
                unlike = like is not None and not like[person] >> slot & 1
                keys[person] = (unlike, tired, work.bit_count() / served[person], tie_breaks[person])
        _match(board, slot, sorted(keys, key=keys.__getitem__))
        cover(board, [slot], until=slot + 1)
    cover(board, board.future, until=board.pit.slots)
    return board


def _tie_breaks(board: Board) -> list[float]:
    """An order in which any few neighbours are of mixed strength, so the best do not all rest together."""
    staff = board.pit.staff
    tie_breaks = [0.0] * len(staff)
    for rank, person in enumerate(sorted(range(len(staff)), key=lambda i: -sum(staff[i].skills.values()))):
        tie_breaks[person] = rank * _GOLDEN % 1
    return tie_breaks


def _match(board: Board, slot: int, order: list[int]) -> None:
    """Cover as many posts as can be covered, with those who come first in the order."""
    empty_posts, holders = board.empty_posts(slot), board.holders[slot]
    tied = [post for post in empty_posts if post in board.tied[slot]]
    empty = untried = sum(1 << post for post in empty_posts)
    first = sum(1 << post for post in tied)
    cannot_stay = {
        p: sum(1 << post for post in tied if not board.may_stay(p, slot, post)) for p in order if tied
    }
    posts_of: dict[int, int] = {}
    for person in order:
        if not empty:
            break
        posts_of[person] = board.eligibility.at[slot].posts[person] & ~cannot_stay.get(person, 0)
        # A search for an empty post, through those who would have to move over.
        queue, left = [person], untried
        wanted_by: dict[int, int] = {}
        for mover in queue:
            if reached := posts_of[mover] & empty:
                post = next(members(reached & first or reached))
                empty &= ~(1 << post)
                while (vacated := board.cells[mover][slot]) != REST:
                    board.put(mover, slot, post)
                    mover, post = wanted_by[vacated], vacated
                board.put(mover, slot, post)
                break
            for post in members(posts_of[mover] & left):
                wanted_by[post] = mover
                queue.append(holders[post])
            left &= ~posts_of[mover]
        else:
            untried = left
    for post in tied:
        if holders[post] != NOBODY:
            board.pin_stint(holders[post], slot, post)


def seat(board: Board, *, like: Sequence[Sequence[int]] | None = None) -> None:
    """Give those who work their posts, as one assignment problem a slot. It prefers the cells of `like`."""
    # Imported here because it takes about a second, which every command would otherwise pay at start-up.
    from scipy.optimize import linear_sum_assignment

    pit, eligibility = board.pit, board.eligibility
    again = pit.slots + 1
    # Each preference outweighs all that the next could gain or lose in an exchange between two people.
    weakness = eligibility.weakness * 4 * again
    staying = -again
    if pit.stay_put:
        staying = 2 * (weakness.max(initial=0) + again)
        weakness = weakness + 3 * staying * eligibility.avoided
    moving = 2 * (weakness.max(initial=0) + 2 * abs(staying))
    top = max(eligibility.action_ranks, default=0) + 1
    need = np.array(
        [_NEED[p.job] * top + s for p, s in zip(pit.posts, eligibility.action_ranks, strict=True)]
    )
    history = np.zeros_like(weakness)
    for slot in range(pit.slots):
        people = [p for p in members(board.unpinned[slot]) if board.cells[p][slot] != REST]
        if people:
            costs = weakness + history
            if slot:
                _add(costs, [row[slot - 1] for row in board.cells], -staying)
            if like is not None:
                _add(costs, [row[slot] for row in like], -moving)
            empty = [post for post in board.empty_posts(slot) if post not in board.tied[slot]]
            posts = sorted([*(board.cells[person][slot] for person in people), *empty])
            costs = costs[posts][:, people]
            if empty:
                costs -= need[posts, None] * (np.ptp(costs) + 1) * len(people)
            costs[~eligibility.at[slot].matrix[posts][:, people]] = np.inf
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


def finish_rank(person: Person) -> tuple[int, int]:
    """The lowest goes home first: first in, first out, and then whoever is owed an early finish."""
    return min(person.on, default=0), -person.owed


def finish_fairly(board: Board) -> None:
    """Two people whose hours end together exchange the ends of their rows, if that makes nothing worse."""
    staff, work = board.pit.staff, board.work
    ranks = [finish_rank(person) for person in staff]
    together: dict[int, list[int]] = defaultdict(list)
    for index, person in enumerate(staff):
        together[max(person.on, default=0)].append(index)
    for people in together.values():
        people.sort(key=ranks.__getitem__)
        for first in people:
            end = work[first].bit_length()
            rivals = [p for p in reversed(people) if ranks[p] > ranks[first] and work[p].bit_length() < end]
            for rival in sorted(rivals, key=lambda p: work[p].bit_length())[:_RIVALS]:
                if _exchange_endings(board, first, rival):
                    break


def _exchange_endings(board: Board, one: int, other: int) -> bool:
    ours, theirs, weakness = board.cells[one], board.cells[other], board.eligibility.weakness
    weaker = 0.0
    for cut in reversed(range(board.pit.now, board.work[one].bit_length())):
        if not (board.unpinned[cut] >> one & board.unpinned[cut] >> other & 1):
            return False
        for post, giver, taker in ((ours[cut], one, other), (theirs[cut], other, one)):
            if post != REST:
                if not board.able(cut, post) >> taker & 1:
                    return False
                weaker += weakness[post, taker] - weakness[post, giver]
        rows = {one: ours[:cut] + theirs[cut:], other: theirs[:cut] + ours[cut:]}
        if weaker <= 0 and _no_worse(board, rows, cut):
            for slot in range(cut, board.pit.slots):
                for person, row in rows.items():
                    board.put(person, slot, row[slot])
            return True
    return False


def _no_worse(board: Board, rows: dict[int, list[int]], cut: int) -> bool:
    old = {person: board.cells[person] for person in rows}
    work = {p: sum(1 << slot for slot, cell in enumerate(row) if cell != REST) for p, row in rows.items()}
    if board.unevenness(work) > board.unevenness({person: board.work[person] for person in rows}):
        return False
    for person, row in rows.items():
        if not all(board.may_work(person, s, work[person]) for s in range(cut, len(row)) if row[s] != REST):
            return False
    return _pattern_cost(board, rows) <= _pattern_cost(board, old)


def _pattern_cost(board: Board, rows: dict[int, list[int]]) -> tuple[int, int]:
    """How often the rows go against `stay_put`, and then how few different posts they have."""
    pairs = [(a, b) for row in rows.values() for a, b in pairwise(row) if REST not in (a, b)]
    against_the_rule = sum((a == b) != board.pit.stay_put for a, b in pairs)
    return against_the_rule, -sum(len(set(row)) for row in rows.values())
