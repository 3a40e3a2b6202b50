"""Where each pouch is, and what a table's cards need next."""

from typing import Any

from django.db.models import QuerySet

from casino.house import rows
from casino.house.models import Day, Shift
from casino.records.models import Record, in_effect
from casino.records.notices import LooseEnd
from casino.refusals import Refused
from surveillance.cards.models import CardCheck, Occasion, Place, Pouch, PouchLine, PouchSeal, Spares
from surveillance.seals.queries import last_used_shift
from tables.floor.models import Phase, Pit, Table
from tables.floor.queries.periods import current_shift, pending_at


def pouch_at(table: Table) -> Pouch | None:
    return Pouch.objects.select_related("opened_by__shift__day").filter(table=table).first()


def spare_packs(pit: Pit) -> int:
    return Spares.objects.filter(pit=pit).values_list("packs", flat=True).first() or 0


def card_tables() -> QuerySet[Table]:
    return Table.objects.filter(active=True, packs__gt=0)


def usual_packs(pit: Pit | None = None) -> int:
    """How many packs most of these tables take."""
    tables = card_tables()
    packs = list((tables.filter(pit=pit) if pit else tables).values_list("packs", flat=True))
    return max(packs, key=packs.count, default=6)


def latest_shift() -> Shift | None:
    shifts = [pit.shift for pit in Pit.objects.select_related("shift__day") if pit.shift]
    return max(shifts, key=lambda shift: shift.order, default=None)


def pending_lines() -> QuerySet[PouchLine]:
    """Lines of the book that are waiting for signatures."""
    waiting = Record.objects.pending().values("pk")
    return PouchLine.objects.filter(record__in=waiting)


def at_rest(*places: str) -> QuerySet[Pouch]:
    """The pouches in these places that no pending form is about to move."""
    found = Pouch.objects.filter(place__in=places).exclude(number__in=pending_lines().values("number"))
    return found.select_related("pit", "table").order_by("number")


def drawable(table: Table) -> list[Pouch]:
    """The pouch that has just been changed is left out, unless the pit has no other."""
    pouches = list(at_rest(Place.PIT).filter(pit=table.pit_id, packs=table.packs))
    last = CardCheck.objects.filter(in_effect(through="record"), record__table=table).order_by("pk").last()
    changed = last.pouch_id if last and last.occasion == Occasion.CHANGE else None
    return [pouch for pouch in pouches if pouch.pk != changed] or pouches


def check_at_rest(number: str, *, field: str) -> None:
    if line := pending_lines().filter(number=number).first():
        raise Refused(f"Pouch {number} is on {line.record}. Sign that or void it first.", field=field)


def check_unused(number: str, *, field: str) -> None:
    if used := PouchSeal.objects.filter(number=number).first():
        advice = "Use a new seal." if field == "seal" else f"If this is that pouch, enter it as {used.pouch}."
        raise Refused(f"Pouch {used.pouch} has already been sealed under {number}. {advice}", field=field)


def check_spares(pit: Pit, leaving: int) -> None:
    if leaving > (held := spare_packs(pit)):
        raise Refused(f"By the book, the spare packs in {pit} come to {held}.", field="spare_packs")


def is_checked_on(pouch: Pouch, day: Day) -> bool:
    """A later day counts too, for an opening from paper. Dates are compared, as a day may be withdrawn."""
    return bool(pouch.opened_by and pouch.opened_by.shift and pouch.opened_by.shift.day.date >= day.date)


def occasions(table: Table, pouch: Pouch) -> list[Occasion]:
    """The checks that can be made now, the likeliest first."""
    if pouch.opened_by is None:
        return [Occasion.OPENING]
    if table.phase == Phase.CLOSED:
        today = current_shift(table).day
        if is_checked_on(pouch, today):
            return [Occasion.CLOSE]
        played_today = table.period and table.period.shift.day_id == today.pk
        return [Occasion.CLOSE, Occasion.OPENING] if played_today else [Occasion.OPENING, Occasion.CLOSE]
    if table.phase == Phase.CLOSING:
        return [Occasion.CLOSE]
    if table.phase == Phase.OPENING:
        return [Occasion.DAMAGE]
    return [Occasion.CHANGE, Occasion.DAMAGE, Occasion.CLOSE]


def states() -> dict[int, str]:
    """By table id. Cards checked on an earlier day count as only drawn once their table is closed."""
    return {
        table: "checked" if on and (phase != Phase.CLOSED or on == max(filter(None, days))) else "drawn"
        for table, phase, on, *days in _at_tables()
    }


@rows.prepared
def _at_tables() -> QuerySet[Any]:
    return Pouch.objects.filter(place=Place.TABLE).values_list(
        "table",
        "table__phase",
        "opened_by__shift__day__date",
        "table__pit__shift__day__date",
        "table__period__shift__day__date",
    )


def why_not_open(table: Table, day: Day) -> str:
    if not table.packs:
        return ""
    pouch = pouch_at(table)
    if pouch is None:
        return f"{table} has no cards. Draw a pouch for it, and check the cards."
    if waiting := pending_at(table, "card_check").first():
        return f"{waiting} for {table} is waiting for signatures. Sign it or void it."
    if pouch.opened_by is None:
        return f"Pouch {pouch} at {table} has not been checked. Fill in the card control form."
    if not is_checked_on(pouch, day):
        return f"The cards at {table} were checked on another gaming day. Check them again for {day}."
    return ""


def loose_ends(day: Day) -> list[LooseEnd]:
    """Pouches left open on closed tables, from this day or an earlier one."""
    pouches = Pouch.objects.filter(place=Place.TABLE, table__phase=Phase.CLOSED).order_by("table")
    found = map(left_out, pouches.select_related("table__period__shift__day", "opened_by__shift__day"))
    return [end for end in found if end and end.shift.day.date <= day.date]


def left_out(pouch: Pouch) -> LooseEnd | None:
    """The loose end for a pouch that lies open at a closed table."""
    table, check = pouch.table, pouch.opened_by
    if table is None or check is None or (shift := last_used_shift(table, check)) is None:
        return None
    text = f"The cards of pouch {pouch} were left unsealed at {table} while it was closed."
    subject = f"cards-out-{check.pk}-{table.period_id or 0}"
    return LooseEnd("cards_left_out", subject, text, shift, table.pk)
