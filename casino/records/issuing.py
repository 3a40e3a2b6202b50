"""Issuing a record: giving it its serial, and writing its rows."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Model
from django.utils import timezone

from casino.house import rows
from casino.house.models import Currency, House, Shift, Staff
from casino.records import canonical, effects, journal, signing
from casino.records.models import Body, Book, Line, PieceLine, Record, Standing, Status
from casino.records.operations import OperationContext, Paper, Signer
from casino.records.record_types import RECORD_TYPES, RecordType
from casino.records.slots import MANAGER, SignatureSlot
from casino.refusals import Invalid, Refused

CLOCK_SLACK = timedelta(minutes=5)


@dataclass(frozen=True)
class RecordScope:
    """What a record belongs to."""

    shift: Shift | None
    table: Model | None = None
    period: Model | None = None
    # The period has ended or the day is signed off, so a form that changes its results takes a manager.
    late: bool = False

    @classmethod
    def of(cls, record: Record) -> "RecordScope":
        return cls(record.shift, record.table, record.period)


NO_SHIFT = RecordScope(None)


def issue(
    ctx: OperationContext,
    type_class: type[RecordType],
    scope: RecordScope,
    *,
    summary: str,
    body: Body | None = None,
    lines: Sequence[Line] = (),
    pieces: Mapping[str, Mapping[int, int]] | None = None,
    currency: Currency | None = None,
    amount: int | None = None,
    reason: str = "",
    claim: str | None = None,
    slots: Sequence[SignatureSlot] | None = None,
    named: Mapping[str, Staff | None] | None = None,
    replaces: Record | None = None,
    author: Staff | None = None,
    signer: Signer | None = None,
    audience: str = "",
    concealed: bool = False,
) -> Record:
    """Write a record. It takes effect when its slots are filled, at once if it has none.

    `claim` names what it is about, so that only one such form is pending at a time. Replacing a record
    that is in effect is a correction, which a manager and a witness sign. Replacing a void one is a reissue,
    which keeps its paper number and time. A `signer` fills a slot straight away.
    """
    record_type, paper = RECORD_TYPES[type_class.code], paper_of(ctx, replaces)
    late = scope.late and not record_type.housekeeping
    is_correction = replaces is not None and replaces.status == Status.IN_EFFECT
    slots = list(record_type.slots_in(House.get()) if slots is None else slots)
    if replaces is not None:
        _check_replaceable(replaces, record_type, reason=reason)
    if is_correction:
        slots, claim, named = list(record_type.correction_slots), None, None
    elif late and MANAGER not in slots:
        slots.append(MANAGER)
    elif not (late or record_type.housekeeping):
        check_day_is_open(scope.shift)
    check_unclaimed(claim)
    if paper:
        _check_paper(paper, record_type, ctx.now, replaces)

    serial = next_serial(record_type)
    author = author or (signer.staff if signer else ctx.by)
    record = Record(
        form=record_type.code,
        serial=serial,
        label=f"{record_type.title} {serial}",
        audience=audience or record_type.code,
        shift=scope.shift,
        table=scope.table,  # type: ignore[misc]
        period=scope.period,
        happened_at=paper.happened_at if paper else ctx.now,
        recorded_at=ctx.now,
        author=author,
        author_name=str(author),
        key=ctx.key,
        paper_number=paper.number if paper else "",
        replaces=replaces,
        is_correction=is_correction,
        is_late=late and not is_correction,
        reason=reason.strip(),
        place_codes=" ".join(slot.code for slot in slots),
        summary=summary,
        currency=currency,
        amount=amount,
        salt=secrets.token_hex(16),
    )
    parts: list[Body | Line] = [*([body] if body else []), *lines, *_piece_lines(pieces or {})]
    named_codes = signing.name_slots(slots, named) if named else ""
    write_record(record, parts, claim=claim, concealed=concealed, named_codes=named_codes)
    if named:
        signing.check_may_be_named(record, named)
    if replaces is not None:
        _link(replaces, record)
    if not slots:
        effects.take_effect(record)
    elif signer:
        signing.sign_first_free_slot(record, signer)
    return record


def write_record(record: Record, parts: Sequence[Body | Line], **standing: object) -> None:
    record.digest = digest_of(record, parts)
    journal.add(record)
    for part in parts:
        part.record = record
        journal.add(part)
    journal.add(Standing(record=record, status=Status.PENDING, **standing))


def digest_of(record: Record, parts: Sequence[Body | Line]) -> str:
    """What a signature is bound to. The salt, which is never shown, keeps a blind count unguessable."""
    header = canonical.columns(record, without=("id", "entry", "digest"))
    rest = [canonical.columns(part, without=("id", "entry", "record_id")) for part in parts]
    return canonical.sha256(canonical.text([header, sorted(canonical.text(part) for part in rest)]))


def check_day_is_open(shift: Shift | None) -> None:
    if shift and shift.day.signed_off is not None:
        raise Refused(
            f"{shift.day} has been signed off. Start the next day, or ask a manager for a correction."
        )


def check_unclaimed(claim: str | None) -> None:
    if claim and (claimed := rows.where(Standing, claim=claim)):
        first = claimed[0].record
        at = first.recorded_at.astimezone(House.get().zone)
        raise Refused(f"{first.author_name} was first, with {first} at {at:%H:%M}. Sign that or void it.")


def require_reason(reason: str) -> None:
    require_text(reason, "Give the reason.", field="reason")


def require_text(text: str, message: str, *, field: str) -> str:
    if not text.strip():
        raise Invalid(message, field=field)
    return text.strip()


def versions_of(record: Record) -> Iterator[Record]:
    """It, and then each record that it replaces in turn, back to the first."""
    version: Record | None = record
    while version is not None:
        yield version
        version = version.replaces


def original_of(record: Record) -> Record:
    """The version whose time is when it happened: the last from paper, or else the first that took effect."""
    original = record
    for version in versions_of(record):
        if version.paper_number:
            return version
        if version.standing.effect_entry is not None:
            original = version
    return original


def time_of(record: Record) -> datetime | None:
    """When it happened. None for one that was added afterwards with no time."""
    first = original_of(record)
    return first.happened_at if first.paper_number or not first.is_late else None


def paper_of(ctx: OperationContext, replaces: Record | None) -> Paper | None:
    """The paper that is being entered: the one given, or else that of the void form which is reissued."""
    if ctx.paper or replaces is None or replaces.status == Status.IN_EFFECT:
        return ctx.paper
    entered = next((each for each in versions_of(replaces) if each.paper_number), None)
    return Paper(entered.paper_number, entered.happened_at) if entered else None


def check_not_in_future(paper: Paper, now: datetime) -> None:
    if paper.happened_at > now + CLOCK_SLACK:
        at = timezone.localtime(paper.happened_at, House.get().zone)
        raise Invalid(
            f"{at:%d %B %Y, %H:%M} is still to come. Give the time on the paper.", field="happened_at"
        )


def other_version(record: Record) -> Record | None:
    """A version of this record, earlier or later, that is not void."""
    generation = list(versions_of(record))[-1:]
    while generation:
        if found := next((r for r in generation if r.pk != record.pk and r.status != Status.VOID), None):
            return found
        generation = rows.where(Record, replaces_id=[record.pk for record in generation])
        rows.follow_all(generation, "standing")
    return None


def _check_replaceable(record: Record, record_type: RecordType, *, reason: str) -> None:
    if record.form != record_type.code:
        raise Invalid(
            f"{record} is another kind of form, so a {record_type.title.lower()} cannot replace it."
        )
    if other := other_version(record):
        raise Refused(f"{record} has already been replaced: {other} stands in its place. Work from that one.")
    if record.standing.awaiting:
        raise Refused(f"{record.standing.awaiting} is waiting on {record}. Sign that or void it first.")
    if record.status != Status.VOID:
        require_reason(reason)


def _link(replaced: Record, record: Record) -> None:
    if record.is_correction:
        journal.put(replaced.standing, awaiting=record)
    elif replaced.status == Status.PENDING:
        effects.mark_void(replaced, by=record)
        effects.report_void(replaced, reason=record.visible_reason or f"{record} replaces it.")


def _check_paper(paper: Paper, record_type: RecordType, now: datetime, replaces: Record | None) -> None:
    if not paper.number.strip():
        raise Invalid("Give the number on the paper form.", field="paper_number")
    check_not_in_future(paper, now)
    own = [version.pk for version in versions_of(replaces)] if replaces else []
    for same in Record.objects.filter(form=record_type.code, paper_number=paper.number).exclude(pk__in=own):
        # A correction stands for the paper too, though it has no paper number.
        first = other_version(same) if same.status == Status.VOID else same
        if first and original_of(first).paper_number == paper.number:
            raise Refused(f"Paper no. {paper.number} is already entered, as {first}.", field="paper_number")


def next_serial(record_type: RecordType) -> int:
    for book in rows.where(Book, form=record_type.code):
        return journal.put(book, last_serial=book.last_serial + 1).last_serial
    return journal.add(Book(form=record_type.code, last_serial=1)).last_serial


def _piece_lines(pieces: Mapping[str, Mapping[int, int]]) -> list[PieceLine]:
    return [
        PieceLine(part=part, value=value, pieces=count)
        for part, counts in pieces.items()
        for value, count in counts.items()
    ]
