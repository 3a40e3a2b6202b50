"""The cash desk's sums, each by chip value."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import date, datetime

from casino.records.models import Record
from casino.records.moments import Moment
from casino.rules import money
from floats.desk.models import StockChange
from floats.desk.trays import Chips, is_between, summed

Kind = StockChange.Kind


@dataclass(frozen=True)
class Movements:
    """Pieces into the desk are positive, and pieces out of it negative."""

    fills: Chips
    credits: Chips
    exchanges: Chips
    # Floats made up from the desk's chips, or broken up into them.
    floats: Chips
    bought: Chips
    destroyed: Chips

    @property
    def net(self) -> Chips:
        return summed(getattr(self, part.name) for part in fields(self))


@dataclass(frozen=True)
class Position:
    """Where every chip was when the desk was counted. None is unknown."""

    count: Record
    date: date
    at: datetime
    desk: Chips
    floats: Chips
    owned: Chips | None
    # A table was in play, or a slip was on its way, so the floats are not all as counted.
    unsettled: bool
    # The count before it, and what has moved since that. None for the first.
    before: Chips | None
    moved: Movements | None

    @property
    def outstanding(self) -> Chips | None:
        """The chips that players hold."""
        if self.owned is None:
            return None
        return money.difference(self.owned, money.combined(self.desk, self.floats))

    @property
    def basis(self) -> str:
        """How far `outstanding` can be relied on, in the words used for results."""
        return "pending" if self.owned is None else "estimated" if self.unsettled else "counted"

    @property
    def by_the_books(self) -> Chips | None:
        return None if self.before is None or self.moved is None else summed([self.before, self.moved.net])

    @property
    def from_players(self) -> Chips | None:
        """What no form explains: chips cashed at the desk, less chips sold there."""
        return None if self.by_the_books is None else money.difference(self.desk, self.by_the_books)

    @property
    def too_many(self) -> Chips:
        return {value: -pieces for value, pieces in (self.outstanding or {}).items() if pieces < 0}


@dataclass(frozen=True)
class Stock:
    """Every stock form in effect, as (moment, kind, chips), oldest first."""

    changes: Sequence[tuple[Moment, str, Chips]]

    def between(self, kind: str, after: Moment, until: Moment | None) -> Chips:
        within = (each for each in self.changes if is_between(each[0], after, until))
        return summed(chips for _, its_kind, chips in within if its_kind == kind)

    @property
    def now(self) -> Chips | None:
        return self.at(self.changes[-1][0]) if self.changes else None

    def at(self, moment: Moment) -> Chips | None:
        """From the last statement of all that is owned or, before the first, backwards from that one."""
        stated = [(at, chips) for at, kind, chips in self.changes if kind == Kind.OWNED]
        if not stated:
            return None
        at, owned = next((each for each in reversed(stated) if not each[0].follows(moment)), stated[0])
        span = (moment, at) if at.follows(moment) else (at, moment)
        gained = money.difference(self.between(Kind.BOUGHT, *span), self.between(Kind.DESTROYED, *span))
        return summed([owned, minus(gained) if at.follows(moment) else gained])


def minus(chips: Chips) -> Chips:
    return {value: -pieces for value, pieces in chips.items()}
