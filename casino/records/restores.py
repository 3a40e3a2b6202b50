"""A restore in the journal, and the serials that were lost with the forms written after its backup."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from django.db.models import OuterRef, Subquery
from django.utils import timezone

from casino.house.models import House, Shift
from casino.house.roles import MANAGERS, RESULT_READERS
from casino.records import journal, notices
from casino.records.models import Book, LostSerials, Record, Restore
from casino.records.operations import OperationContext, Pin, operation
from casino.records.record_types import RECORD_TYPES
from casino.refusals import Invalid, Refused

MOST_LOST = 100_000


def latest() -> Restore | None:
    return Restore.objects.order_by("pk").last()


def require_latest() -> Restore:
    if (restore := latest()) is None:
        raise Refused("This casino has not been restored from a backup, so no serial has been lost.")
    return restore


def unsettled() -> Restore | None:
    return Restore.objects.filter(settled=False).order_by("pk").last()


def last_known(restore: Restore) -> dict[str, int]:
    """By form, the last serial from before the restore: in the backup, or said to have been used."""
    in_backup = Record.objects.filter(form=OuterRef("form"), entry__lte=restore.last_entry)
    books = Book.objects.annotate(last=Subquery(in_backup.order_by("-serial").values("serial")[:1]))
    found = {form: last for form, last in books.values_list("form", "last") if last}
    for lost in LostSerials.objects.all():
        found[lost.form] = max(found.get(lost.form, 0), lost.last)
    return found


def lost_beside(records: Iterable[Record]) -> list[LostSerials]:
    """What explains a gap next to one of these, or a serial of theirs that is also on a lost form."""
    shown = {(record.form, record.serial) for record in records}
    return [
        lost
        for lost in LostSerials.objects.all()
        if any(form == lost.form and lost.first - 1 <= serial <= lost.last + 1 for form, serial in shown)
    ]


def in_words(lost: LostSerials) -> str:
    fates = {
        "given out twice, on a form that a restore lost and again since": lost.given_twice,
        "skipped, having been used on forms that a restore lost": lost.skipped,
    }
    return " ".join(f"{_named(lost.form, serials)}: {fate}." for fate, serials in fates.items() if serials)


def _named(form: str, serials: range) -> str:
    return f"{RECORD_TYPES[form].title} {serials[0]}" + (f" to {serials[-1]}" if len(serials) > 1 else "")


def note_restore(*, taken_at: datetime | None, is_move: bool, now: datetime) -> Restore:
    with journal.writing("restore", by=None, now=now):
        restore = journal.add(
            Restore(at=now, backup_taken_at=taken_at, anchor=journal.anchor(), settled=is_move)
        )
        when = f" of {timezone.localtime(taken_at, House.get().zone):%d %B %Y, %H:%M}" if taken_at else ""
        loss = "It was a move, said to lose nothing." if is_move else "Anything written after it is lost."
        text = f"The casino was restored from the backup{when}, which ends at entry {restore.last_entry}."
        notices.raise_exception("restored", f"{text} {loss}", shift=_current_shift())
        return restore


@operation(MANAGERS, pin=Pin.EACH_TIME)
def skip_used_serials(ctx: OperationContext, *, last_used: Mapping[str, int]) -> Restore:
    """By form, the last serial that was used before the restore. More can be said later, but none unsaid."""
    restore = require_latest()
    known = last_known(restore)
    found = [
        _skip(restore, form, first=known.get(form, 0) + 1, last=last)
        for form, last in last_used.items()
        if last > known.get(form, 0)
    ]
    for each in Restore.objects.filter(settled=False):
        journal.put(each, settled=True)
    notices.log_change(
        "Restore", f"Said {'which' if found else 'that no more'} serials were used after the backup"
    )
    # An exception is printed in the day's report, so it names no book that is closed to the pit.
    if told := [in_words(lost) for lost in found if RECORD_TYPES[lost.form].readers >= RESULT_READERS]:
        notices.raise_exception("lost_serials", " ".join(told), shift=_current_shift())
    restore.settled = True
    return restore


def _skip(restore: Restore, form: str, *, first: int, last: int) -> LostSerials:
    if last - first >= MOST_LOST:
        raise Invalid(f"That is over {MOST_LOST:,} beyond serial {first - 1}. Check it.", field=form)
    book = Book.objects.filter(form=form).first() or journal.add(Book(form=form, last_serial=0))
    lost = LostSerials(restore=restore, form=form, first=first, last=last)
    lost.first_skipped = min(book.last_serial, last) + 1
    if lost.skipped:
        journal.put(book, last_serial=last)
    return journal.add(lost)


def _current_shift() -> Shift | None:
    """That of the latest form in a day that is still open, so that no finished report changes."""
    in_open_day = Record.objects.filter(
        shift__isnull=False, shift__day__signed_off=None, shift__day__withdrawn=None
    )
    record = in_open_day.order_by("pk").last()
    return record.shift if record else None
