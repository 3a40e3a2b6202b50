"""For more seeds than the few here, set RANDOM_DAYS to a range such as 100-199."""

import os
from collections import Counter, defaultdict
from datetime import timedelta
from decimal import Decimal
from random import Random

import pytest
from django.utils import timezone

from casino.house.models import Day
from casino.records.models import PieceLine, Record, in_effect
from casino.records.verification import verify
from floats.ledger.models import Transfer
from floats.results.queries.days import results_by_day
from floats.sheets import queries as sheets
from office.analysis.queries.results import read_results
from office.board.queries.tiles import board_for
from office.reports.figures import Span
from office.reports.queries.reports import summarise
from tables.disputes.queries import reports as disputes
from tests.books.desk import CashDesk, assert_books_balance
from tests.days.random_days import RandomDays
from tests.days.tally import worth
from tests.logbook.desk import hours
from tests.pit import DAY

STEPS = 60
FIRST, LAST = map(int, os.environ.get("RANDOM_DAYS", "1-3").split("-"))
# Of the fourteen kinds that are counted, so that a run cannot pass by meeting none.
LEAST_TROUBLES = 8
# Which way each column of chips moves between the cash desk and a float.
FROM_DESK = {
    ("fill", "chips"): 1,
    ("credit", "chips"): -1,
    ("exchange", "issued"): 1,
    ("exchange", "excess"): -1,
}


def nonzero(chips):
    return {face: pieces for face, pieces in chips.items() if pieces}


def whole(currency, *amounts):
    return tuple(None if amount is None else Decimal(currency.plain(amount)) for amount in amounts)


def check_chips(pit, table):
    """Once its slips are all signed and right, the records put every chip where it really is."""
    slips = [slip for period in table.periods for slip in period.slips]
    if any(slip.written != slip.chips for slip in slips) or Record.objects.pending().exists():
        return
    from_desk = Counter()
    lines = PieceLine.objects.filter(in_effect(through="record"), record__table__name=table.name)
    for form, part, value, pieces in lines.values_list("record__form", "part", "value", "pieces"):
        from_desk[value] += FROM_DESK.get((form, part), 0) * pieces
    from_desk = pit.as_faces(table.name, from_desk)
    assert nonzero(from_desk) == nonzero(table.from_desk)

    row = pit.table(table.name)
    on_record = sheets.on_the_books(row.period) if table.is_open else sheets.as_last_left(row.home_float)
    in_float = Counter(pit.as_faces(table.name, on_record))
    in_float.subtract(table.since_count)
    assert nonzero(in_float) == nonzero(table.tray)
    for face, par in table.par.items():
        assert in_float[face] + table.with_players[face] - from_desk.get(face, 0) == par


def check_board(pit, days):
    tiles = {tile.name: tile for tile in board_for(pit.person("601")).tiles}
    for table in days.tables:
        tile = tiles[table.name]
        expected = (
            (table.drop_on(days.day), table.result_on(days.day)) if table.on(days.day) else (None, None)
        )
        if table.on(days.day) and not table.is_open:
            expected = expected[0], table.reported_on(days.day)[1]
        assert whole(tile.currency, tile.drop, tile.result) == expected
    for row in hours(pit, days.day).tables:
        (table,) = (each for each in days.tables if each.name == row.table.name)
        parts = [part for period in table.on(days.day) if (part := period.by_the_clicker()) is not None]
        assert whole(row.table.currency, row.latest and row.latest.result) == (sum(parts) if parts else None,)


def check_reports(pit, days):
    rows = list(Day.objects.all())
    found = results_by_day(rows)
    # The page of one day, which shows its latest revision once it is signed off.
    shown = days.random.choice(rows)
    found[shown.pk] = summarise(shown).results
    assert {
        (row.table.name, day.date): whole(row.currency, row.drop, row.win)
        for day in rows
        for row in found[day.pk].tables
    } == reported(days)
    for day in rows:
        paid = disputes.in_report(list(day.shifts.all()), as_of=None).adjustments
        for table in days.tables:
            assert [
                (row.shift.name, *whole(row.currency, row.opening, row.fills, row.credits, row.closing))
                for row in found[day.pk].periods
                if row.table.name == table.name
            ] == [
                (
                    period.shift,
                    period.opening,
                    period.written("fill"),
                    period.written("credit"),
                    period.closing,
                )
                for period in table.on(day.date)
            ]
            own = [whole(each.currency, each.amount)[0] for each in paid if each.table.name == table.name]
            assert sum(own) == -table.paid_at_desk[day.date]


def check_overview(days):
    span = Span(DAY, days.day + timedelta(days=400))
    with read_results(span) as book:
        assert {
            (row.table, row.date): whole(book.currencies[row.currency], row.drop, row.win)
            for row in book.rows(span)
        } == reported(days)


def reported(days):
    return {(table.name, day): table.reported_on(day) for table in days.tables for day in table.days()}


def check_books(pit, days):
    assert_books_balance()
    desk, rows = CashDesk(pit), list(Day.objects.all())
    found = results_by_day(rows)
    counted = [(day, row) for day in rows for row in found[day.pk].tables if row.basis == "counted"]
    for day, row in counted:
        booked = -desk.moved(f"Income:Win:{row.table.name}", day.date, row.currency.code)
        assert (booked,) == whole(row.currency, row.win), (row.table.name, day.date)
        days.desk.seen["win"] += 1
    if days.put_off:
        return
    # Nothing is still to be written down, so each count, however old, is out by just what was stolen.
    for count, cashier, stolen in days.desk.counts:
        assert desk.out_by(count) == {code: -amount for code, amount in stolen.items()}, count
        assert {each.cashier.number for each in Transfer.objects.filter(record=count) if each.cashier} <= {
            cashier
        }
    for table in days.tables:
        balances = desk.balances(table.currency)
        assert balances["Assets:InTransit"] == 0
        if not table.is_open:
            assert balances[f"Assets:Floats:{pit.table(table.name).home_float.number}"] == worth(table.tray)


def check_serials():
    books = defaultdict(list)
    for form, serial in Record.objects.order_by("pk").values_list("form", "serial"):
        books[form].append(serial)
    assert all(serials == list(range(1, len(serials) + 1)) for serials in books.values())


def check_everything(pit, days):
    for table in days.tables:
        check_chips(pit, table)
    check_board(pit, days)
    check_reports(pit, days)
    check_overview(days)
    check_books(pit, days)
    check_serials()


@pytest.mark.both_databases
@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
@pytest.mark.slow
def test_after_every_step_the_board_the_reports_and_the_books_agree_with_the_tally(pit, seed, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: pit.now)
    days = RandomDays(pit, Random(seed))
    for _ in range(STEPS):
        days.step()
        check_everything(pit, days)
    days.wind_up()
    check_everything(pit, days)
    for table in days.tables:
        for day in table.days():
            assert table.reported_on(day)[1] == sum(period.lost_by_players for period in table.on(day))
    assert verify().findings == []
    assert len(days.seen) >= LEAST_TROUBLES, days.seen
    assert {"win", "theft", "handover"} <= set(days.desk.seen), days.desk.seen
    for till in days.desk.tills:
        for code in ("USD", "TZS"):
            held = CashDesk(pit).balances(code)
            names = (f"Assets:Tills:{till.name}:{part}" for part in ("Cash", "Chips"))
            assert [held[name] for name in names] == [till.cash[code], till.chips[code]]
