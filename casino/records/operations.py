"""What can be done to a record of any form, besides signing it."""

from casino.house.models import Staff
from casino.house.roles import PIT_DESK, WORKERS, Role
from casino.records import journal, notices, signing
from casino.records.acts import Act, Signer, operation
from casino.records.declarations import OverrideForm, VoidForm, needs_manager
from casino.records.issuing import Where, issue, require_reason
from casino.records.models import Override, Record, Status, Void
from casino.records.places import MANAGER, PLACES, WITNESS, Place
from casino.records.registry import form_of, may_read
from casino.refusals import Forbidden, Invalid, Refused

VOIDERS = PIT_DESK | {Role.SURVEILLANCE, Role.CASHIER, Role.COUNT_TEAM}


def check_readable(staff: Staff, record: Record) -> None:
    if not may_read(staff, record):
        raise Forbidden("That form cannot be shown on this sign-in.")


def check_voidable(record: Record) -> None:
    standing, advice = record.standing, form_of(record).instead_of_void
    if standing.status == Status.VOID:
        raise Refused(f"{record} is already void.")
    if standing.awaiting:
        raise Refused(f"{standing.awaiting} is already waiting on {record}. Sign that, or withdraw it.")
    if standing.status == Status.IN_EFFECT and advice:
        raise Refused(f"{record} is in effect and cannot be voided. {advice}")


def places_to_void(record: Record) -> list[Place]:
    places = list(form_of(record).void_places(record))
    if needs_manager(record):
        return [MANAGER, WITNESS] if len(places) > 1 else [MANAGER]
    return places


@operation(VOIDERS)
def void(act: Act, *, record: Record, reason: str, signer: Signer) -> Record:
    """Void a record. It keeps its number, and is void once the void's own places are signed."""
    check_readable(act.by, record)
    return begin_void(act, record, reason=reason, signer=signer)


def begin_void(act: Act, record: Record, *, reason: str, signer: Signer | None) -> Record:
    check_voidable(record)
    require_reason(reason)
    # Signed only once the target is marked: a single signature finishes it.
    voiding = issue(
        act,
        VoidForm,
        Where.of(record),
        summary=f"Voids {record}: {reason.strip()}",
        body=Void(target=record),
        reason=reason,
        places=places_to_void(record),
        author=signer.staff if signer else None,
        audience=record.audience,
    )
    for held in filter(None, [record, record.standing.partner]):
        journal.put(held.standing, awaiting=voiding)
    if signer:
        signing.sign_first_free_place(voiding, signer)
    return voiding


@operation(WORKERS)
def override(act: Act, *, record: Record, place: str, staff: Staff, reason: str, signer: Signer) -> Record:
    """A manager lets someone else finish what a dealer or inspector began."""
    check_readable(act.by, record)
    require_reason(reason)
    named = record.standing.named
    signatures = list(record.signatures.all())
    empty = [p.code for p in signing.empty_places(record, signatures)]
    if record.status != Status.PENDING or place not in named or place not in empty:
        raise Refused(f"{record} has no such empty place that is kept for a named person.", field="place")
    if staff.pk in {signature.staff_id for signature in signatures} or staff.pk == named[place]:
        raise Invalid(f"{staff} is already on {record}. Name someone else.", field="staff")
    people = {code: Staff.objects.get(pk=pk) for code, pk in named.items()}
    was, label = people[place], PLACES[place].label
    codes = signing.name_places([PLACES[code] for code in named], people | {place: staff})
    signing.check_may_be_named(record, {place: staff})
    text = f"{staff} finishes {record} as {label.lower()} in place of {was}"
    change = issue(
        act,
        OverrideForm,
        Where.of(record),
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
