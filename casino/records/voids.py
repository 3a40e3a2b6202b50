"""Voiding a record, and letting someone else finish one. Both are records about another record."""

from collections.abc import Sequence

from casino.house.models import Staff
from casino.house.roles import EVERYONE, WORKERS
from casino.records import effects, journal, notices, signing
from casino.records.issuing import RecordScope, issue, require_reason
from casino.records.models import Override, Record, Status, Void
from casino.records.operations import OperationContext, Signer, operation
from casino.records.record_types import RecordType, body_of, check_readable, is_settled, record_type_of
from casino.records.slots import MANAGER, SLOTS, VOIDER, WITNESS, SignatureSlot
from casino.refusals import Invalid, Refused

REGISTER = "Voids and overrides"
VOIDERS = VOIDER.roles


class VoidType(RecordType):
    code = "void"
    title = "Void"
    register = REGISTER
    # Each void takes its audience from the record that it voids.
    readers = EVERYONE
    signed_by_readers = True
    body = Void
    # The void of a slip that was refused says by whom.
    staff_named_in = ("reason",)
    slots = (VOIDER, WITNESS)
    # What it voids decides whether it takes a manager.
    housekeeping = True
    void_is_exception = False
    instead_of_void = "Reissue the form that it voided."

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (VOIDER,)

    def on_effect(self, record: Record) -> None:
        target = body_of(record, Void).target
        if needs_manager(target) and MANAGER.code not in record.place_codes.split():
            raise Refused(
                f"{target} has been counted since, so a manager must sign. Withdraw {record} first."
            )
        effects.carry_out_void(target, by=record)

    def on_abandon(self, record: Record) -> None:
        target = body_of(record, Void).target
        for held in filter(None, [target, target.standing.partner]):
            journal.put(held.standing, awaiting=None)


class OverrideType(RecordType):
    code = "override"
    title = "Change of staff"
    register = REGISTER
    readers = EVERYONE
    body = Override
    staff_named_in = ("was", "now")
    slots = (MANAGER,)
    housekeeping = True


def needs_manager(record: Record) -> bool:
    record_type = record_type_of(record)
    reported = record.status == Status.IN_EFFECT and any(
        shift.day.reported_in.signed_off for shift in record_type.touches(record)
    )
    return reported or is_settled(record)


def check_voidable(record: Record) -> None:
    standing, advice = record.standing, record_type_of(record).instead_of_void
    if standing.status == Status.VOID:
        raise Refused(f"{record} is already void.")
    if standing.awaiting:
        raise Refused(f"{standing.awaiting} is already waiting on {record}. Sign that, or withdraw it.")
    if standing.status == Status.IN_EFFECT and advice:
        raise Refused(f"{record} is in effect and cannot be voided. {advice}")


def slots_to_void(record: Record) -> list[SignatureSlot]:
    slots = list(record_type_of(record).void_slots(record))
    if needs_manager(record):
        return [MANAGER, WITNESS] if len(slots) > 1 else [MANAGER]
    return slots


@operation(VOIDERS)
def void(ctx: OperationContext, *, record: Record, reason: str, signer: Signer) -> Record:
    """Void a record. It keeps its number, and is void once the void's own slots are signed."""
    check_readable(ctx.by, record)
    return begin_void(ctx, record, reason=reason, signer=signer)


def begin_void(ctx: OperationContext, record: Record, *, reason: str, signer: Signer | None) -> Record:
    check_voidable(record)
    require_reason(reason)
    # Signed only once the target is marked: a single signature finishes it.
    voiding = issue(
        ctx,
        VoidType,
        RecordScope.of(record),
        summary=f"Voids {record}: {reason.strip()}",
        body=Void(target=record),
        reason=reason,
        slots=slots_to_void(record),
        author=signer.staff if signer else None,
        audience=record.audience,
    )
    for held in filter(None, [record, record.standing.partner]):
        journal.put(held.standing, awaiting=voiding)
    if signer:
        signing.sign_first_free_slot(voiding, signer)
    return voiding


@operation(WORKERS)
def override(
    ctx: OperationContext, *, record: Record, place: str, staff: Staff, reason: str, signer: Signer
) -> Record:
    """A manager lets someone else finish what a dealer or inspector began."""
    check_readable(ctx.by, record)
    require_reason(reason)
    named = record.standing.named
    signatures = list(record.signatures.all())
    empty = [p.code for p in signing.empty_slots(record, signatures)]
    if record.status != Status.PENDING or place not in named or place not in empty:
        raise Refused(f"{record} has no such empty place that is kept for a named person.", field="place")
    if why := record_type_of(record).why_no_override(record, place):
        raise Refused(why)
    if staff.pk in {signature.staff_id for signature in signatures} or staff.pk == named[place]:
        raise Invalid(f"{staff} is already on {record}. Name someone else.", field="staff")
    people = {code: Staff.objects.get(pk=pk) for code, pk in named.items()}
    was, label = people[place], SLOTS[place].label
    codes = signing.name_slots([SLOTS[code] for code in named], people | {place: staff})
    signing.check_may_be_named(record, {place: staff})
    text = f"{staff} finishes {record} as {label.lower()} in place of {was}"
    change = issue(
        ctx,
        OverrideType,
        RecordScope.of(record),
        summary=text,
        body=Override(target=record, place=label, was=str(was), now=str(staff)),
        reason=reason,
        signer=signer,
        audience=record.audience,
    )
    for changed in filter(None, [record, record.standing.partner]):
        journal.put(changed.standing, named_codes=codes)
    notices.raise_exception("override", f"{text}: {reason}", record=change)
    return change
