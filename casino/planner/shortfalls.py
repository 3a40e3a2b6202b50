"""Which posts are uncovered, when and why, and what would cover them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from itertools import islice

from casino.planner.board import REST, Board, members, packed
from casino.planner.pit import Job, Pit, Post, Rows
from casino.planner.rules import padded_rows

_NAMES_SHOWN = 3


class Cause(StrEnum):
    # Nobody on duty does that job.
    NO_STAFF = "no_staff"
    GRADE = "grade"
    BARRED = "barred"
    # Those who could take it are all at other posts.
    TOO_FEW = "too_few"
    BREAKS_DUE = "breaks_due"
    LOCKED = "locked"
    STEADY = "steady"
    # Someone is free to take it. Only a plan made by hand has this.
    UNASSIGNED = "unassigned"


@dataclass(frozen=True)
class Shortfall:
    post: str
    job: Job
    slot: int
    cause: Cause
    # These mention no time: the caller adds the slot's.
    why: str
    # Any one of them would cover it.
    remedies: tuple[str, ...]


def shortfalls(pit: Pit, rows: Rows) -> list[Shortfall]:
    """What these rows leave uncovered, from `pit.now` on."""
    padded = padded_rows(pit, rows)
    board = Board(replace(pit, locked={}, now=pit.slots), padded)
    board.pit, board.future = pit, range(pit.now, pit.slots)
    return explain(board)


def explain(board: Board) -> list[Shortfall]:
    @cache
    def fit(post: int, slot_tables: tuple[str, ...], graded: bool, barred: bool) -> int:
        found = board.pit.posts[post]
        tables = [table for table in found.tables if table.name in slot_tables]
        return packed(board.eligibility.fit_for(found, tables, graded=graded, barred=barred))

    found = []
    for slot in board.future:
        if empty_posts := board.empty_posts(slot):
            state = _SlotState(board, slot)
            for post in empty_posts:
                names = tuple(table.name for table in board.pit.posts[post].tables_at(slot))
                found.append(
                    state.shortfall(post, fit(post, names, False, True), fit(post, names, True, False))
                )
    return found


class _SlotState:
    """What everyone is doing in one slot."""

    def __init__(self, board: Board, slot: int) -> None:
        pit, on = board.pit, board.eligibility.on
        self.board, self.slot, self.on = board, slot, on[slot]
        idle = [person for person, row in enumerate(board.cells) if row[slot] == REST]
        self.idle = sum(1 << person for person in idle)
        self.rested = sum(1 << person for person in idle if board.may_work(person, slot))
        self.locked = sum(((person.name, slot) in pit.locked) << i for i, person in enumerate(pit.staff))
        self.free = self.rested & self.on & ~self.locked
        self.just_gone = on[slot - 1] & ~self.on if slot else 0
        self.due_next = on[slot + 1] & ~self.on if slot + 1 < pit.slots else 0

    def shortfall(self, number: int, but_for_grade: int, but_for_bar: int) -> Shortfall:
        post = self.board.pit.posts[number]
        fit = self.board.eligibility.at[self.slot].people[number]
        cause, why = self._cause(number, fit & self.on, but_for_bar)
        remedies = () if cause is Cause.STEADY else self._remedies(post, fit, but_for_grade, but_for_bar)
        tables = " and ".join(table.name for table in post.tables_at(self.slot))
        last = f"Do without a chipper at {tables}." if post.job is Job.CHIPPER else f"Close {tables}."
        more = f"Bring in one more {post.job}{self._with_grade(post)}."
        return Shortfall(post.name, post.job, self.slot, cause, why, (*remedies, more, last))

    def _cause(self, number: int, able: int, but_for_bar: int) -> tuple[Cause, str]:
        post = self.board.pit.posts[number]
        if not able:
            if barred := but_for_bar & self.on:
                return Cause.BARRED, f"A relative or friend of {self._names(barred)} plays there."
            if packed(self.board.eligibility.holds[post.job]) & self.on:
                return Cause.GRADE, f"There is no {post.job}{self._with_grade(post)} on duty."
            return Cause.NO_STAFF, f"There is no {post.job} on duty."
        if free := able & self.free:
            if number in self.board.tied[self.slot]:
                return Cause.STEADY, "Nobody who is free can stay until the opening or closing is done."
            return Cause.UNASSIGNED, f"{self._names(free)} could take it."
        if locked := able & self.rested & self.locked:
            return Cause.LOCKED, f"A lock keeps {self._names(locked)} from it, and nobody else is free."
        if tired := able & self.idle:
            rest = " The others who could take it are at other posts." if able & ~tired else ""
            return Cause.BREAKS_DUE, f"{self._names(tired)} must have a break.{rest}"
        return Cause.TOO_FEW, f"Everyone who could take it is at another post: {self._names(able)}."

    def _remedies(self, post: Post, fit: int, but_for_grade: int, but_for_bar: int) -> Iterator[str]:
        unlocked = fit & ~self.locked
        for people, text in (
            (fit & self.free, "Put {} there."),
            (fit & self.rested & self.locked & self.on, "Unlock the cell of {}."),
            (unlocked & self.rested & self.just_gone, "Keep {} on for one more slot."),
            (unlocked & self.rested & self.due_next, "Bring {} in one slot early."),
            (but_for_bar & ~fit & self.free, "Ask the relative or friend of {} to play elsewhere."),
            (but_for_grade & ~fit & self.free, "Raise the grade of {}, or lower the table's."),
            (unlocked & self.on & self.idle & ~self.rested, "Let {} work past the longest run."),
        ):
            if people:
                yield text.format(self.board.pit.staff[next(members(people))])

    def _with_grade(self, post: Post) -> str:
        needs: dict[str, int] = {}
        for table in () if post.job is Job.CHIPPER else post.tables_at(self.slot):
            needs[table.game] = max(table.grade, needs.get(table.game, 0))
        words = " and ".join(f"grade {grade} in {game}" for game, grade in needs.items() if grade)
        return f" with {words}" if words else ""

    def _names(self, people: int) -> str:
        names = [str(self.board.pit.staff[person]) for person in islice(members(people), _NAMES_SHOWN)]
        if (others := people.bit_count() - len(names)) > 0:
            names.append(f"{others} more")
        return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
