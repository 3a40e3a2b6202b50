"""Closing a month, and archiving its report. A closed month's report is always served from the archive."""

import json
from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.safestring import mark_safe

from casino.house.models import House, Staff
from casino.house.roles import MANAGERS
from casino.records import journal
from casino.records.issuing import NO_SHIFT, issue
from casino.records.models import Record
from casino.records.operations import OperationContext, Signer, operation
from casino.refusals import Refused
from casino.web import pdf, pdf_reports
from casino.web.downloads import download
from casino.web.pdf_workers import REPORTS
from floats.ledger.queries import desk_day
from office.analysis import exports
from office.analysis.models import MonthClose, MonthRevision
from office.analysis.queries import closes
from office.analysis.queries.monthly import MonthlyReport, monthly_report
from office.analysis.queries.overview import PREVIOUS, OverviewOptions
from office.analysis.record_types import MonthCloseType
from office.analysis.serializers import MonthlyReportSerializer
from office.books.queries import check_not_blind_to
from office.reports.figures import month_end
from office.reports.queries.days import Calendar, NoSuchReport


@operation(MANAGERS)
def close_month(ctx: OperationContext, *, month: str, signer: Signer, remarks: str = "") -> Record:
    """`month` is like 2026-03. Its report takes seconds to set, so `archive_month` follows, unlocked."""
    first = Calendar.read().month(month)
    if why := closes.why_not_close(first, desk_day(ctx.now)):
        raise Refused(why, field="month")
    return issue(
        ctx,
        MonthCloseType,
        NO_SHIFT,
        summary=f"{date_format(first, 'F Y')} closed",
        body=MonthClose(month=first),
        reason=remarks,
        signer=signer,
    )


def archive_month(close: MonthClose) -> None:
    """Make the next revision, if one is due. However many ask at once, one is kept."""
    month = close.month
    if not closes.is_out_of_date(month):
        return
    number, now, end = closes.revisions(month).count() + 1, Calendar.read(), month_end(month)
    options = OverviewOptions(Calendar(max(now.today, end), max(now.finished, end)), month)
    # Those who may read this report all read the same forms, so any of their roles will do.
    reader = Staff(pk=0, role_codes=" ".join(MANAGERS))
    with timezone.override(House.get().zone):
        report = replace(monthly_report(options, reader), close=close.record, revision=number)
        printout = exports.monthly_printout(report)
        revision = MonthRevision(
            month=month,
            number=number,
            read_at=int(report.anchor.partition(":")[0]),
            json=json.dumps(_as_json(report)).encode(),
            xlsx=exports.monthly_workbook(report),
            html=printout.html().encode(),
            pdf=printout.pdf() if pdf.available() else None,
        )
    with journal.writing("archive_month", by=None, now=timezone.now()):
        if closes.revisions(month).count() < number:
            journal.add(revision)


def _as_json(report: MonthlyReport) -> Any:
    return MonthlyReportSerializer(exports.monthly_data(report)).data


def _archived(options: OverviewOptions, staff: Staff, number: int | None) -> MonthRevision | None:
    """The archived report is compared with the month before."""
    close = closes.close_of(options.month)
    if number is None and (close is None or options.against != PREVIOUS):
        return None
    check_not_blind_to(staff, options.month, month_end(options.month))
    if close:
        archive_month(close)
    made = closes.revisions(options.month)
    if found := (made.filter(number=number) if number else made).first():
        return found
    raise NoSuchReport(
        f"The report of {date_format(options.month, 'F Y')} has no revision {number}.", field="revision"
    )


def monthly_json(options: OverviewOptions, staff: Staff, number: int | None) -> Any:
    kept = _archived(options, staff, number)
    return json.loads(bytes(kept.json)) if kept else _as_json(monthly_report(options, staff))


def monthly_file(options: OverviewOptions, staff: Staff, number: int | None, kind: str) -> HttpResponse:
    """A workbook or a PDF. Without Pango, the PDF is a page to print from the browser."""
    kept = _archived(options, staff, number)
    name = f"monthly-report-{options.month:%Y-%m}{f'-r{kept.number}' if kept else ''}"
    if kind == "xlsx":
        content = bytes(kept.xlsx) if kept else exports.monthly_workbook(monthly_report(options, staff))
        return download(f"{name}.xlsx", content)
    if kept is None:
        if not pdf.available(REPORTS):
            return exports.live_printout(options, staff).as_page()
        key = f"month {options} {staff.pk} {staff.role_codes}"
        content = pdf_reports.draw_if_changed(key, REPORTS, exports.live_printout, options, staff)
        return download(f"{name}.pdf", content)
    if kept.pdf is not None:
        return download(f"{name}.pdf", bytes(kept.pdf))
    # The product's own template made this, and escaped whatever people had typed.
    context = {"html": mark_safe(bytes(kept.html).decode())}
    return pdf.Printout("analysis/archived.html", House.get(), name, "", context).as_file_or_page()
