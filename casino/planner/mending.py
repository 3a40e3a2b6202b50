"""Re-planning: keep every cell that still holds, and fill the rest by moving as few people as possible."""

from random import Random

from casino.planner.board import NOBODY, REST, Board
from casino.planner.chains import Link, Search, gaps
from casino.planner.fitness import members
from casino.planner.pit import OFF
from casino.planner.sharing import share_breaks
from casino.planner.staying import keep_in_place

# Disturbing one more person costs more than any number of cells of those who are moved anyway.
_PERSON = 100_000


class Mender:
    def __init__(self, blank: Board) -> None:
        staff, previous = blank.pit.staff, blank.previous
        self.old = [[blank.number(cell) for cell in previous[person.name]] for person in staff]
        self.newcomers = sum(
            any(previous[person.name][s] == OFF and blank.loose[s] >> index & 1 for s in blank.future)
            << index
            for index, person in enumerate(staff)
        )
        self.kept = self._keep(blank.copy())

    def _keep(self, board: Board) -> Board:
        for slot in board.future:
            for post in board.holes(slot):
                if post in board.tied[slot]:
                    self._hold_steady(board, slot, post)
        for slot in board.future:
            wanted = set(board.holes(slot)) - board.tied[slot]
            for person in members(board.loose[slot]):
                post = self.old[person][slot]
                if post in wanted and board.may_take(person, slot, post):
                    board.put(person, slot, post)
        return board

    def _hold_steady(self, board: Board, slot: int, post: int) -> None:
        stint = board.stint(slot, post)

        def upset(person: int) -> tuple[int, int, bool]:
            row = self.old[person]
            work = sum(1 << s for s, cell in enumerate(row) if cell != REST or s in stint)
            taken_from = sum(row[s] not in (REST, post) for s in stint)
            return -sum(row[s] == post for s in stint), taken_from, not board.may_work(person, slot, work)

        able = [person for person in members(board.able(slot, post)) if board.may_stay(person, slot, post)]
        if able:
            board.pin_stint(min(able, key=upset), slot, post)

    def changed(self, board: Board) -> list[int]:
        """How many of each person's cells differ."""
        now = board.pit.now
        return [
            sum(a != b for a, b in zip(new[now:], old[now:], strict=True))
            for new, old in zip(board.cells, self.old, strict=True)
        ]

    def upheaval(self, board: Board) -> tuple[int, int, int]:
        changed = self.changed(board)
        return board.uncovered(), sum(map(bool, changed)), sum(changed)

    def mend(self, luck: Random | None = None) -> Board:
        board = self.kept.copy()
        wanting = gaps(board, board.future)
        tolls = self._tolls(board, wanting, luck)
        if luck:
            luck.shuffle(wanting)
        while wanting:
            search, left = Search(board, tolls=tolls), []
            for gap in wanting:
                link = search.fill([gap])
                if link is None:
                    left.append(gap)
                while link and link.person != NOBODY:
                    tolls[link.person], link = 1, link.earlier
            wanting = left if len(left) < len(wanting) else []
        return board

    def _tolls(self, board: Board, wanting: list[Link], luck: Random | None) -> list[int]:
        """Of those not yet moved, the cheapest is whoever could fill most of the gaps alone."""
        useful = [0] * len(board.cells)
        for slot in {gap.slot for gap in wanting}:
            able = 0
            for post in board.holes(slot):
                able |= board.able(slot, post)
            for person in board.resting(slot):
                useful[person] += able >> person & 1 and board.may_work(person, slot)
        return [
            1 if cells or self.newcomers >> person & 1 else _PERSON - 100 * useful[person] - _noise(luck)
            for person, cells in enumerate(self.changed(board))
        ]

    def welcome(self, board: Board) -> None:
        """Someone who was not in the plan relieves the busiest, in place of sitting out the shift."""
        if self.newcomers:
            share_breaks(board, among=self.newcomers)

    def settle(self, board: Board) -> None:
        """Undo moves between posts, but take nobody from where they are now to save a later one."""
        now = board.pit.now
        if now < board.pit.slots:
            for person, row in enumerate(self.old):
                if board.cells[person][now] == row[now]:
                    board.pin(person, now, row[now])
        keep_in_place(board, like=self.old)


def _noise(luck: Random | None) -> int:
    return luck.randrange(400) if luck else 0
