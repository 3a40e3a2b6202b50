"""Writing in the wheel seal register."""

from collections.abc import Sequence
from dataclasses import replace

from django.db.models import Model
from django.dispatch import receiver
from django.utils.translation import ngettext

from casino.house.roles import MANAGERS, PIT_LEADERS, Role, only
from casino.records import journal, notices
from casino.records.issuing import RecordScope, check_unclaimed, issue, require_reason
from casino.records.models import Record
from casino.records.operations import OperationContext, Pin, Signer, operation
from casino.records.record_types import lines_of
from casino.refusals import Invalid, Refused
from surveillance.seals import queries
from surveillance.seals.models import (
    MAX_SEALS,
    Condition,
    ReadingLine,
    SealClearance,
    SealLine,
    SealRemoval,
    Wheel,
)
from surveillance.seals.numbers import numbers_in, parse_numbers
from surveillance.seals.record_types import (
    SealClearanceType,
    SealPlacingType,
    SealReadingType,
    SealRemovalType,
    SealSetupType,
    hold_wheel,
)
from tables.floor.models import Table
from tables.floor.queries.periods import current_scope

SEALERS = PIT_LEADERS | {Role.SURVEILLANCE}
Source = ReadingLine.Source


@operation(MANAGERS, pin=Pin.RECENT)
def record_seals(
    ctx: OperationContext,
    *,
    table: Table,
    numbers: Sequence[str] = (),
    again: Sequence[str] = (),
    no_seals: bool = False,
) -> Record:
    """Start a wheel's register with the seals that are on it now, or with none."""
    check_unrecorded(table)
    if no_seals and any(text.strip() for text in (*numbers, *again)):
        raise Invalid("Give the numbers, or say that there are no seals, but not both.", field="no_seals")
    found = [] if no_seals else _typed_twice(numbers, again)
    if found:
        queries.check_sealable(table)
    return issue(
        ctx,
        SealSetupType,
        _scope_now(table),
        summary=f"{_count_in_words(found).capitalize()} on {table} at set-up",
        lines=[SealLine(number=number) for number in found],
        claim=_claim(table),
    )


def check_unrecorded(table: Table) -> None:
    _check_has_wheel(table)
    if queries.wheel_of(table):
        raise Refused(f"The register already has the wheel of {table}. Remove or place its seals instead.")


@operation(SEALERS)
def place_seals(
    ctx: OperationContext, *, table: Table, numbers: Sequence[str], again: Sequence[str]
) -> Record:
    check_placeable(table)
    placed, wheel = _typed_twice(numbers, again), queries.wheel_of(table)
    return issue(
        ctx,
        SealPlacingType,
        queries.reseal_scope(table, wheel.since if wheel else None),
        summary=f"{_count_in_words(placed)} put on {table}",
        lines=[SealLine(number=number) for number in placed],
        claim=_claim(table),
    )


def check_placeable(table: Table) -> None:
    _check_has_wheel(table)
    queries.check_sealable(table)
    check_unclaimed(_claim(table))


def _typed_twice(numbers: Sequence[str], again: Sequence[str]) -> list[str]:
    first = parse_numbers(numbers, field="numbers", most=MAX_SEALS)
    if not first:
        raise Invalid("Give the number of each seal.", field="numbers")
    if parse_numbers(again, field="again", most=MAX_SEALS) != first:
        raise Invalid("The two sets of numbers differ. Check each seal, zeros included.", field="again")
    return first


@operation(SEALERS)
def remove_seals(
    ctx: OperationContext,
    *,
    table: Table,
    numbers: Sequence[str] = (),
    condition: str = Condition.INTACT,
    remarks: str = "",
) -> Record:
    """Read the seals blind. A first mismatch returns a seal reading; any other reading, the removal."""
    wheel = readable_wheel(table)
    expected = queries.numbers_on(wheel)
    read = parse_numbers(numbers, field="numbers", most=MAX_SEALS)
    _check_reading(table, read, on_wheel=len(expected), condition=condition, remarks=remarks)
    if read != expected and condition == Condition.INTACT and wheel.misread is None:
        return _keep_misreading(ctx, wheel, read, remarks)

    first = [line.number for line in lines_of(wheel.misread, ReadingLine)] if wheel.misread else []
    readings = {Source.READING: first, Source.REREADING: read} if first else {Source.READING: read}
    finding = _finding(table, condition, mismatch=not set(read) <= set(expected))
    removal = issue(
        ctx,
        SealRemovalType,
        current_scope(table),
        summary=f"Seals off {table}. {finding or 'They agree with the register.'}",
        body=SealRemoval(condition=condition, agrees=read == expected),
        lines=[
            ReadingLine(source=source, number=number)
            for source, found in {Source.REGISTER: expected, **readings}.items()
            for number in found
        ],
        reason=remarks,
        claim=_claim(table),
    )
    # Held now and not when it is signed, so that voiding it or leaving it unsigned hides nothing.
    if finding:
        hold_wheel(wheel, finding, by=removal)
    return removal


