"""Planning a pit, afresh or against the plan that it had."""

from dataclasses import dataclass
from random import Random

from casino.planner.assignment import finish_fairly, finish_rank, seat, sweep
from casino.planner.board import NOBODY, REST, Board, members
from casino.planner.chains import Link, Search, gaps, share_breaks
from casino.planner.moves import TableMove, keep_in_place, table_moves
from casino.planner.pit import OFF, RESTING, Pit, Rows
from casino.planner.rules import Breach, breaches, padded_rows
from casino.planner.shortfalls import Shortfall, explain

# Retries are limited by cells and never by time, so that every machine gives the same plan.
_RETRY_CELLS = 8_000
_MOST_RETRIES = 40
# Disturbing one more person costs more than any number of cells of those who are moved anyway.
_PERSON_COST = 100_000


@dataclass(frozen=True)
class Change:
    person: str
    slot: int
    was: str
    to: str


@dataclass(frozen=True)
class Plan:
    rows: dict[str, tuple[str, ...]]
    uncovered: tuple[Shortfall, ...]
    # Rules that a locked cell or the past forces it to break, and cautions.
    breaches: tuple[Breach, ...]
    # Against the previous plan.
    changes: tuple[Change, ...]
    # Each person with the slot from which they have no more work, first to go home first.
    finishing: tuple[tuple[str, int], ...]
    # With `stay_put`, the changes of post between breaks that remain.
    moves: tuple[TableMove, ...] = ()


def plan(pit: Pit, previous: Rows | None = None, *, afresh: bool = False) -> Plan:
    """`previous` gives the past, before `pit.now`. Its future is kept where possible, unless `afresh`."""
    old = padded_rows(pit, previous or {})
    blank = Board(pit, old)
    if afresh or all(cell in RESTING for row in old.values() for cell in row[pit.now :]):
        board = _best_cover(blank)
        share_breaks(board)
        seat(board)
        finish_fairly(board)
        keep_in_place(board)
    else:
        board = _replan(blank)
    rows = board.rows()
    changes = (
        Change(name, slot, old[name][slot], row[slot])
        for name, row in (rows.items() if previous else ())
        for slot in board.future
        if old[name][slot] != row[slot]
    )
    ends = [
        (work.bit_length(), finish_rank(p), p.name)
        for p, work in zip(pit.staff, board.work, strict=True)
        if p.on
    ]
    finishing = tuple((name, end) for end, _, name in sorted(ends, key=lambda each: each[:2]))
    moves = tuple(table_moves(pit, rows))
    return Plan(rows, tuple(explain(board)), tuple(breaches(pit, rows)), tuple(changes), finishing, moves)


