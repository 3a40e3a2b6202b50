"""Where each wheel stands. The number of a seal in place is masked wherever it is shown."""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import F, Q, QuerySet
from django.dispatch import receiver

from casino.house import remarks, rows
from casino.house.models import Day, Shift
from casino.house.remarks import MASK
from casino.records.issuing import RecordScope
from casino.records.models import Record, Status
from casino.records.notices import LooseEnd
from casino.refusals import Refused
from surveillance.seals.models import ReadingLine, Seal, SealLine, Wheel
from tables.floor.models import Phase, Table
from tables.floor.queries.periods import closed_scope, current_scope, pending_at


def wheel_of(table: Table) -> Wheel | None:
    return next(iter(rows.where(Wheel, table_id=table.pk)), None)


def wheel_tables() -> QuerySet[Table]:
    return Table.objects.filter(active=True, has_wheel=True)


def numbers_on(wheel: Wheel) -> list[str]:
    return sorted(wheel.seals.filter(in_place=True).values_list("number", flat=True))


def usual_count(table: Table) -> int:
    """How many seals were last put on this wheel."""
    last = SealLine.objects.filter(record__table=table).order_by("-pk").first()
    return SealLine.objects.filter(record=last.record_id).count() if last else 2


def state_name(sealed: bool, held_by: int | None) -> str:
    return "held" if held_by else "sealed" if sealed else "unsealed"


def states() -> dict[int, str]:
    """By table id. A wheel that is not in the register is left out."""
    return {table: state_name(sealed, held_by) for table, sealed, held_by in _wheels()}


@rows.prepared
def _wheels() -> QuerySet[Any]:
    return Wheel.objects.filter(table__has_wheel=True).values_list("table", "sealed", "held_by")


def why_not_open(table: Table) -> str:
    wheel = wheel_of(table)
    # A hold outlasts a change of set-up, or taking the wheel off the table would lift it.
    if wheel and wheel.held_by_id:
        return f"{table} is held. {wheel.held_for} A manager must clear it, with a reason."
    if not table.has_wheel:
        return ""
    if waiting := pending_at(table, "seal_removal", "seal_placing").first():
        return f"{waiting} for {table} is waiting for signatures. Sign it or void it."
    if wheel is None:
        return f"The register has no seals for {table}. A manager records those on its wheel, or none."
    if wheel.sealed:
        return f"The wheel of {table} is sealed. The pit boss and surveillance remove its seals first."
    return ""


def check_sealable(table: Table) -> None:
    if table.phase != Phase.CLOSED:
        raise Refused(f"{table} is not closed. Close it before its wheel is sealed.")
    if Wheel.objects.filter(table=table, sealed=True).exists():
        raise Refused(f"The wheel of {table} is already sealed. To change its seals, remove them first.")


def reseal_scope(table: Table, opened_by: Record | None) -> RecordScope:
    """The shift in which the table closed, or the present one if it was unsealed later and never opened."""
    if table.pit.shift is None and table.period is None:
        return RecordScope(None, table)
    closed = closed_scope(table)
    if opened_by and opened_by.shift and closed.shift and opened_by.shift.order > closed.shift.order:
        return current_scope(table)
    return closed


def last_used_shift(table: Table, opened_by: Record) -> Shift | None:
    """The shift that answers for a wheel or pouch left open: the later of its opening and its last play."""
    shifts = filter(None, [opened_by.shift, table.period.shift if table.period else None])
    return max(shifts, key=lambda shift: shift.order, default=None)


def loose_ends(day: Day) -> list[LooseEnd]:
    """Closed wheels left unsealed, and misreadings never read again, from this day or an earlier one."""
    wheels = Wheel.objects.filter(table__in=wheel_tables(), table__phase=Phase.CLOSED).order_by("pk")
    wheels = wheels.select_related("table__period__shift__day", "since__shift__day", "misread__shift__day")
    found = (_not_read_again(wheel) if wheel.sealed else _left_unsealed(wheel, day) for wheel in wheels)
    return [end for end in found if end and end.shift.day.date <= day.date]


def _left_unsealed(wheel: Wheel, day: Day) -> LooseEnd:
    table = wheel.table
    shift = last_used_shift(table, wheel.since) or day.shifts.order_by("-position")[0]
    subject = f"unsealed-{wheel.since_id}-{table.period_id or 0}"
    text = f"The wheel of {table} was left unsealed while closed."
    return LooseEnd("unsealed", subject, text, shift, table.pk)


def _not_read_again(wheel: Wheel) -> LooseEnd | None:
    misread = wheel.misread
    if misread is None or misread.shift is None or wheel.held_by_id:
        return None
    text = f"The seals of {wheel.table} did not match on {misread}, and have not been removed since."
    return LooseEnd("seal", f"misread-{misread.pk}", text, misread.shift, wheel.pk)


@receiver(remarks.hidden_numbers_requested)
def hidden_numbers(**_: object) -> list[str]:
    """Those in place, or on a placing that is not signed yet. Plain SQL, because most pages need them."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT number FROM seal WHERE in_place UNION ALL SELECT number FROM seal_line "
            "WHERE record_id IN (SELECT record_id FROM standing WHERE status = 'pending')"
        )
        return [number for (number,) in cursor.fetchall()]


def tables_sealed_with(numbers: set[str]) -> list[Table]:
    """Including those whose placing is not signed yet."""
    on_wheels = Seal.objects.filter(in_place=True, number__in=numbers).values("wheel")
    unsigned = SealLine.objects.filter(record__standing__status=Status.PENDING, number__in=numbers)
    return list(Table.objects.filter(Q(pk__in=on_wheels) | Q(pk__in=unsigned.values("record__table"))))


def unmasked() -> Q:
    """The lines that `mask` leaves as they are."""
    in_place = Seal.objects.filter(in_place=True).values("number")
    return Q(record__table__wheel__removal__gte=F("record")) & ~Q(number__in=in_place)


def mask(lines: Sequence[SealLine | ReadingLine]) -> None:
    """Mask every number written since the wheel's last removal, and any that is on some wheel now.

    Wrong readings and void forms are masked too: they are often right in all but one digit.
    """
    records = Record.objects.filter(pk__in={line.record_id for line in lines})
    removed = set(records.filter(table__wheel__removal__gte=F("pk")).values_list("pk", flat=True))
    in_place = set(Seal.objects.filter(in_place=True).values_list("number", flat=True))
    for line in lines:
        if line.record_id not in removed or line.number in in_place:
            line.number = MASK
