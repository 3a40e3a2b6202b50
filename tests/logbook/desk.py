"""The pit desk's books, played in few words."""

from decimal import Decimal

from floats.results.hourly import tracker
from floats.results.operations import read_float
from tests.pit import DAY, faces


def read(pit, table, amount=None, chips=None, by="201"):
    return read_float(
        pit.act(by),
        table=pit.table(table),
        amount=None if amount is None else Decimal(amount),
        chips=chips and faces(chips),
    )


def hours(pit, on=DAY, **options):
    return tracker(pit.day(on).shifts.all(), **options)