def _retries(pit: Pit) -> list[Random]:
    cells = len(pit.staff) * (pit.slots - pit.now)
    return [Random(seed) for seed in range(min(_MOST_RETRIES, _RETRY_CELLS // max(cells, 1)))]


def _best_cover(blank: Board) -> Board:
    best = sweep(blank)
    for rng in _retries(blank.pit):
        if not best.uncovered():
            break
        best = min(best, sweep(blank, rng=rng), key=Board.uncovered)
    return best


def _replan(blank: Board) -> Board:
    replanner = _Replanner(blank)
    rngs = _retries(blank.pit) if replanner.kept.uncovered() else []
    best = min(map(replanner.fill_gaps, [None, *rngs]), key=replanner.disruption)
    if best.uncovered():
        # Cover comes before keeping people where they were, so a wider change is tried as well.
        worked = [sum((cell != REST) << slot for slot, cell in enumerate(row)) for row in replanner.old]
        for board in (sweep(blank, like=worked), _best_cover(blank)):
            if board.uncovered() < best.uncovered():
                seat(board, like=replanner.old)
                best = board
    replanner.use_newcomers(best)
    replanner.undo_moves(best)
    return best


class _Replanner:
    """Keeps every cell that still holds, and fills the rest by moving as few people as possible."""

    def __init__(self, blank: Board) -> None:
        staff, previous = blank.pit.staff, blank.previous
        self.old = [[blank.number(cell) for cell in previous[person.name]] for person in staff]
        self.newcomers = sum(
            any(previous[person.name][s] == OFF and blank.unpinned[s] >> index & 1 for s in blank.future)
            << index
            for index, person in enumerate(staff)
        )
        self.kept = self._keep(blank.copy())

    def _keep(self, board: Board) -> Board:
        for slot in board.future:
            for post in board.empty_posts(slot):
                if post in board.tied[slot]:
                    self._hold_steady(board, slot, post)
        for slot in board.future:
            wanted = set(board.empty_posts(slot)) - board.tied[slot]
            for person in members(board.unpinned[slot]):
                post = self.old[person][slot]
                if post in wanted and board.may_take(person, slot, post):
                    board.put(person, slot, post)
        return board

    def _hold_steady(self, board: Board, slot: int, post: int) -> None:
        stint = board.stint(slot, post)

        def cost(person: int) -> tuple[int, int, bool]:
            row = self.old[person]
            work = sum(1 << s for s, cell in enumerate(row) if cell != REST or s in stint)
            taken_from = sum(row[s] not in (REST, post) for s in stint)
            return -sum(row[s] == post for s in stint), taken_from, not board.may_work(person, slot, work)

        able = [person for person in members(board.able(slot, post)) if board.may_stay(person, slot, post)]
        if able:
            board.pin_stint(min(able, key=cost), slot, post)

    def changed(self, board: Board) -> list[int]:
        """How many of each person's cells differ."""
        now = board.pit.now
        return [
            sum(a != b for a, b in zip(new[now:], old[now:], strict=True))
            for new, old in zip(board.cells, self.old, strict=True)
        ]

    def disruption(self, board: Board) -> tuple[int, int, int]:
        changed = self.changed(board)
        return board.uncovered(), sum(map(bool, changed)), sum(changed)

    def fill_gaps(self, rng: Random | None = None) -> Board:
        board = self.kept.copy()
        unfilled = gaps(board, board.future)
        prices = self._prices(board, unfilled, rng)
        if rng:
            rng.shuffle(unfilled)
        while unfilled:
            search, left = Search(board, prices=prices), []
            for gap in unfilled:
                link = search.fill([gap])
                if link is None:
                    left.append(gap)
                while link and link.person != NOBODY:
                    prices[link.person], link = 1, link.earlier
            unfilled = left if len(left) < len(unfilled) else []
        return board

    def _prices(self, board: Board, unfilled: list[Link], rng: Random | None) -> list[int]:
        """Of those not yet moved, the cheapest is whoever could fill most of the gaps alone."""
        useful = [0] * len(board.cells)
        for slot in {gap.slot for gap in unfilled}:
            able = 0
            for post in board.empty_posts(slot):
                able |= board.able(slot, post)
            for person in board.resting(slot):
                useful[person] += able >> person & 1 and board.may_work(person, slot)
        return [
            1 if cells or self.newcomers >> person & 1 else _PERSON_COST - 100 * useful[person] - _noise(rng)
            for person, cells in enumerate(self.changed(board))
        ]

    def use_newcomers(self, board: Board) -> None:
        """Someone who was not in the plan relieves the busiest, in place of sitting out the shift."""
        if self.newcomers:
            share_breaks(board, among=self.newcomers)

    def undo_moves(self, board: Board) -> None:
        """Undo moves between posts, but take nobody from where they are now to save a later move."""
        now = board.pit.now
        if now < board.pit.slots:
            for person, row in enumerate(self.old):
                if board.cells[person][now] == row[now]:
                    board.pin(person, now, row[now])
        keep_in_place(board, like=self.old)


def _noise(rng: Random | None) -> int:
    return rng.randrange(400) if rng else 0
