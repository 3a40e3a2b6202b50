"""Raising alerts and exceptions, and acknowledging them."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from casino.house.models import Shift, Staff
from casino.house.queries import active_staff, require
from casino.house.roles import MANAGERS, WORKERS, Role, Roles
from casino.records import journal, levels
from casino.records.models import Acknowledgement, Notice, NoticeStanding, Record, SetupChange
from casino.records.operations import OperationContext, Pin, operation
from casino.records.revisions import revise
from casino.refusals import Forbidden, Refused

MOST_TOGETHER = 200


@dataclass(frozen=True)
class LooseEnd:
    """Something left undone, which becomes an exception if it still is when the day is signed off."""

    kind: str
    subject: str
    text: str
    shift: Shift
    # The id of the table that it is at, if it is at one.
    table: int | None = None

    def report(self) -> Notice:
        return raise_exception(self.kind, self.text, shift=self.shift, subject=self.subject)


def raise_exception(
    kind: str,
    text: str,
    *,
    record: Record | None = None,
    shift: Shift | None = None,
    subject: str | None = None,
) -> Notice:
    """Something that the day's report lists and a manager acknowledges. A `subject` is raised only once."""
    if subject and (known := Notice.objects.filter(subject=subject).first()):
        return known
    shift = shift or (record.shift if record else None)
    # An older form that the exception is only about did not cause the revision.
    is_cause = record and record.standing.effect_entry in (None, journal.current().number)
    revise([shift] if shift else [], cause=record if is_cause else None)
    return _raise(
        Notice(kind=kind, text=text, is_exception=True, record=record, subject=subject), MANAGERS, shift
    )


def alert(
    kind: str, text: str, *, to: Roles | Staff, record: Record | None = None, about: str | None = None
) -> Notice:
    """It waits for the person named, or for any one holder of the roles, to acknowledge it."""
    person, roles = (to, frozenset[str]()) if isinstance(to, Staff) else (None, to)
    notice = Notice(kind=kind, text=text, is_exception=False, record=record, addressee=person, about=about)
    return _raise(notice, roles, record.shift if record else None)


def alert_the_others(kind: str, text: str, *, also: Staff | None = None) -> None:
    """Surveillance, and each other manager singly, or whoever did it could acknowledge it for them all."""
    by = journal.current().by
    managers = [person for person in active_staff() if person.holds(MANAGERS) and person not in (by, also)]
    alert(kind, text, to=frozenset({Role.SURVEILLANCE}))
    for person in filter(None, (also, *managers)):
        alert(kind, text, to=person)


def _raise(notice: Notice, to: Roles, shift: Shift | None) -> Notice:
    notice.addressee_codes = " ".join(sorted(to))
    notice.shift, notice.day = shift, shift.day if shift else None
    notice.at = journal.current().now
    journal.add(notice)
    journal.add(NoticeStanding(notice=notice))
    return notice


def log_change(subject: object, text: str) -> SetupChange:
    """Say in words what was just changed in the house's set-up or in someone's credentials."""
    entry = journal.current()
    by_name = str(entry.by) if entry.by else "The command line"
    about = f"staff-{subject.pk}" if isinstance(subject, Staff) else ""
    return journal.add(
        SetupChange(at=entry.now, by=entry.by, by_name=by_name, subject=str(subject), about=about, text=text)
    )


def open_notices() -> QuerySet[Notice]:
    still_open = NoticeStanding.objects.filter(is_open=True).values("notice")
    return Notice.objects.filter(pk__in=still_open).order_by("pk")


def end(notice: Notice, *, by: Staff, note: str = "") -> None:
    at = journal.current().now
    journal.add(Acknowledgement(notice=notice, by=by, by_name=str(by), note=note, at=at))
    journal.put(notice.standing, is_open=False)


def _needs_pin(notice: Notice) -> bool:
    """To acknowledge a routine alert, such as a message, says only that it has been read."""
    return notice.is_exception or levels.of(notice) != levels.Level.ROUTINE


@operation(WORKERS, pin=Pin.EACH_TIME, only_if=lambda given: _needs_pin(given["notice"]))
def acknowledge(ctx: OperationContext, *, notice: Notice, note: str = "") -> Notice:
    if notice.addressee_id is None:
        require(ctx.by, notice.addressees)
    elif notice.addressee_id != ctx.by.pk:
        raise Forbidden("Only the person that this alert names can acknowledge it.")
    if not notice.standing.is_open:
        raise Refused(f"{notice.acknowledgement.by_name} has already acknowledged this.")
    end(notice, by=ctx.by, note=note)
    return notice


@operation(
    WORKERS,
    pin=Pin.EACH_TIME,
    only_if=lambda given: any(notice.is_exception for notice in given["notices"]),
    title="acknowledge the routine notices",
)
def acknowledge_routine(ctx: OperationContext, *, notices: Sequence[Notice]) -> list[Notice]:
    """Anything graver is read and acknowledged by itself."""
    chosen = list(
        levels.with_level(Notice.objects.filter(pk__in=[each.pk for each in notices])).order_by("pk")
    )
    for notice in chosen:
        if not notice.is_for(ctx.by):
            raise Forbidden("One of these notices is for somebody else.")
        if notice.level != levels.Level.ROUTINE:
            raise Refused(f"Only routine notices are acknowledged together, and this is not one: {notice}")
        if notice.standing.is_open:
            acknowledge(ctx, notice=notice)
    return chosen
