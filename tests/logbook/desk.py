"""The pit desk's books, played in few words."""

from decimal import Decimal

from floats.results.operations import read_float
from floats.results.queries.hours import tracker
from surveillance.log.operations import write_note
from tables.logbook import operations as book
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


def report(
    pit, /, kind="irregularity", account="A chip on the floor", *, by="201", table=None, act=None, **more
):
    table = table and pit.table(table)
    return book.report_incident(
        act or pit.act(by), kind=kind, account=account, table=table, signer=pit.signer(by), **more
    )


def no_spin(pit, table, cause="ball_out", by="201", **more):
    return book.call_no_spin(pit.act(by), table=pit.table(table), cause=cause, signer=pit.signer(by), **more)


def error(pit, table, code, by="201", **more):
    return book.note_error(pit.act(), table=pit.table(table), error=code, signer=pit.signer(by), **more)


def watch(pit, account="The dealer palmed a chip", *, kind="cheating", table=None, by="501", **more):
    return write_note(pit.act(by), kind=kind, account=account, table=table and pit.table(table), **more)


def write(pit, text, *, by="101", at=None, **more):
    return book.write_message(pit.act(by), pit=pit.pit(at), text=text, **more)


def done(pit, message, note="", by="101"):
    return book.deal_with(pit.act(by), message=message, note=note)


def add_kind(pit, name, to="incidents", **more):
    return book.add_own_kind(pit.act("601"), name=name, list=to, **more)
