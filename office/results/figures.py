"""A table's result for a day, and sums of those that keep counted, estimated and imported apart."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple, TypeVar

from casino.rules import money
from floats.results.queries.days import COUNTED, ESTIMATED, PENDING, known
from tables.floor.models import Game

IMPORTED = "imported"
Key = TypeVar("Key", bound=Hashable)


class Row(NamedTuple):
    """`shift` is blank for the whole day. `currency` is an id."""

    date: date
    shift: str
    table: str
    game: str
    currency: int
    basis: str
    drop: int | None
    win: int | None


class Part(NamedTuple):
    """So many results on one basis."""

    basis: str
    results: int
    drop: int | None
    win: int | None

    @property
    def hold(self) -> Decimal | None:
        return money.hold(self.win, self.drop)


@dataclass(frozen=True)
class Sum:
    """In one currency, by the reports' rules: what is pending is left out, and then there is no hold."""

    parts: tuple[Part, ...]
    drop: int | None
    win: int | None
    pending: int

    @classmethod
    def of(cls, parts: Iterable[Part], *, one_day: bool = False) -> "Sum":
        """One day's drop takes in what has been clicked at tables that have no win yet."""
        by_basis = grouped(parts, lambda part: part.basis)
        merged = tuple(
            Part(basis, sum(p.results for p in own), known(p.drop for p in own), known(p.win for p in own))
            for basis in (COUNTED, ESTIMATED, IMPORTED, PENDING)
            if (own := by_basis.get(basis))
        )
        drop = known(part.drop for part in merged if one_day or part.basis != PENDING)
        pending = sum(part.results for part in merged if part.basis == PENDING)
        return cls(merged, drop, known(part.win for part in merged), pending)

    def __bool__(self) -> bool:
        return bool(self.parts)

    @property
    def hold(self) -> Decimal | None:
        return None if self.pending else money.hold(self.win, self.drop)

    @property
    def drop_is_running(self) -> bool:
        """It takes in the clicker of a table that has no result yet."""
        return self.drop != known(part.drop for part in self.parts if part.basis != PENDING)

    @property
    def bases(self) -> list[str]:
        return [part.basis for part in self.parts]


def total(rows: Iterable[Row], *, one_day: bool = False) -> Sum:
    return Sum.of((Part(row.basis, 1, row.drop, row.win) for row in rows), one_day=one_day)


Item = TypeVar("Item")


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    found: dict[Key, list[Item]] = defaultdict(list)
    for item in items:
        found[key(item)].append(item)
    return dict(found)


def game_name(game: str) -> str:
    return str(Game(game).label)
