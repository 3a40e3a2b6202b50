"""The rules in force at a table, and the payout errors that checks have found."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import NoReturn, cast

from django.db.models import QuerySet

from casino.house.models import Currency, House, Shift, Staff
from casino.records.models import Record, in_effect
from casino.refusals import Refused
from casino.rules import games
from casino.rules.settlement import Conditions, Limits
from tables.floor.models import Table
from tables.payouts.models import CheckedRound, GameCopy, TableRules, Verdict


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


def in_force(row: TableRules) -> InForce | None:
    if not row.game:
        return None
    dozens = _range(row.dozen_minimum, row.dozen_maximum)
    even_chances = _range(row.even_chance_minimum, row.even_chance_maximum)
    conditions = Conditions(
        limits=Limits(row.minimum, row.maximum, dozens, even_chances),
        smallest_chip=row.smallest_chip,
        decimals=row.table.currency.decimals,
        number_format=House.get().number_format,
    )
    return InForce(row, game_of(row), conditions)


def _range(low: int | None, high: int | None) -> tuple[int, int] | None:
    return None if low is None or high is None else (low, high)


def dated_rules() -> QuerySet[TableRules]:
    return TableRules.objects.select_related("table__currency").order_by("since", "pk")


def rules_at(table: Table, moment: datetime | None = None) -> InForce | None:
    """The latest without a moment. A round from before the table was added takes its first rules."""
    rows = dated_rules().filter(table=table)
    row = (rows.filter(since__lte=moment) if moment else rows).last() or rows.first()
    return in_force(row) if row else None


def require_rules(table: Table, moment: datetime | None = None) -> InForce:
    return rules_at(table, moment) or refuse(table)


def refuse(table: Table) -> NoReturn:
    raise Refused(
        f"{table} plays a game whose rules Pitbook does not have. Choose a table of another game.",
        field="table",
    )


class History:
    """`rules_at` for every table and moment, from one query."""

    def __init__(self) -> None:
        self._tables: dict[str, Table] = {}
        self._dates: dict[int, list[datetime]] = defaultdict(list)
        self._rules: dict[int, list[InForce | None]] = defaultdict(list)
        with House.remembered():
            for row in dated_rules():
                self._tables[row.table.name.casefold()] = row.table
                self._dates[row.table_id].append(row.since)
                self._rules[row.table_id].append(in_force(row))

    def table(self, name: str) -> Table | None:
        return self._tables.get(name.strip().casefold())

    def at(self, table: Table, moment: datetime | None = None) -> InForce | None:
        dates = self._dates[table.pk]
        begun = bisect_right(dates, moment) if moment else len(dates)
        return self._rules[table.pk][max(begun - 1, 0)] if dates else None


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
