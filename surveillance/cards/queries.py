"""Where each pouch is, and what a table's cards need next."""

from django.db.models import QuerySet

from casino.house.models import Day
from casino.records.models import Record, in_effect
from casino.records.notices import LooseEnd
from surveillance import tidying
from surveillance.cards.models import CardCheck, Occasion, Place, Pouch, PouchLine, Spares
from tables.floor.models import Phase, Pit, Table
from tables.floor.queries import current_shift, pending_at


def pouch_at(table: Table) -> Pouch | None:
    return Pouch.objects.select_related("opened_by__shift__day").filter(table=table).first()


def spare_packs(pit: Pit) -> int:
    return Spares.objects.filter(pit=pit).values_list("packs", flat=True).first() or 0


def usual_packs(pit: Pit | None = None) -> int:
    """How many packs most of these tables take."""
    tables = Table.objects.filter(active=True, packs__gt=0)
    packs = list((tables.filter(pit=pit) if pit else tables).values_list("packs", flat=True))
    return max(packs, key=packs.count, default=6)


def moving() -> QuerySet[PouchLine]:
    """Lines of the book that are waiting for signatures."""
    waiting = Record.objects.pending().values("pk")
    return PouchLine.objects.filter(record__in=waiting)


def at_rest(*places: str) -> QuerySet[Pouch]:
    found = Pouch.objects.filter(place__in=places).exclude(number__in=moving().values("number"))
    return found.select_related("pit", "table").order_by("number")


def drawable(table: Table) -> list[Pouch]:
    """A change of pouch gives other cards, unless the pit has no others."""
    pouches = list(at_rest(Place.PIT).filter(pit=table.pit_id, packs=table.packs))
    last = CardCheck.objects.filter(in_effect(through="record"), record__table=table).order_by("pk").last()
    changed = last.pouch_id if last and last.occasion == Occasion.CHANGE else None
    return [pouch for pouch in pouches if pouch.pk != changed] or pouches


def is_checked_on(pouch: Pouch, day: Day) -> bool:
    """Or since, for an opening from paper. By date, which a withdrawn day shares with the true one."""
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
    """By table. Cards checked on an earlier day count as only drawn once their table is closed."""
    rows = Pouch.objects.filter(place=Place.TABLE).values_list(
        "table",
        "table__phase",
        "opened_by__shift__day__date",
        "table__pit__shift__day__date",
        "table__period__shift__day__date",
    )
    return {
        table: "checked" if on and (phase != Phase.CLOSED or on == max(filter(None, days))) else "drawn"
        for table, phase, on, *days in rows
    }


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
    table, check = pouch.table, pouch.opened_by
    if table is None or check is None or (shift := tidying.last_used(table, check)) is None:
        return None
    text = f"The cards of pouch {pouch} were left unsealed at {table} while it was closed."
    subject = f"cards-out-{check.pk}-{table.period_id or 0}"
    return LooseEnd("cards_left_out", subject, text, shift, table.pk)
