"""A report as a file."""

import json
from typing import Any

from django.utils.text import slugify

from casino.house.models import Day, Shift
from casino.refusals import Invalid
from casino.tabular.writer import csv_bytes, xlsx_bytes
from casino.web.downloads import MEDIA_TYPES
from office.reports import archiving, paper, queries, sheets
from office.reports.annex import Annex
from office.reports.data import annex_data, data_of
from office.reports.report import Report, build
from office.reports.serializers import ReportSerializer

# Each kind of file, with its media type.
KINDS = {kind: MEDIA_TYPES[kind] for kind in ("pdf", "xlsx", "csv", "json")}


def export(
    day: Day,
    *,
    shift: Shift | None = None,
    kind: str = "pdf",
    revision: int | None = None,
    annex: Annex | None = None,
) -> bytes:
    """By default the latest revision. Without an annex, a finished report's PDF is the archived one."""
    if kind not in KINDS:
        raise Invalid(f"A report does not come as “{kind[:20]}”. Choose one of: {', '.join(KINDS)}.")
    if kind == "pdf" and annex is None and (finished := queries.find_revision(day, shift, revision)):
        return archiving.archive(finished.pk)
    report = build(day, shift=shift, revision=revision)
    if kind == "pdf":
        return paper.printout(report, annex).pdf()
    if kind == "json":
        return f"{json.dumps(as_json(report, annex), ensure_ascii=False, indent=2)}\n".encode()
    data = data_of(report) | ({"annex": annex_data(annex)} if annex else {})
    return xlsx_bytes(sheets.workbook(data)) if kind == "xlsx" else csv_bytes(sheets.single_sheet(data))


def as_json(report: Report, annex: Annex | None) -> Any:
    return ReportSerializer(data_of(report) | ({"annex": annex} if annex else {})).data


def file_name(
    day: Day, shift: Shift | None, revision: int | None, kind: str, annex: Annex | None = None
) -> str:
    part = f"-{slugify(shift.name) or f'shift-{shift.position}'}" if shift else ""
    edition = f"-managers-a{annex.number}" if annex else ""
    return f"report-{day.date}{part}-{f'r{revision}' if revision else 'provisional'}{edition}.{kind}"
