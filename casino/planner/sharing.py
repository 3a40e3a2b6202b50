"""Sharing the breaks evenly, in proportion to each person's hours."""

from casino.planner.board import Board
from casino.planner.chains import EVERYONE, Link, Search

_ROUNDS = 4
_ROUNDING = 1e-9


def share_breaks(board: Board, *, among: int = EVERYONE) -> None:
    """Pass slots from the busiest to the idlest while that lowers the sum of worked² ÷ hours.

    Only those `among` take on work.
    """
    people = [person for person, hours in enumerate(board.hours) if hours]

    def load(person: int, step: int) -> float:
        return (2 * board.work[person].bit_count() + step) / board.hours[person]

    for _ in range(_ROUNDS):
        search, passed = Search(board, among=among), False
        giving, taking = {p: load(p, -1) for p in people}, {p: load(p, 1) for p in people if among >> p & 1}
        while giving and taking:
            giver = max(giving, key=giving.__getitem__)
            level = giving.pop(giver) - _ROUNDING
            if min(taking.values()) >= level:
                break
            cells = board.cells[giver]
            starts = [
                Link(s, cells[s], giver) for s in board.future if cells[s] >= 0 and _loose(board, giver, s)
            ]
            if among == EVERYONE:
                starts = [link for link in starts if search.untried[link.slot] >> giver & 1]
            # The break does most good in the middle of the longest run.
            starts.sort(key=lambda link: _strain(board, giver, link.slot), reverse=True)
            if starts and (
                last := search.fill(starts, enders=sum(1 << p for p in taking if taking[p] < level))
            ):
                passed = True
                for person in (giver, last.person):
                    giving[person] = load(person, -1)
                    if person in taking:
                        taking[person] = load(person, 1)
        if not passed:
            return


def _loose(board: Board, person: int, slot: int) -> bool:
    return bool(board.loose[slot] >> person & 1)


def _strain(board: Board, person: int, slot: int) -> tuple[int, int]:
    before, after = board.beside(person, slot, board.work[person])
    return before + after, min(before, after)
