"""Filling a record's signature slots: by signing, by attesting, or by saying that nobody was there."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial

from casino.house import rows
from casino.house.models import Staff
from casino.house.queries import active_staff, require
from casino.house.roles import MANAGERS, PIT_LEADERS, WORKERS, Role, in_words
from casino.records import effects, journal, notices, pins
from casino.records.models import Record, Signature, Standing, Status
from casino.records.operations import OperationContext, Signer, operation
from casino.records.record_types import RECORD_TYPES, may_read, may_sign, record_type_of
from casino.records.slots import SLOTS, WITNESS, SignatureSlot, Vacancies
from casino.refusals import Forbidden, Invalid, Refused

Manner = Signature.Manner
MAX_TOGETHER = 200


class AlreadySigned(Refused):
    code = "already_signed"


@dataclass(frozen=True)
class Shown:
    """A record as the signer saw it."""

    id: int
    digest: str

    @classmethod
    def of(cls, record: Record) -> "Shown":
        return cls(record.pk, record.digest)


@dataclass(frozen=True)
class ShownPlace:
    """One slot, by its code, on these records."""

    place: str
    shown: Sequence[Shown]


def all_slots(record: Record, signatures: Sequence[Signature]) -> list[SignatureSlot]:
    """Its slots, with one for a witness when "nobody available" would leave fewer than two people."""
    slots = [SLOTS[code] for code in record.place_codes.split()]
    empty = sum(signature.manner == Manner.NOBODY for signature in signatures)
    return [*slots, WITNESS] if empty and len(slots) - empty < 2 else slots


def empty_slots(record: Record, signatures: Sequence[Signature]) -> list[SignatureSlot]:
    filled = {signature.place for signature in signatures}
    return [slot for slot in all_slots(record, signatures) if slot.code not in filled]


def slots_due(record: Record, signatures: Sequence[Signature]) -> list[SignatureSlot]:
    """The empty slots that can be signed right now."""
    standing = record.standing
    if standing.status != Status.PENDING or standing.blocked or standing.awaiting_id:
        return []
    empty = empty_slots(record, signatures)
    return empty[:1] if _waits_for_first(record, signatures) else empty


def vacancies(record: Record, signatures: Sequence[Signature], people: Iterable[Staff]) -> Vacancies:
    """`people` is `active_staff()`, which several records can share."""
    signed = {signature.staff_id for signature in signatures if signature.staff_id}
    empty, allows = empty_slots(record, signatures), partial(may_sign, record=record)
    return Vacancies(empty, record.standing.named, signed, people, allows)


def check_may_be_named(record: Record, named: Mapping[str, Staff | None]) -> None:
    """Keeping a slot for someone, like their signature, can leave nobody free to give an approval."""
    if not any(SLOTS[code].approval for code in record.place_codes.split()):
        return
    for code, staff in named.items():
        if staff is not None and code in record.place_codes.split():
            slot = SLOTS[code]
            empty = vacancies(record, rows.where(Signature, record_id=record.pk), active_staff())
            stranded = empty.without_name(slot).stranded_by(staff, slot)
            if stranded and stranded.approval:
                raise _needed_elsewhere(record, staff, slot, stranded)


def name_slots(slots: Sequence[SignatureSlot], named: Mapping[str, Staff | None]) -> str:
    """Keep slots for the people who began a procedure."""
    kept = {slot: staff for slot in slots if (staff := named.get(slot.code))}
    for slot, staff in kept.items():
        _check_admitted(slot, staff, field=slot.code)
    if len(set(kept.values())) < len(kept):
        raise Invalid("Nobody fills two places on one form. Name a different person for each.")
    return " ".join(f"{slot.code}={staff.pk}" for slot, staff in kept.items())


@operation(WORKERS)
def sign(ctx: OperationContext, *, shown: Sequence[Shown], place: str, signer: Signer) -> list[Record]:
    """One PIN signs the same slot on all the records shown together, or on none of them."""
    records = _read(ctx, shown)
    unsigned = [record for record in records if not _signed_as_author(record, place, signer.staff)]
    _check_together(unsigned, shown)
    for record in unsigned:
        _fill(record, _signature(place, signer.staff), signer.staff)
    return records


@operation(WORKERS)
def sign_several(ctx: OperationContext, *, places: Sequence[ShownPlace], signer: Signer) -> list[Record]:
    """One PIN signs a slot of its own on each of several forms, or on none of them."""
    if not 1 <= sum(len(each.shown) for each in places) <= MAX_TOGETHER:
        raise Invalid(f"Sign from 1 to {MAX_TOGETHER} forms together.")
    signed = [r for each in places for r in sign(ctx, shown=each.shown, place=each.place, signer=signer)]
    return sorted(signed, key=lambda record: record.pk)


def sign_as_authors(pair: Sequence[Record]) -> None:
    """The PINs that handed in two blind counts which agree stand as their authors' signatures on both.

    An author who has since lost the slot, or the role, is passed over.
    """
    for author in [rows.by_key(Staff, record.author_id) for record in pair]:
        records = [rows.by_key(Record, record.pk) for record in pair]
        for slot in [SLOTS[code] for code, key in records[0].standing.named.items() if key == author.pk]:
            given = [(record, rows.where(Signature, record_id=record.pk)) for record in records]
            if all(vacancies(*each, active_staff()).is_open_to(author, slot) for each in given):
                for record in records:
                    signature = _signature(slot.code, author)
                    signature.reason = "signed with the count"
                    _fill(record, signature, author)


def _signed_as_author(record: Record, place: str, staff: Staff) -> bool:
    """Whether their signature came with the second of two counts. To give it again changes nothing."""
    if not record.standing.partner_id or record.status == Status.VOID:
        return False
    paired_at = max(record.entry, rows.by_key(Record, record.standing.partner_id).entry)
    return bool(rows.where(Signature, record_id=record.pk, place=place, staff_id=staff.pk, entry=paired_at))


@operation(WORKERS)
def mark_nobody(
    ctx: OperationContext, *, shown: Sequence[Shown], place: str, reason: str, signer: Signer
) -> list[Record]:
    """Say that nobody is there to fill a slot. Two different people must still sign."""
    require(signer.staff, PIT_LEADERS | {Role.SURVEILLANCE})
    records = _load(ctx, shown)
    for record in records:
        signatures = list(record.signatures.all())
        others = len(record.place_codes.split()) - 1 - sum(s.manner == Manner.NOBODY for s in signatures)
        fewest = 2 if WITNESS.code in record.place_codes.split() else 1
        if _slot(place).approval or others < fewest:
            raise Refused(
                f"{record} cannot do without its {_slot(place).label.lower()}. Find one, or void it."
            )
        if place in record.standing.named:
            raise Refused(
                f"That place on {record} is kept for a named person. A manager can attest for them."
            )
        signature = Signature(place=place, manner=Manner.NOBODY, vouched_by=str(signer.staff), reason=reason)
        signature.voucher = signer.staff
        _fill_by_exception(record, signature, None, f"no {_slot(place).label.lower()} was available")
    return records


@operation(WORKERS)
def attest(
    ctx: OperationContext,
    *,
    shown: Sequence[Shown],
    place: str,
    absent: Staff,
    reason: str,
    manager: Signer,
    witness: Signer,
) -> list[Record]:
    """A manager and a witness vouch for a signer who did the work and has gone home."""
    require(manager.staff, MANAGERS)
    require(witness.staff, WORKERS)
    if len({absent, manager.staff, witness.staff}) < 3:
        raise Invalid("The absent signer, the manager and the witness are three different people.")
    if _slot(place).approval:
        raise Refused(f"The place of the {_slot(place).label.lower()} is signed in person.")
    records = _load(ctx, shown)
    vouched_by = f"{manager.staff} and {witness.staff}"
    # They did the work while they held their roles, even if they have left since.
    absent = copy(absent)
    absent.active = True
    for record in records:
        signature = _signature(place, absent)
        signature.manner, signature.vouched_by, signature.reason = Manner.ATTESTED, vouched_by, reason
        signature.voucher, signature.witness = manager.staff, witness.staff
        _fill_by_exception(record, signature, absent, f"{vouched_by} attested for {absent}")
    return records


def sign_first_free_slot(record: Record, signer: Signer) -> None:
    slots = [SLOTS[code] for code in record.place_codes.split()]
    admitted = [slot for slot in slots if slot.admits(signer.staff)]
    empty = vacancies(record, [], active_staff())
    slot = [*(slot for slot in admitted if empty.is_open_to(signer.staff, slot)), *admitted, *slots][0]
    _fill(record, _signature(slot.code, signer.staff), signer.staff)


def _slot(code: str) -> SignatureSlot:
    if code not in SLOTS:
        raise Invalid(f"No form has a place called “{code}”.", field="place")
    return SLOTS[code]


def _load(ctx: OperationContext, shown: Sequence[Shown]) -> list[Record]:
    records = _read(ctx, shown)
    _check_together(records, shown)
    return records


def _read(ctx: OperationContext, shown: Sequence[Shown]) -> list[Record]:
    digests = {seen.id: seen.digest for seen in shown}
    if not 1 <= len(digests) <= MAX_TOGETHER:
        raise Invalid(f"Sign from 1 to {MAX_TOGETHER} forms together.")
    records = [record for key in sorted(digests) if 0 < key < 2**63 for record in rows.where(Record, id=key)]
    if len(records) < len(digests) or not all(may_read(ctx.by, record) for record in records):
        raise Forbidden("One of these forms does not exist, or your role may not see it.")
    for record in records:
        record.standing = rows.by_key(Standing, record.pk)
        if record.digest != digests[record.pk]:
            raise Refused(f"{record} is not the form that was shown. Open it again, and read it.")
    return records


def _check_together(records: Sequence[Record], shown: Sequence[Shown]) -> None:
    keys = {seen.id for seen in shown}
    for record in records:
        _check_signable(record)
        if record.standing.partner_id and record.standing.partner_id not in keys:
            raise Refused(f"{record} and {record.standing.partner} are signed together. Open them both.")


def _check_signable(record: Record) -> None:
    standing = record.standing
    if standing.status == Status.VOID:
        raise Refused(f"{record} is void, so it cannot be signed.")
    if standing.status == Status.IN_EFFECT:
        raise AlreadySigned(f"{record} is already fully signed.")
    if standing.awaiting_id:
        raise Refused(f"{record} is being voided. Sign {standing.awaiting}, or withdraw that first.")
    if standing.blocked:
        raise Refused(f"{record} cannot be signed yet. {standing.blocked}")


def _signature(place: str, staff: Staff) -> Signature:
    manner = Manner.SIGNED if _slot(place).is_for(staff) else Manner.STOOD_IN
    return Signature(
        place=place, manner=manner, staff=staff, staff_number=staff.number, staff_name=staff.name
    )


def _fill_by_exception(record: Record, signature: Signature, staff: Staff | None, what: str) -> None:
    if not signature.reason.strip():
        raise Invalid("Give the reason.", field="reason")
    given = list(record.signatures.all())
    in_person = any(each.manner in (Manner.SIGNED, Manner.STOOD_IN) for each in given)
    if not in_person and len(empty_slots(record, [*given, signature])) == 0:
        raise Refused(f"At least one place on {record} is signed in person. If nobody can, void it.")
    notices.raise_exception(signature.manner, f"On {record}, {what}: {signature.reason}", record=record)
    _fill(record, signature, staff)


def _fill(record: Record, signature: Signature, staff: Staff | None) -> None:
    signatures = rows.where(Signature, record_id=record.pk)
    slot = _slot(signature.place)
    if staff is not None:
        _check_reader(record, staff)
        _check_person(record, slot, staff, signatures)
    _check_slot(record, slot, signatures)
    record_type_of(record).check_signature(record, slot.code, staff)
    if staff and (stranded := vacancies(record, signatures, active_staff()).stranded_by(staff, slot)):
        raise _needed_elsewhere(record, staff, slot, stranded)
    signature.record, signature.digest, signature.at = record, record.digest, journal.current().now
    signatures.append(journal.add(signature))
    vouchers = [person for person in (signature.voucher, signature.witness) if person]
    pins.report_doubtful_pins(record, vouchers or filter(None, [staff]))
    if empty_slots(record, signatures):
        effects.record_changed.send(None, record=record, place=slot.code)
    else:
        effects.take_effect(record)


def _check_reader(record: Record, staff: Staff) -> None:
    if not may_sign(staff, record):
        readers = in_words(RECORD_TYPES[record.audience].readers & WORKERS)
        raise Forbidden(
            f"{staff} may not read this form, and so cannot sign its void. That is for the {readers}.",
            field="signer",
        )


def _waits_for_first(record: Record, signatures: Sequence[Signature]) -> bool:
    return record_type_of(record).first_signs_first and not signatures and not record.is_correction


def _check_slot(record: Record, slot: SignatureSlot, signatures: Sequence[Signature]) -> None:
    empty = empty_slots(record, signatures)
    if taken := next((s for s in signatures if s.place == slot.code), None):
        who = taken.staff_name or "“nobody available”"
        raise AlreadySigned(f"The {slot.label.lower()}'s place on {record} is already filled, by {who}.")
    if slot not in empty:
        wanted = ", ".join(each.label.lower() for each in empty)
        raise Invalid(f"{record} has no place for a {slot.label.lower()}. It needs: {wanted}.", field="place")
    if _waits_for_first(record, signatures) and slot is not empty[0]:
        raise Refused(f"The {empty[0].label.lower()} signs {record} first.")


def _check_person(record: Record, slot: SignatureSlot, staff: Staff, signatures: Sequence[Signature]) -> None:
    if mine := next((s for s in signatures if s.staff_id == staff.pk), None):
        raise AlreadySigned(
            f"{staff} has already signed {record} as {SLOTS[mine.place].label.lower()}. "
            "Nobody fills two places on one form: ask someone else."
        )
    _check_admitted(slot, staff, field="signer")
    named = record.standing.named
    if named.get(slot.code, staff.pk) != staff.pk:
        raise Refused(
            f"{Staff.objects.get(pk=named[slot.code])} began {record} as {slot.label.lower()} "
            "and finishes it. Only a manager's override changes that."
        )
    if slot.code not in named and staff.pk in named.values():
        raise Refused(f"{staff} has another place on {record}. Nobody fills two places on one form.")


def _needed_elsewhere(record: Record, staff: Staff, slot: SignatureSlot, stranded: SignatureSlot) -> Refused:
    advice = "" if slot.approval else ", or mark that place “Nobody available”"
    return Refused(
        f"{staff} is needed as {stranded.label.lower()} on {record}: nobody else is free to sign there. "
        f"Ask someone else to be the {slot.label.lower()}{advice}."
    )


def _check_admitted(slot: SignatureSlot, staff: Staff, *, field: str) -> None:
    if not slot.admits(staff):
        barred = f", and not for {in_words(slot.barred)}" if staff.holds(slot.barred) else ""
        raise Forbidden(
            f"{staff} cannot sign as {slot.label.lower()}. "
            f"That place is for the {in_words(slot.roles | slot.stand_ins)}{barred}.",
            field=field,
        )
