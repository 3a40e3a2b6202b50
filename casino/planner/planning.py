"""Planning a pit, afresh or against the plan that it had."""

from dataclasses import dataclass
from random import Random

from casino.planner.board import REST, Board
from casino.planner.finishing import claim, finish_fairly
from casino.planner.mending import Mender
from casino.planner.moves import TableMove, table_moves
from casino.planner.pit import RESTING, Pit, Rows
from casino.planner.rules import Breach, breaches, whole_rows
from casino.planner.seating import seat
from casino.planner.sharing import share_breaks
from casino.planner.shortfalls import Shortfall, explain
from casino.planner.staying import keep_in_place
from casino.planner.sweep import sweep

# Further tries are counted in cells and never timed, so that every machine gives the same plan.
_RETRY_CELLS = 8_000
_MOST_RETRIES = 40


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
    old = whole_rows(pit, previous or {})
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
        (work.bit_length(), claim(p), p.name) for p, work in zip(pit.staff, board.work, strict=True) if p.on
    ]
    finishing = tuple((name, end) for end, _, name in sorted(ends, key=lambda each: each[:2]))
    moves = tuple(table_moves(pit, rows))
    return Plan(rows, tuple(explain(board)), tuple(breaches(pit, rows)), tuple(changes), finishing, moves)


def _retries(pit: Pit) -> list[Random]:
    cells = len(pit.staff) * (pit.slots - pit.now)
    return [Random(seed) for seed in range(min(_MOST_RETRIES, _RETRY_CELLS // max(cells, 1)))]


def _best_cover(blank: Board) -> Board:
    best = sweep(blank)
    for luck in _retries(blank.pit):
        if not best.uncovered():
            break
        best = min(best, sweep(blank, luck=luck), key=Board.uncovered)
    return best


def _replan(blank: Board) -> Board:
    mender = Mender(blank)
    lucks = _retries(blank.pit) if mender.kept.uncovered() else []
    best = min(map(mender.mend, [None, *lucks]), key=mender.upheaval)
    if best.uncovered():
        # Cover comes before keeping people where they were, so a wider change is tried as well.
        worked = [sum((cell != REST) << slot for slot, cell in enumerate(row)) for row in mender.old]
        for board in (sweep(blank, like=worked), _best_cover(blank)):
            if board.uncovered() < best.uncovered():
                seat(board, like=mender.old)
                best = board
    mender.welcome(best)
    mender.settle(best)
    return best
