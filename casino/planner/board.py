"""A plan while it is being made. People and posts are numbers, and a set of them is an integer's bits."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from casino.planner.pit import BREAK, OFF, RESTING, Job, Pit, Post, Rows, Table

NOBODY = -1
# The cells that are not posts: a break or off duty, and work away from the tables.
REST, ELSEWHERE = -1, -2

Flags = NDArray[np.bool_]
Costs = NDArray[np.float64]


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def packed(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


@dataclass(frozen=True)
class Eligible:
    """Who may take which post in one slot."""

    # A row for each post, and a column for each person.
    matrix: Flags
    # The same, as each post's set of people and each person's set of posts.
    people: list[int]
    posts: list[int]


class Eligibility:
    """Who may take which post, and who is best at it."""

    def __init__(self, pit: Pit) -> None:
        self.pit, staff = pit, pit.staff
        games = dict.fromkeys(table.game for table in pit.tables)
        self.skill = {game: np.array([p.skills.get(game, 0) for p in staff], dtype=float) for game in games}
        self.rusty = {game: np.array([game in p.rusty for p in staff], dtype=bool) for game in games}
        self.holds = {job: np.array([job in p.jobs for p in staff], dtype=bool) for job in Job}
        self.allowed = {table.name: np.ones(len(staff), dtype=bool) for table in pit.tables}
        for index, person in enumerate(staff):
            for name in self.allowed.keys() & set(person.barred):
                self.allowed[name][index] = False
        self.on = [0] * pit.slots
        for index, person in enumerate(staff):
            for slot in range(pit.slots):
                self.on[slot] |= (slot in person.on) << index
        self.open = [[i for i, p in enumerate(pit.posts) if slot in p.open] for slot in range(pit.slots)]
        self.at = self._by_slot()

    def _by_slot(self) -> list[Eligible]:
        """It changes only when one of an inspector's tables opens or closes."""
        pit, known, found = self.pit, {}, []
        shared = [post for post in pit.posts if len(post.tables) > 1]
        for slot in range(pit.slots):
            key = tuple(slot in table.open for post in shared for table in post.tables)
            if key not in known:
                flags = [self.fit_for(post, post.tables_at(slot)) for post in pit.posts]
                matrix = np.array(flags, dtype=bool).reshape(len(pit.posts), len(pit.staff))
                known[key] = Eligible(matrix, list(map(packed, matrix)), list(map(packed, matrix.T)))
            found.append(known[key])
        return found

    def fit_for(self, post: Post, tables: list[Table], *, graded: bool = True, barred: bool = True) -> Flags:
        flags = self.holds[post.job].copy()
        for table in tables:
            if barred:
                flags &= self.allowed[table.name]
            if graded and post.job is not Job.CHIPPER:
                flags &= self.skill[table.game] >= table.grade
        return flags

    @cached_property
    def action_ranks(self) -> list[int]:
        """Each post's rank by action, from 0 for the quietest."""
        ranks = {value: rank for rank, value in enumerate(sorted({t.action for t in self.pit.tables}))}
        return [max(ranks[table.action] for table in post.tables) for post in self.pit.posts]

    @cached_property
    def avoided(self) -> Flags:
        """By post and person: a game not dealt for long, or a trainee with the biggest action."""
        pit = self.pit
        trainee = np.array([person.trainee for person in pit.staff], dtype=bool)
        flags = np.zeros((len(pit.posts), len(pit.staff)), dtype=bool)
        for index, table in enumerate(pit.tables):
            flags[index] = self.rusty[table.game] | (trainee & (table.name in pit.biggest_action))
        return flags

    @cached_property
    def weakness(self) -> Costs:
        """By post and person: action times grades lacking. A trainee counts as half a grade lower."""
        staff = self.pit.staff
        trainee = np.array([person.trainee for person in staff], dtype=float)
        lacking = {}
        for game, skill in self.skill.items():
            # Only the order of grades counts, which also keeps the costs small.
            ranks = np.unique(-skill, return_inverse=True)[1]
            lacking[game] = 2.0 * ranks + trainee
        worst = max((costs.max(initial=0) for costs in lacking.values()), default=0)
        caution = 2 * worst * max(self.action_ranks, default=0) + 1
        costs = np.zeros((len(self.pit.posts), len(staff)))
        for index, post in enumerate(self.pit.posts):
            if post.job is Job.DEALER:
                game = post.tables[0].game
                costs[index] = self.action_ranks[index] * lacking[game] + caution * self.rusty[game]
        return costs


