"""What has to be so before a table opens or is counted."""

from casino.house.models import Day, Float
from casino.records.models import Record
from casino.refusals import Refused
from floats.sheets.models import Exchange
from floats.slips.queries import on_their_way
from surveillance.cards import queries as cards
from surveillance.seals import queries as seals
from tables.floor import queries as floor
from tables.floor.models import Period, Phase, Table


def closed(table: Table) -> None:
    if table.phase != Phase.CLOSED:
        raise Refused(f"{table} is not closed. Close it first.")


def float_may_go_out(chip_float: Float, table: Table) -> None:
    if not (table.active and chip_float.active):
        raise Refused(f"{chip_float if table.active else table} has been taken out of use. Ask a manager.")
    if chip_float.currency_id != table.currency_id:
        raise Refused(
            f"{chip_float} is in {chip_float.currency} and {table} in {table.currency}.", field="float"
        )
    if table.float:
        raise Refused(f"{table} already has {table.float}. Return that one first.")
    if other := Table.objects.filter(float=chip_float).first():
        raise Refused(f"{chip_float} is out on {other}. Choose another.", field="float")
    exchanges = Exchange.objects.filter(float=chip_float).values("record")
    if waiting := Record.objects.pending().filter(pk__in=exchanges).first():
        raise Refused(f"{chip_float} cannot go out while {waiting} is unsigned. Sign it or void it.")


def may_open(table: Table, day: Day) -> Float:
    if not table.active:
        raise Refused(f"{table} has been taken out of use. Ask a manager.")
    if why := seals.why_not_open(table) or cards.why_not_open(table, day):
        raise Refused(why)
    if table.float is None:
        raise Refused(f"{table} cannot open without a float. Sign one out from the cash desk.")
    return table.float


def nothing_unsigned(table: Table, *forms: str, to: str) -> None:
    if waiting := floor.pending_at(table, *forms).filter(is_correction=False).first():
        raise Refused(f"{table} cannot {to}: {waiting} is still unsigned. Sign it or void it.")


def may_count(table: Table, *, to: str) -> Period:
    period = floor.open_period(table)
    if slip := on_their_way(period).first():
        raise Refused(
            f"{table} cannot {to}: {str(slip).lower()} is still on its way. Sign for it or void it."
        )
    nothing_unsigned(table, "lid", "box_change", to=to)
    return period


def was_done(table: Table, form: str, what: str) -> Refused:
    """For a second attempt at what someone else has finished."""
    first = (
        Record.objects.in_effect().filter(table=table, form=form, is_correction=False).order_by("pk").last()
    )
    who = f" {first.author_name} was first, with {first}." if first else ""
    return Refused(f"{table} {what}.{who}")
