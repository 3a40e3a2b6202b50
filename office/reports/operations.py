"""Archiving reports, counting the copies of a form, and importing the results of the years before Pitbook."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import ngettext

from casino.house.models import Staff, long_date
from casino.house.roles import MANAGERS, VISITORS
from casino.records import journal
from casino.records.issuing import NO_SHIFT, issue
from casino.records.models import Archive, Print, Record, Revision
from casino.records.operations import OperationContext, Pin, operation
from casino.records.record_types import check_readable
from casino.refusals import Refused
from casino.web import pdf_reports
from casino.web.pdf import Printout
from casino.web.pdf_workers import REPORTS
from office.reports.exports import printouts
from office.reports.models import ImportedResult, ResultImport
from office.reports.queries.days import archived_pdf
from office.reports.queries.reports import ReportChoice
from office.reports.queries.results import Batch, clashes, cut_off
from office.reports.record_types import ResultImportType


def archive(revision_id: int) -> bytes:
    """A revision's PDF. However many ask at once, one rendering is kept, and all of them get that one."""
    if kept := archived_pdf(revision_id):
        return kept
    revision = Revision.objects.select_related("day", "shift").get(pk=revision_id)
    # Rendering takes seconds, and the tables must not wait for it.
    choice = ReportChoice(revision.day, revision.shift, revision.number)
    content = pdf_reports.draw_if_changed(choice.key, REPORTS, printouts.chosen_printout, choice)
    with journal.writing("archive_report", by=None, now=timezone.now()) as entry:
        if kept := archived_pdf(revision_id):
            return kept
        journal.add(Archive(revision=revision, pdf=content, at=entry.now))
    return content


def print_record(record: Record, *, by: Staff) -> Printout:
    """Each call is one more copy, and every copy after the first is marked as a reprint.

    A visitor's is marked as theirs, and is not counted.
    """
    check_readable(by, record)
    if by.holds(VISITORS):
        return printouts.record_printout(record, copy=None, by=by)
    with transaction.atomic():
        Print.objects.bulk_create([Print(record=record)], ignore_conflicts=True)
        Print.objects.filter(record=record).update(copies=F("copies") + 1)
        copy = Print.objects.get(record=record).copies
    return printouts.record_printout(record, copy=copy, by=by)


@operation(MANAGERS, pin=Pin.EACH_TIME)
def import_results(ctx: OperationContext, *, batch: Batch) -> Record:
    """A wrong import is withdrawn by voiding it."""
    span = batch.span
    if span.until >= cut_off(ctx.now):
        raise Refused(f"Only days before {long_date(cut_off(ctx.now))} can be imported.", field="file")
    if found := clashes(batch):
        raise Refused(found[0], field="file")
    count = len(batch.rows)
    record = issue(
        ctx,
        ResultImportType,
        NO_SHIFT,
        summary=f"{count:,} daily {ngettext('result', 'results', count)} from {batch.name}, {span}",
        body=ResultImport(
            file_name=batch.name, file_digest=batch.digest, since=span.since, until=span.until, results=count
        ),
    )
    for row in batch.rows:
        figures = {name: getattr(row, name) for name in ("date", "table", "game", "drop", "win")}
        journal.add(ImportedResult(record=record, currency_id=row.currency, **figures))
    return record
