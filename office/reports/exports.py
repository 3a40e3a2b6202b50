"""A report as a file."""

import json

from django.utils.text import slugify

from casino.house.models import Day, Shift
from casino.records.pdf import PDF_TYPE
from casino.refusals import Invalid
from office.reports import archiving, paper, queries, sheets
from office.reports.data import data_of
from office.reports.report import build
from office.reports.serializers import ReportSerializer
from office.reports.spreadsheets import CSV_TYPE, XLSX_TYPE, csv_bytes, xlsx_bytes

# Each kind of file, with its media type.
KINDS = {"pdf": PDF_TYPE, "xlsx": XLSX_TYPE, "csv": CSV_TYPE, "json": "application/json"}


def export(day: Day, *, shift: Shift | None = None, kind: str = "pdf", revision: int | None = None) -> bytes:
    """By default the latest revision. A finished report's PDF is always the archived one."""
    if kind not in KINDS:
        raise Invalid(f"A report does not come as “{kind[:20]}”. Choose one of: {', '.join(KINDS)}.")
    if kind == "pdf" and (finished := queries.find_revision(day, shift, revision)):
        return archiving.archive(finished.pk)
    report = build(day, shift=shift, revision=revision)
    if kind == "pdf":
        return paper.printout(report).pdf()
    data = data_of(report)
    if kind == "xlsx":
        return xlsx_bytes(sheets.workbook(data))
    if kind == "csv":
        return csv_bytes(sheets.single_sheet(data))
    return f"{json.dumps(ReportSerializer(data).data, ensure_ascii=False, indent=2)}\n".encode()


def file_name(day: Day, shift: Shift | None, revision: int | None, kind: str) -> str:
    part = f"-{slugify(shift.name) or f'shift-{shift.position}'}" if shift else ""
    return f"report-{day.date}{part}-{f'r{revision}' if revision else 'provisional'}.{kind}"