class Board:
    def __init__(self, pit: Pit, previous: Rows) -> None:
        """It starts with what is fixed: the past, the locks, and whoever must see an opening through."""
        self.pit, self.previous, self.eligibility = pit, previous, Eligibility(pit)
        self.future = range(pit.now, pit.slots)
        self.numbers = {post.name: index for index, post in enumerate(pit.posts)}
        self.most = [pit.longest_run(person) for person in pit.staff]
        self.cells = [[REST] * pit.slots for _ in pit.staff]
        self.holders = [[NOBODY] * len(pit.posts) for _ in range(pit.slots)]
        # The slots that each person works, and the people whose cell in each slot may still change.
        self.work = [0] * len(pit.staff)
        self.unpinned = [0] * pit.now + self.eligibility.on[pit.now :]
        self.hours = [
            sum(cell != OFF for cell in previous[person.name][: pit.now])
            + sum(slot in person.on for slot in self.future)
            for person in pit.staff
        ]
        # In each slot, the posts whose holder must stay for the next, because of an opening or closing.
        self.tied: list[set[int]] = [set() for _ in range(pit.slots)]
        for index, post in enumerate(pit.posts):
            for slot in post.steady:
                self.tied[slot - 1].add(index)
        self._fix_what_is_given()

    def _fix_what_is_given(self) -> None:
        pit = self.pit
        people = {person.name: index for index, person in enumerate(pit.staff)}
        for name, person in people.items():
            for slot in range(pit.now):
                self.pin(person, slot, self.number(self.previous[name][slot]))
        for (name, slot), cell in sorted(pit.locked.items()):
            if slot >= pit.now:
                self.pin(people[name], slot, self.number(cell))
        for slot in range(max(pit.now, 1), pit.slots):
            for post in sorted(self.tied[slot - 1]):
                person = self.holders[slot - 1][post]
                if person != NOBODY and self.may_take(person, slot, post):
                    self.pin(person, slot, post)

    def number(self, cell: str) -> int:
        return REST if cell in RESTING else self.numbers.get(cell, ELSEWHERE)

    def copy(self) -> "Board":
        other = copy(self)
        other.cells, other.holders = [row[:] for row in self.cells], [row[:] for row in self.holders]
        other.work, other.unpinned = self.work[:], self.unpinned[:]
        return other

    def put(self, person: int, slot: int, post: int) -> None:
        holders, old = self.holders[slot], self.cells[person][slot]
        if old >= 0 and holders[old] == person:
            holders[old] = NOBODY
        if post >= 0:
            holders[post] = person
        self.cells[person][slot] = post
        if (old == REST) != (post == REST):
            self.work[person] ^= 1 << slot

    def pin(self, person: int, slot: int, post: int) -> None:
        self.put(person, slot, post)
        self.unpinned[slot] &= ~(1 << person)

    def run_around(self, person: int, slot: int, work: int) -> tuple[int, int]:
        """How many slots are worked without a break just before this one, and just after it."""
        rests, later = ~work & ((1 << slot) - 1), work >> (slot + 1)
        before = slot - rests.bit_length() if rests else slot + self.pit.staff[person].run_before
        return before, (~later & (later + 1)).bit_length() - 1

    def may_work(self, person: int, slot: int, work: int | None = None) -> bool:
        before, after = self.run_around(person, slot, self.work[person] if work is None else work)
        return before + after < self.most[person]

    def able(self, slot: int, post: int) -> int:
        return self.eligibility.at[slot].people[post] & self.unpinned[slot]

    def may_take(self, person: int, slot: int, post: int) -> bool:
        free = self.holders[slot][post] == NOBODY
        return free and bool(self.able(slot, post) >> person & 1) and self.may_work(person, slot)

    def stint(self, slot: int, post: int) -> range:
        """The slots that taking this post commits someone to: just one, but for an opening or closing."""
        end = slot
        while post in self.tied[end]:
            end += 1
        return range(slot, end + 1)

    def may_stay(self, person: int, slot: int, post: int) -> bool:
        stint = self.stint(slot, post)
        work = self.work[person] | sum(1 << each for each in stint)
        return self.may_work(person, slot, work) and all(
            self.holders[each][post] == person
            or (self.holders[each][post] == NOBODY and self.able(each, post) >> person & 1)
            for each in stint
        )

    def pin_stint(self, person: int, slot: int, post: int) -> None:
        for each in self.stint(slot, post):
            self.pin(person, each, post)

    def empty_posts(self, slot: int) -> list[int]:
        holders = self.holders[slot]
        return [post for post in self.eligibility.open[slot] if holders[post] == NOBODY]

    def uncovered(self) -> int:
        return sum(len(self.empty_posts(slot)) for slot in self.future)

    def unevenness(self, work: Mapping[int, int]) -> float:
        """The sum of worked² ÷ hours, if these people worked these slots."""
        return sum(slots.bit_count() ** 2 / self.hours[person] for person, slots in work.items())

    def resting(self, slot: int) -> list[int]:
        return [person for person in members(self.unpinned[slot]) if self.cells[person][slot] == REST]

    def rows(self) -> dict[str, tuple[str, ...]]:
        pit, found = self.pit, {}
        for person, cells in zip(pit.staff, self.cells, strict=True):
            planned = (
                pit.locked.get((person.name, slot))
                or (pit.posts[cells[slot]].name if cells[slot] >= 0 else BREAK if slot in person.on else OFF)
                for slot in self.future
            )
            found[person.name] = (*self.previous[person.name][: pit.now], *planned)
        return found
