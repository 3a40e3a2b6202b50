"""What is to be planned: the tables, the staff and the rules. Time is counted in slots, from 0."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

BREAK = "break"
OFF = "off"
RESTING = (BREAK, OFF)

# Each person's cell in each slot: a post's name, BREAK or OFF. Any other text is work away from the tables.
Rows = Mapping[str, Sequence[str]]


class BadPit(ValueError):
    """The pit contradicts itself. The message is for people."""


class Job(StrEnum):
    DEALER = "dealer"
    INSPECTOR = "inspector"
    CHIPPER = "chipper"


@dataclass(frozen=True)
class Table:
    name: str
    game: str
    open: Collection[int]
    grade: int = 1
    # Only the order counts: the strongest dealers go where it is highest.
    action: float = 0
    # Slots that begin during an opening or closing. Whoever is there in the slot before stays.
    steady: Collection[int] = ()
    # The slots in which it wants a chipper.
    chipper: Collection[int] = ()


@dataclass(frozen=True)
class Watch:
    """The tables that one inspector watches. It is a post whenever any of them is open."""

    name: str
    tables: tuple[str, ...]


@dataclass(frozen=True)
class Person:
    name: str
    # A grade for each game. Dealers and inspectors need the table's; chippers need none.
    skills: Mapping[str, int]
    on: Collection[int]
    # Tables where a relative or friend plays.
    barred: Collection[str] = ()
    jobs: Collection[Job] = (Job.DEALER,)
    trainee: bool = False
    # Games not dealt for too long. They are avoided and warned of, but not forbidden.
    rusty: Collection[str] = ()
    # In place of the pit's.
    max_run: int | None = None
    # Slots worked without a break just before slot 0.
    run_before: int = 0
    # Of those who started together, whoever is owed most finishes first.
    owed: int = 0
    # How messages name them, if not by `name`.
    label: str = ""

    def __str__(self) -> str:
        return self.label or self.name


@dataclass(frozen=True)
class Post:
    """A place for one person."""

    name: str
    job: Job
    tables: tuple[Table, ...]
    open: frozenset[int]
    steady: frozenset[int]

    def tables_at(self, slot: int) -> list[Table]:
        return [table for table in self.tables if slot in table.open] or list(self.tables)


@dataclass(frozen=True)
class Pit:
    slots: int
    # The most slots worked without a break.
    max_run: int
    tables: Sequence[Table]
    staff: Sequence[Person]
    watches: Sequence[Watch] = ()
    # Keep people at one post between breaks, in place of moving them round.
    stay_put: bool = False
    # Cells that the pit boss has fixed, by person and slot.
    locked: Mapping[tuple[str, int], str] = field(default_factory=dict)
    # The first slot that may be changed. Those before it are the past.
    now: int = 0

    def __post_init__(self) -> None:
        if self.slots < 1 or self.max_run < 1 or not 0 <= self.now <= self.slots:
            raise BadPit("A pit needs at least one slot, a “max_run” of at least 1, and a “now” within it.")
        _require_unique((person.name for person in self.staff), "of the staff")
        _require_unique((table.name for table in self.tables), "tables")
        tables = {table.name for table in self.tables}
        for watch in self.watches:
            if not watch.tables or not tables.issuperset(watch.tables):
                raise BadPit(f"The watch “{watch.name}” must name one or more of the pit's tables.")
        _require_unique((post.name for post in self.posts), "posts")
        for word in RESTING:
            if word in self.post_named:
                raise BadPit(f"A post cannot be called “{word}”: the plan uses that word. Rename it.")
        for name, slot in self.locked:
            if name not in self.person_named or not 0 <= slot < self.slots:
                raise BadPit(f"A locked cell is outside the plan: “{name}” in slot {slot}.")

    @cached_property
    def posts(self) -> tuple[Post, ...]:
        """Dealers' posts, named as their tables; then the watches; then chippers', as `AR1 chip`."""
        named = {table.name: table for table in self.tables}
        dealing = [self._post(t.name, Job.DEALER, (t,)) for t in self.tables]
        watching = [
            self._post(w.name, Job.INSPECTOR, tuple(named[name] for name in w.tables)) for w in self.watches
        ]
        chipping = [self._post(f"{t.name} chip", Job.CHIPPER, (t,)) for t in self.tables if t.chipper]
        return (*dealing, *watching, *chipping)

    @cached_property
    def post_named(self) -> Mapping[str, Post]:
        return {post.name: post for post in self.posts}

    @cached_property
    def person_named(self) -> Mapping[str, Person]:
        return {person.name: person for person in self.staff}

    @cached_property
    def biggest_action(self) -> frozenset[str]:
        """The tables that trainees are kept from. None, if all are alike."""
        top = max((table.action for table in self.tables), default=0)
        biggest = frozenset(table.name for table in self.tables if table.action == top)
        return biggest if len(biggest) < len(self.tables) else frozenset()

    def longest_run(self, person: Person) -> int:
        return person.max_run or self.max_run

    def _post(self, name: str, job: Job, tables: tuple[Table, ...]) -> Post:
        slots = frozenset(range(self.slots)) & {slot for table in tables for slot in table.open}
        if job is Job.CHIPPER:
            slots &= frozenset(tables[0].chipper)
        steady = {slot for table in tables for slot in table.steady if {slot - 1, slot} <= slots}
        return Post(name, job, tables, slots, frozenset(steady))


def watches_of(tables: Sequence[Table], size: int) -> list[Watch]:
    """Neighbours in the list share an inspector, `size` tables to each.

    >>> [watch.name for watch in watches_of([Table(n, "roulette", ()) for n in ("A", "B", "C")], 2)]
    ['A+B insp', 'C insp']
    """
    groups = [tuple(t.name for t in tables[at : at + size]) for at in range(0, len(tables), size)]
    return [Watch(f"{'+'.join(names)} insp", names) for names in groups]


def _require_unique(names: Iterable[str], plural: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise BadPit(f"Two {plural} are called “{name}”. Give each a name of its own.")
