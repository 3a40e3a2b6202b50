"""A fair finishing order: first in, first out, and then whoever is owed an early finish."""

from collections import defaultdict
from itertools import pairwise

from casino.planner.board import REST, Board
from casino.planner.pit import Person

# How many of those who finish sooner each person is tried against.
_RIVALS = 6


def claim(person: Person) -> tuple[int, int]:
    """The lower goes home first."""
    return min(person.on, default=0), -person.owed


def finish_fairly(board: Board) -> None:
    """Two people whose hours end together exchange the ends of their rows, if no earlier wish suffers."""
    staff, work = board.pit.staff, board.work
    claims = [claim(person) for person in staff]
    together: dict[int, list[int]] = defaultdict(list)
    for index, person in enumerate(staff):
        together[max(person.on, default=0)].append(index)
    for people in together.values():
        people.sort(key=claims.__getitem__)
        for first in people:
            end = work[first].bit_length()
            rivals = [p for p in reversed(people) if claims[p] > claims[first] and work[p].bit_length() < end]
            for rival in sorted(rivals, key=lambda p: work[p].bit_length())[:_RIVALS]:
                if _exchange(board, first, rival):
                    break


def _exchange(board: Board, one: int, other: int) -> bool:
    ours, theirs, weakness = board.cells[one], board.cells[other], board.fitness.weakness
    weaker = 0.0
    for cut in reversed(range(board.pit.now, board.work[one].bit_length())):
        if not (board.loose[cut] >> one & board.loose[cut] >> other & 1):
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
    return _sameness(board, rows) <= _sameness(board, old)


def _sameness(board: Board, rows: dict[int, list[int]]) -> tuple[int, int]:
    pairs = [(a, b) for row in rows.values() for a, b in pairwise(row) if REST not in (a, b)]
    against_the_house = sum((a == b) != board.pit.stay_put for a, b in pairs)
    return against_the_house, -sum(len(set(row)) for row in rows.values())
