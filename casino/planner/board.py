"""A plan while it is being made, with people and posts as numbers."""

from collections.abc import Mapping
from copy import copy

from casino.planner.fitness import Fitness, members
from casino.planner.pit import BREAK, OFF, RESTING, Pit, Rows

NOBODY = -1
# A cell that is no post.
REST, ELSEWHERE = -1, -2


class Board:
    def __init__(self, pit: Pit, previous: Rows) -> None:
        """It starts with what may not be changed: the past, the locks, and openings that they carry on."""
        self.pit, self.previous, self.fitness = pit, previous, Fitness(pit)
        self.future = range(pit.now, pit.slots)
        self.numbers = {post.name: index for index, post in enumerate(pit.posts)}
        self.most = [pit.longest_run(person) for person in pit.staff]
        self.cells = [[REST] * pit.slots for _ in pit.staff]
        self.holders = [[NOBODY] * len(pit.posts) for _ in range(pit.slots)]
        # The slots that each person works, and the people whose cell in each slot may still change.
        self.work = [0] * len(pit.staff)
        self.loose = [0] * pit.now + self.fitness.on[pit.now :]
        self.hours = [
            sum(cell != OFF for cell in previous[person.name][: pit.now])
            + sum(slot in person.on for slot in self.future)
            for person in pit.staff
        ]
        # In each slot, the posts that whoever takes must keep into the next.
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
        other.work, other.loose = self.work[:], self.loose[:]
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
        self.loose[slot] &= ~(1 << person)

    def beside(self, person: int, slot: int, work: int) -> tuple[int, int]:
        """How many slots are worked without a break just before this one, and just after it."""
        rests, later = ~work & ((1 << slot) - 1), work >> (slot + 1)
        before = slot - rests.bit_length() if rests else slot + self.pit.staff[person].run_before
        return before, (~later & (later + 1)).bit_length() - 1

    def may_work(self, person: int, slot: int, work: int | None = None) -> bool:
        before, after = self.beside(person, slot, self.work[person] if work is None else work)
        return before + after < self.most[person]

    def able(self, slot: int, post: int) -> int:
        return self.fitness.at[slot].people[post] & self.loose[slot]

    def may_take(self, person: int, slot: int, post: int) -> bool:
        free = self.holders[slot][post] == NOBODY
        return free and bool(self.able(slot, post) >> person & 1) and self.may_work(person, slot)

    def stint(self, slot: int, post: int) -> range:
        """The slots that come with this one: more than itself only during an opening or closing."""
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

    def holes(self, slot: int) -> list[int]:
        holders = self.holders[slot]
        return [post for post in self.fitness.open[slot] if holders[post] == NOBODY]

    def uncovered(self) -> int:
        return sum(len(self.holes(slot)) for slot in self.future)

    def unevenness(self, work: Mapping[int, int]) -> float:
        """The sum of worked² ÷ hours, if these people worked these slots."""
        return sum(slots.bit_count() ** 2 / self.hours[person] for person, slots in work.items())

    def resting(self, slot: int) -> list[int]:
        return [person for person in members(self.loose[slot]) if self.cells[person][slot] == REST]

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