def readable_wheel(table: Table) -> Wheel:
    _check_has_wheel(table)
    check_unclaimed(_claim(table))
    wheel = queries.wheel_of(table)
    if wheel is None:
        raise Refused(queries.why_not_open(table))
    if not wheel.sealed:
        raise Refused(f"The seals of {table} are already off, by {wheel.since}.")
    if wheel.held_by and wheel.held_by.form == SealRemovalType.code:
        raise Refused(
            f"{wheel.held_by} is void, but what it found stands. "
            f"A manager must clear the hold on {table} before its seals are read again."
        )
    return wheel


def _check_reading(table: Table, read: Sequence[str], *, on_wheel: int, condition: str, remarks: str) -> None:
    """No refusal here depends on whether the numbers are right, or it would be a free guess."""
    if condition not in Condition.values:
        raise Invalid("The seals are intact, broken or missing.", field="condition")
    if condition == Condition.INTACT and len(read) < on_wheel:
        raise Invalid(
            f"Give the number of every seal: {table} has {on_wheel}. If one is broken or missing, say so.",
            field="numbers",
        )
    if set(read) & numbers_in(remarks):
        raise Invalid("Keep seal numbers out of the remarks: anyone could read them there.", field="remarks")


def _keep_misreading(ctx: OperationContext, wheel: Wheel, read: Sequence[str], remarks: str) -> Record:
    # The paper's number belongs to the removal that follows.
    reading = issue(
        replace(ctx, paper=None),
        SealReadingType,
        current_scope(wheel.table),
        summary=f"The seals read on {wheel.table} did not match the register. One re-read is allowed.",
        lines=[ReadingLine(source=Source.READING, number=number) for number in read],
        reason=remarks,
    )
    journal.put(wheel, misread=reading)
    return reading


def _finding(table: Table, condition: str, *, mismatch: bool) -> str:
    faults = [] if condition == Condition.INTACT else [f"A seal on {table} was {condition}."]
    if mismatch:
        faults.append(f"A seal read on {table} does not match the register.")
    return " ".join(faults)


@operation(SEALERS)
def clear_hold(ctx: OperationContext, *, table: Table, reason: str, signer: Signer) -> Record:
    """A manager lets a held table open."""
    wheel, cause = hold_on(table)
    require_reason(reason)
    return issue(
        ctx,
        SealClearanceType,
        _scope_now(table),
        summary=f"Hold on {table} cleared",
        body=SealClearance(cause=cause, held_for=wheel.held_for),
        reason=reason,
        signer=signer,
    )


def hold_on(table: Table) -> tuple[Wheel, Record]:
    wheel = queries.wheel_of(table)
    if wheel is None or wheel.held_by is None:
        raise Refused(f"{table} is not held, so there is nothing to clear.")
    return wheel, wheel.held_by


@receiver(journal.hidden_number_written)
def report_number_in_remark(found: Sequence[tuple[Model, set[str]]], **_: object) -> None:
    """Whoever writes a seal's number in a remark learns from the mask that it is right.

    It raises an alert and refuses nothing: a refusal would also confirm the number, and leave no trace.
    """
    by = journal.current().by
    if by is None:
        return
    # Surveillance must not be able to acknowledge an alert about itself.
    to = MANAGERS if by.holds({Role.SURVEILLANCE}) else only(Role.SURVEILLANCE)
    for row, numbers in found:
        record = row if isinstance(row, Record) else getattr(row, "record", None)
        for table in queries.tables_sealed_with(numbers):
            about = f"table-{table.pk}-staff-{by.pk}"
            if not notices.open_notices().filter(kind="seal_in_remark", about=about).exists():
                text = (
                    f"The number of a seal on {table} is in a remark entered on the screen of {by}, "
                    "who can tell that from the mask. If it was a guess, have the seals changed."
                )
                notices.alert("seal_in_remark", text, to=to, record=record, about=about)


def _check_has_wheel(table: Table) -> None:
    if not table.has_wheel:
        raise Refused(f"{table} has no wheel, so it takes no seals.", field="table")


def _claim(table: Table) -> str:
    return f"seals-{table.pk}"


def _scope_now(table: Table) -> RecordScope:
    return current_scope(table) if table.pit.shift else RecordScope(None, table)


def _count_in_words(numbers: Sequence[str]) -> str:
    return ngettext("%s seal", "%s seals", len(numbers)) % (len(numbers) or "no")
