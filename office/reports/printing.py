"""One form on paper: as it was filled in, or blank for an outage."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from casino.house.models import House, Staff
from casino.records import journal
from casino.records.attachments.queries import printed_files
from casino.records.content import blank, content_of
from casino.records.models import Print, Record
from casino.records.record_types import RECORD_TYPES, RecordType, check_readable
from casino.web.pdf import Printout
from office.reports.filed import Filed
from office.reports.queries import NoSuchReport

# Blank rows in each grid, and on a sheet that takes one entry to a line.
BLANK_ROWS = 9
LOG_ROWS = 24


def find_record(pk: int, *, by: Staff) -> Record:
    record = Record.objects.filter(pk=pk).first()
    if record is None:
        raise NoSuchReport("There is no such form. Look for it in the registers.")
    check_readable(by, record)
    return record


def find_form(code: str) -> RecordType:
    forms = {form.code: form for form in blank_forms()}
    if code not in forms:
        raise NoSuchReport(f"No form is called “{code[:40]}”. There are: {', '.join(sorted(forms))}.")
    return forms[code]


def blank_forms() -> list[RecordType]:
    return [form for form in RECORD_TYPES.values() if form.has_blank]


def print_record(record: Record, *, by: Staff) -> Printout:
    """Each call is one more copy, and every copy after the first is marked as a reprint."""
    check_readable(by, record)
    copy = _count_a_copy(record)
    with journal.snapshot():
        head = journal.head()
        filed = Filed.as_of(content_of(record), head.entry)
        files = printed_files(record)
    context = {
        "filed": filed,
        "files": files,
        "copy": copy,
        "printed_by": str(by),
        "printed_at": timezone.now(),
    }
    return Printout(
        "paper/record.html", House.get(), record.label, f"{head.entry}:{head.hash}", context, files.enclosed
    )


def print_blank(form: RecordType) -> Printout:
    empty = blank(form)
    is_log = not (empty.places or empty.grids)
    context = {"blank": empty, "is_log": is_log, "rows": range(LOG_ROWS if is_log else BLANK_ROWS)}
    return Printout("paper/blank.html", House.get(), f"{form.title}, blank", journal.anchor(), context)


def _count_a_copy(record: Record) -> int:
    with transaction.atomic():
        Print.objects.bulk_create([Print(record=record)], ignore_conflicts=True)
        Print.objects.filter(record=record).update(copies=F("copies") + 1)
        return Print.objects.get(record=record).copies
