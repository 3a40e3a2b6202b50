"""The rules in force at a table, and the payout errors that checks have found."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from itertools import pairwise
from operator import itemgetter
from typing import NoReturn, cast

from django.db.models import QuerySet

from casino.house.models import Currency, House, Shift, Staff
from casino.records.models import Record, in_effect
from casino.refusals import Refused
from casino.rules import games
from casino.rules.settlement import Conditions, Limits
from tables.floor.models import Table
from tables.payouts.models import CheckedRound, GameCopy, TableRules, Verdict
from tables.payouts.timeline import is_upcoming, start_of, timeline


@dataclass(frozen=True)
class InForce:
    row: TableRules
    game: games.Game
    conditions: Conditions

    @property
    def currency(self) -> Currency:
        return self.row.table.currency


@dataclass(frozen=True)
class PayoutError:
    record: Record
    shift: Shift
    table: Table
    currency: Currency
    dealer: Staff
    dealer_name: str
    verdict: str
    slip: str
    # What was paid less what was due.
    difference: int
    at: datetime


def game_of(copy: GameCopy) -> games.Game:
    return games.from_dict(json.loads(copy.game))


def rules_in(copy: GameCopy) -> list[object]:
    """For comparing. The game is as it is read: an option that is newer than the copy has its usual value."""
    return list((copy.copied() | {"game": copy.game and game_of(copy)}).values())


def par_values(table: Table) -> str:
    """As a row keeps them: those of the float that is out at the table, else its usual one, else its last."""
    tray = table.float or table.home_float or (table.period and table.period.float)
    return " ".join(map(str, sorted(tray.par()))) if tray else ""


def chips_in(row: TableRules, first: str | None = None) -> tuple[int, ...]:
    """`first` are the first that were written down for its table, or its present ones if none were."""
    text = first if row.chips is None else row.chips
    return tuple(map(int, (_first_chips(row.table) if text is None else text).split()))


def _first_chips(table: Table) -> str:
    written = TableRules.objects.filter(table=table, chips__isnull=False).values_list("chips", flat=True)
    return par_values(table) if (first := written.first()) is None else first


def in_force(row: TableRules) -> InForce | None:
    if not row.game:
        return None
    dozens = _range(row.dozen_minimum, row.dozen_maximum)
    even_chances = _range(row.even_chance_minimum, row.even_chance_maximum)
    conditions = Conditions(
        limits=Limits(row.minimum, row.maximum, dozens, even_chances),
        smallest_chip=row.smallest_chip,
        chips=chips_in(row),
        decimals=row.table.currency.decimals,
        number_format=House.get().number_format,
    )
    return InForce(row, game_of(row), conditions)


def paid_in(row: TableRules) -> tuple[int, ...]:
    """The chips that its payouts are made in, smallest first. None are known at a table with no float."""
    rules = in_force(row)
    return rules.conditions.paid_in.values if rules and rules.conditions.knows_a_chip else ()


def _range(low: int | None, high: int | None) -> tuple[int, int] | None:
    return None if low is None or high is None else (low, high)


def dated_rules() -> QuerySet[TableRules]:
    return TableRules.objects.select_related("table__currency").order_by("since", "pk")


def rules_at(table: Table, moment: datetime | None = None) -> InForce | None:
    """The present ones without a moment. A round from before the table was added takes its first rules."""
    rows = dated_rules().filter(table=table)
    written = rows.filter(since__lte=moment) if moment else rows
    row = written.last()
    while row and (start_of(row) > moment if moment else is_upcoming(row, start_of(row))):
        row = written.filter(pk__lt=row.pk).last()
    row = row or rows.first()
    return in_force(row) if row else None


def require_rules(table: Table, moment: datetime | None = None) -> InForce:
    return rules_at(table, moment) or refuse(table)


def refuse(table: Table) -> NoReturn:
    raise Refused(
        f"{table} plays a game whose rules Pitbook does not have. Choose a table of another game.",
        field="table",
    )


class History:
    """`rules_at` for every table and moment, read once."""

    def __init__(self, rows: QuerySet[TableRules] | None = None) -> None:
        self._tables: dict[str, Table] = {}
        self._rows: dict[int, list[TableRules]] = defaultdict(list)
        self._lines: dict[int, list[tuple[datetime, TableRules]]] = {}
        self._rules: dict[int, InForce | None] = {}
        for row in dated_rules() if rows is None else rows:
            self._tables[row.table.name.casefold()] = row.table
            self._rows[row.table_id].append(row)

    def table(self, name: str) -> Table | None:
        return self._tables.get(name.strip().casefold())

    def at(self, table: Table, moment: datetime | None = None) -> InForce | None:
        line = self._line(table) if moment else self.begun(table)
        begun = bisect_right(line, moment, key=itemgetter(0)) if moment else len(line)
        return self._in_force(line[max(begun - 1, 0)][1]) if line else None

    def on(self, table: Table, day: date, moment: datetime) -> InForce | None:
        """For a round of which only the gaming day is known: that day's rules, as written by `moment`."""
        rows = self._rows[table.pk]
        own = (row for row in reversed(rows) if row.since <= moment and (row.from_day or day) <= day)
        return self._in_force(next(own, rows[0])) if rows else None

    def begun(self, table: Table) -> list[tuple[datetime, TableRules]]:
        """What it has played and from when, oldest first. The last is in force."""
        return [(start, row) for start, row in self._line(table) if not is_upcoming(row, start)]

    def upcoming(self, table: Table) -> list[tuple[datetime, TableRules]]:
        """The changes that wait for their day, soonest first. One that was undone changes nothing."""
        return [
            (start, row)
            for (_, before), (start, row) in pairwise(self._line(table))
            if is_upcoming(row, start) and rules_in(row) != rules_in(before)
        ]

    def tables(self) -> list[Table]:
        return list(self._tables.values())

    def _line(self, table: Table) -> list[tuple[datetime, TableRules]]:
        if table.pk not in self._lines:
            self._lines[table.pk] = timeline(self._rows[table.pk])
        return self._lines[table.pk]

    def _in_force(self, row: TableRules) -> InForce | None:
        if row.pk not in self._rules:
            self._rules[row.pk] = in_force(row)
        return self._rules[row.pk]


def errors(
    *,
    shifts: Iterable[Shift] | None = None,
    since: date | None = None,
    until: date | None = None,
    as_of: int | None = None,
) -> list[PayoutError]:
    """Saved checks that show a wrong payout, oldest first. Both gaming days are included."""
    found = CheckedRound.objects.filter(
        in_effect(as_of, through="record"), verdict__in=[Verdict.OVERPAID, Verdict.UNDERPAID]
    )
    if shifts is not None:
        found = found.filter(record__shift__in=shifts)
    if since:
        found = found.filter(record__shift__day__date__gte=since)
    if until:
        found = found.filter(record__shift__day__date__lte=until)
    linked = ("record__shift__day", "record__table", "record__currency", "dealer")
    return [_error(checked) for checked in found.select_related(*linked).order_by("pk")]


def _error(checked: CheckedRound) -> PayoutError:
    record = checked.record
    return PayoutError(
        record=record,
        shift=cast(Shift, record.shift),
        table=cast(Table, record.table),
        currency=cast(Currency, record.currency),
        dealer=checked.dealer,
        dealer_name=checked.dealer_name,
        verdict=checked.verdict,
        slip=checked.slip,
        difference=cast(int, checked.recorded) - cast(int, checked.due),
        at=record.happened_at,
    )
