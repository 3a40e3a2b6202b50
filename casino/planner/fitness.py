"""Who may take which post, and who is best at it. A set of people or posts is the bits of one integer."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from casino.planner.pit import Job, Pit, Post, Table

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
class Fit:
    """One relation, three ways round."""

    # Posts down, people across.
    matrix: Flags
    people: list[int]
    posts: list[int]


class Fitness:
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

    def _by_slot(self) -> list[Fit]:
        """It changes only when one of an inspector's tables opens or closes."""
        pit, known, found = self.pit, {}, []
        shared = [post for post in pit.posts if len(post.tables) > 1]
        for slot in range(pit.slots):
            key = tuple(slot in table.open for post in shared for table in post.tables)
            if key not in known:
                flags = [self.fit_for(post, post.tables_at(slot)) for post in pit.posts]
                matrix = np.array(flags, dtype=bool).reshape(len(pit.posts), len(pit.staff))
                known[key] = Fit(matrix, list(map(packed, matrix)), list(map(packed, matrix.T)))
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
    def stakes(self) -> list[int]:
        """Each post's rank by action, from 0 for the quietest."""
        ranks = {value: rank for rank, value in enumerate(sorted({t.action for t in self.pit.tables}))}
        return [max(ranks[table.action] for table in post.tables) for post in self.pit.posts]

    @cached_property
    def avoided(self) -> Flags:
        """Posts down, people across: a game not dealt for long, or a trainee with the biggest action."""
        pit = self.pit
        trainee = np.array([person.trainee for person in pit.staff], dtype=bool)
        flags = np.zeros((len(pit.posts), len(pit.staff)), dtype=bool)
        for index, table in enumerate(pit.tables):
            flags[index] = self.rusty[table.game] | (trainee & (table.name in pit.biggest_action))
        return flags

    @cached_property
    def weakness(self) -> Costs:
        """Posts down, people across: action times grades lacking. A trainee counts as half a grade lower."""
        staff = self.pit.staff
        trainee = np.array([person.trainee for person in staff], dtype=float)
        lacking = {}
        for game, skill in self.skill.items():
            # Only the order of grades counts, which also keeps the costs small.
            ranks = np.unique(-skill, return_inverse=True)[1]
            lacking[game] = 2.0 * ranks + trainee
        worst = max((costs.max(initial=0) for costs in lacking.values()), default=0)
        caution = 2 * worst * max(self.stakes, default=0) + 1
        costs = np.zeros((len(self.pit.posts), len(staff)))
        for index, post in enumerate(self.pit.posts):
            if post.job is Job.DEALER:
                game = post.tables[0].game
                costs[index] = self.stakes[index] * lacking[game] + caution * self.rusty[game]
        return costs
