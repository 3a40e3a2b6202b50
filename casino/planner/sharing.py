"""Sharing the breaks evenly, in proportion to each person's hours."""

from functools import cache, reduce
from operator import or_

from casino.planner.board import Board
from casino.planner.chains import EVERYONE, Link, Search
from casino.planner.fitness import members

_ROUNDING = 1e-9


def share_breaks(board: Board, *, among: int = EVERYONE) -> None:
    """Pass slots from the busiest to the idlest while that lowers the sum of worked² ÷ hours.

    Only those `among` take on work.
    """
    sharing = _Sharing(board, among)
    while sharing.pass_round():
        pass


class _Sharing:
    def __init__(self, board: Board, among: int) -> None:
        self.board, self.among = board, among
        self.people = [person for person, hours in enumerate(board.hours) if hours]
        self.spare = cache(self._spare)

    def pass_round(self) -> bool:
        board, passed = self.board, False
        search = Search(board, among=self.among)
        giving = {person: self._load(person, -1) for person in self.people}
        taking = {person: self._load(person, 1) for person in self.people if self.among >> person & 1}
        while giving:
            giver = max(giving, key=giving.__getitem__)
            level = giving.pop(giver) - _ROUNDING
            spare = {p: self.spare(p, board.work[p]) for p, load in taking.items() if load < level}
            ends = list(members(reduce(or_, spare.values(), 0)))
            if not ends:
                break
            last = search.fill(
                self._starts(giver, search),
                enders=sum(1 << person for person in spare),
                distances=[min(abs(slot - end) for end in ends) for slot in range(board.pit.slots)],
            )
            passed |= last is not None
            for person in (giver, last.person) if last else ():
                giving[person] = self._load(person, -1)
                if person in taking:
                    taking[person] = self._load(person, 1)
        return passed

    def _load(self, person: int, step: int) -> float:
        """What one slot more, or one fewer, does to the sum."""
        return (2 * self.board.work[person].bit_count() + step) / self.board.hours[person]

    def _spare(self, person: int, work: int) -> int:
        """The breaks that they could do without."""
        board = self.board
        return sum(
            1 << slot
            for slot in board.future
            if not work >> slot & 1 and board.loose[slot] >> person & 1 and board.may_work(person, slot, work)
        )

    def _starts(self, giver: int, search: Search) -> list[Link]:
        board, cells = self.board, self.board.cells[giver]
        hopeful = search.untried if self.among >> giver & 1 else board.loose

        def strain(slot: int) -> tuple[int, int]:
            before, after = board.beside(giver, slot, board.work[giver])
            return before + after, min(before, after)

        # A break does most good in the middle of the longest run.
        slots = [slot for slot in board.future if cells[slot] >= 0 and hopeful[slot] >> giver & 1]
        return [Link(slot, cells[slot], giver) for slot in sorted(slots, key=strain, reverse=True)]
