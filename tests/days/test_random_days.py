from collections import Counter, defaultdict
from decimal import Decimal
from random import Random

import pytest

from casino.house.models import Day
from casino.records.models import PieceLine, Record, in_effect
from casino.records.verification import verify
from floats.results.queries import results_by_day
from floats.sheets import queries as sheets
from tests.days.random_days import RandomDays

STEPS = 70
# Which way each column of chips moves between the cash desk and a float.
FROM_DESK = {
    ("fill", "chips"): 1,
    ("credit", "chips"): -1,
    ("exchange", "issued"): 1,
    ("exchange", "excess"): -1,
}


def nonzero(chips):
    return {face: pieces for face, pieces in chips.items() if pieces}


def check_chips(pit, table):
    """The records put every chip where it really is: at the desk, in the float or with a player."""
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


def check_serials():
    books = defaultdict(list)
    for form, serial in Record.objects.order_by("pk").values_list("form", "serial"):
        books[form].append(serial)
    assert all(serials == list(range(1, len(serials) + 1)) for serials in books.values())


def counted_wins():
    days = list(Day.objects.all())
    found = results_by_day(days)
    return {
        (row.table.name, day.date): Decimal(row.currency.plain(row.win)) if row.basis == "counted" else None
        for day in days
        for row in found[day.pk].tables
    }


@pytest.mark.both_databases
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_random_days_account_for_every_chip_and_serial_and_always_verify(pit, seed):
    days = RandomDays(pit, Random(seed))
    for _ in range(STEPS):
        days.step()
        for table in days.tables:
            check_chips(pit, table)
        check_serials()
        assert verify().findings == []
    days.wind_up()
    wins, real = counted_wins(), {table.name: table.win for table in days.tables}
    assert wins == {(name, on): real[name][on] for name, on in wins}
    assert {(name, on) for name in real for on in real[name]} <= set(wins)
    assert min(days.seen[kind] for kind in ("void", "repeat", "refusal", "sign_off")) > 0, days.seen
