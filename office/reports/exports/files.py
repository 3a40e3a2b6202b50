"""A report as a file. The JSON and the spreadsheets are made from the same plain values.

Amounts are exact decimals, and each column of the CSV is named after its key in the JSON.
"""

import json
from datetime import date
from typing import Any
from zoneinfo import ZoneInfo

from django.http import HttpResponse
from django.utils.text import slugify

from casino.house.models import Day, Shift
from casino.refusals import Forbidden, Invalid
from casino.tabular.writer import csv_bytes
from casino.web import pdf_reports
from casino.web.downloads import MEDIA_TYPES, download
from casino.web.pdf_workers import REPORTS, SUMMARIES
from floats.rates.queries import Converted
from floats.results.queries.days import Result, Total
from office.books.queries import COUNT_FIRST, Proof
from office.reports import operations
from office.reports.exports import printouts
from office.reports.exports.sheets import Data, Sheet, sheet_of, workbook
from office.reports.figures import major
from office.reports.queries import days
from office.reports.queries.days import ReportedException
from office.reports.queries.records import ClickerTotal, RecordSnapshot, SignedSlot
from office.reports.queries.reports import Annex, Report, ReportChoice
from office.reports.queries.results import Hold, spans_of
from office.reports.sections import SPECS
from office.reports.serializers import ReportSerializer
from surveillance.audit.queries.errors import ErrorTally, PayoutError

# Each kind of file, with its media type.
KINDS = {kind: MEDIA_TYPES[kind] for kind in ("pdf", "xlsx", "csv", "json")}
FIGURES = ("opening", "fills", "credits", "closing", "drop", "win", "tips", "antes")
_RESULT = f"currency {' '.join(FIGURES)} hold basis"
_TOTAL = "currency drop win tips antes hold basis pending"
_ERROR = "label found_by table shift played_at dealer dealer_number kind currency difference slip"
CONVERTED, PROOF = "currency drop win hold pending rates basis", "currency part line amount pending"
_ABOUT = "house practice day shift provisional revision as_of time_zone anchor with_imports"


def export(
    day: Day,
    *,
    shift: Shift | None = None,
    kind: str = "pdf",
    revision: int | None = None,
    annex: Annex | None = None,
    blind: bool = False,
    summary: bool = False,
) -> bytes:
    """By default the latest revision, whose full PDF without an annex is the archived one."""
    if kind not in KINDS:
        raise Invalid(f"A report does not come as “{kind[:20]}”. Choose one of: {', '.join(KINDS)}.")
    if summary and kind != "pdf":
        raise Invalid(
            "Only the PDF comes as a summary. Ask for the PDF, or leave out “summary”.", field="summary"
        )
    finished = days.find_revision(day, shift, revision)
    choice = ReportChoice(day, shift, finished.number if finished else None, annex, blind, summary)
    if kind == "pdf" and finished and annex is None and not summary:
        if blind and shift is None:
            raise Forbidden(COUNT_FIRST)
        return operations.archive(finished.pk)
    if kind == "pdf":
        worker, entry = SUMMARIES if summary else REPORTS, finished.entry if finished else None
        return pdf_reports.draw_if_changed(
            choice.key, worker, printouts.chosen_printout, choice, fixed_at=entry
        )
    report = choice.report()
    if kind == "json":
        return f"{json.dumps(as_json(report, annex), ensure_ascii=False, indent=2)}\n".encode()
    data = _report_data(report) | ({"annex": _annex_data(annex)} if annex else {})
    return _workbook(data) if kind == "xlsx" else csv_bytes(_single_sheet(data))


def report_download(choice: ReportChoice, kind: str) -> HttpResponse:
    day, shift, annex = choice.day, choice.shift, choice.annex
    finished = days.find_revision(day, shift, choice.revision)
    revision = finished.number if finished else None
    part = f"-{slugify(shift.name) or f'shift-{shift.position}'}" if shift else ""
    edition = f"-managers-a{annex.number}" if annex else ""
    edition += "-summary" if choice.is_summary else ""
    name = f"report-{day.date}{part}-{f'r{revision}' if revision else 'provisional'}{edition}.{kind}"
    return download(
        name,
        export(
            day,
            shift=shift,
            kind=kind,
            revision=revision,
            annex=annex,
            blind=choice.blind,
            summary=choice.is_summary,
        ),
    )


def as_json(report: Report, annex: Annex | None) -> Any:
    return ReportSerializer(_report_data(report) | ({"annex": annex} if annex else {})).data


def _workbook(data: Data) -> bytes:
    zone, forms = ZoneInfo(data["time_zone"]), data["forms"]
    sheets = {
        "Tables": (data["tables"], f"table game {_RESULT}"),
        "Totals": (data["totals"], _TOTAL),
        "Periods": (data["periods"], f"table game shift started_at {_RESULT}"),
        "Exceptions": (data["exceptions"], "kind shift at text acknowledged_by acknowledged_at note"),
        "Holds": (data["holds"], f"span game table {_TOTAL} imported since until"),
        "Clicker": (data["clicker"], "table shift entries currency cash plaques total"),
        "Forms": (
            forms,
            "id form serial status table shift happened_at currency amount summary reason paper_number "
            "replaces voided_by",
        ),
        "Pieces": (
            [form | line for form in forms for line in form["pieces"]],
            "label status table shift part currency value pieces worth",
        ),
        "Signatures": (
            [row for form in forms for row in form["signatures"]] + _signed_elsewhere(data),
            "label place manner number name at vouched_by reason",
        ),
    }
    sheets |= {each.title: (data[each.key], " ".join(c.key for c in each.columns)) for each in SPECS}
    if data["converted"]:
        sheets["Converted"] = ([converted_row(data["converted"])], CONVERTED)
    if data["proof"]:
        sheets["Proof"] = (proof_rows(data["proof"]), PROOF)
    about = {key: data[key] for key in _ABOUT.split()} | data["numbers"]
    if annex := data.get("annex"):
        sheets["Payout errors"] = (annex["rows"], _ERROR)
        sheets["Payout error totals"] = (annex["tallies"], "by name currency count overpaid underpaid")
        about |= {f"annex_{key}": annex[key] for key in ("number", "anchor", "unplaced")}
    return workbook(sheets, about, zone)


def _single_sheet(data: Data) -> Sheet:
    """For CSV, which holds one table: `row` says what each line is."""
    kinds = {"period": "periods", "table": "tables", "total": "totals", "exception": "exceptions"}
    about = {key: data[key] for key in ("day", "shift", "provisional", "revision", "anchor")}
    rows = [about | row | {"row": kind} for kind, key in kinds.items() for row in data[key]]
    columns = f"row day shift table game {_RESULT} pending text acknowledged_by provisional revision anchor"
    rows += [
        about | row | {"row": "adjustment", "text": row["causes"], "win": None} for row in data["adjustments"]
    ]
    columns += " amount"
    if data["converted"]:
        total = converted_row(data["converted"])
        rows.append(about | total | {"row": "converted", "text": total["rates"]})
    for line in proof_rows(data["proof"]) if data["proof"] else ():
        text, basis = f"{line['part']}: {line['line']}", "pending" if line["pending"] else "counted"
        rows.append(about | line | {"row": "proof", "text": text, "basis": basis, "pending": None})
    if annex := data.get("annex"):
        rows += [about | row | {"row": "payout_error", "text": row["slip"]} for row in annex["rows"]]
        rows = [row | {"annex": annex["number"]} for row in rows]
        columns += " annex label dealer kind difference"
    return sheet_of(rows, columns, ZoneInfo(data["time_zone"]))


def converted_row(total: Converted) -> Data:
    return {
        **_amounts(total, "drop", "win"),
        "hold": total.hold,
        "pending": total.pending,
        "rates": total.note,
        "basis": total.basis,
    }


def proof_rows(proof: Proof) -> list[Data]:
    """In each currency, the `cause` rows add up to the same as the `money` rows."""
    return [
        {
            "currency": own.currency.code,
            "part": part,
            "line": line,
            "amount": major(amount, own.currency),
            "pending": pending,
        }
        for own in proof.currencies
        for part, line, amount, pending in (
            *(("cause", each.kind, each.amount, each.pending) for each in own.lines),
            *(("money", each.account.name, each.amount, own.pending) for each in own.money),
            *(
                ("held", name, getattr(own, name), own.pending)
                for name in ("outstanding", "front_money", "tips", "owed")
            ),
        )
    ]


def _signed_elsewhere(data: Data) -> list[Data]:
    """A shift's report is signed off by a form that may belong to another shift."""
    listed = {form["id"] for form in data["forms"]}
    return [row for row in data["signatures"] if row["record"] not in listed]


def _report_data(report: Report) -> Data:
    return {
        "house": report.house.name,
        "time_zone": report.house.time_zone,
        "practice": report.house.practice,
        "numbers": report.house.numbers,
        "day": report.day.date,
        "shift": report.shift.name if report.shift else None,
        "provisional": report.provisional,
        "revision": report.revision.number if report.revision else None,
        "anchor": report.anchor,
        "as_of": report.at,
        "periods": [_period(row) for row in report.results.periods],
        "tables": [_result(row) for row in report.results.tables],
        "totals": [_total(total) for total in report.results.totals],
        "converted": report.converted,
        "proof": report.proof,
        "exceptions": [_exception(exception) for exception in report.exceptions],
        "signatures": [
            _signature(snapshot, signed) for snapshot in report.signed for signed in snapshot.slots
        ],
        "holds": [row for line in report.holds for row in _holds(line, report.day.date)],
        "with_imports": report.with_imports,
        "clicker": [_clicker_total(total) for total in report.clicker],
        "forms": [_record(snapshot) for snapshot in report.records],
        **{section.spec.key: section.data for section in report.pit.sections},
    }


def _amounts(
    source: Result | Total | ClickerTotal | PayoutError | ErrorTally | Converted, *names: str
) -> Data:
    found = {name: major(getattr(source, name), source.currency) for name in names}
    return {"currency": source.currency.code, **found}


def _result(row: Result) -> Data:
    about = {"table": row.table.name, "game": row.game}
    return {**about, **_amounts(row, *FIGURES), "hold": row.hold, "basis": row.basis}


def _period(row: Result) -> Data:
    shift, period = row.shift, row.period
    assert shift
    assert period
    about = {
        "period": period.pk,
        "pit": period.pit.name,
        "shift": shift.name,
        "started_at": period.started_at,
    }
    return {**about, **_result(row)}


def _total(total: Total) -> Data:
    amounts = _amounts(total, "drop", "win", "tips", "antes")
    return {**amounts, "hold": total.hold, "basis": total.basis, "pending": total.pending}


def _holds(line: Hold, day: date) -> list[Data]:
    about, spans = {"table": line.table, "game": line.game}, spans_of(day)
    return [
        {
            "span": span,
            **vars(spans[span]),
            **about,
            **_total(total),
            "imported": getattr(total, "imported", 0),
        }
        for span, total in line.spans.items()
        if total
    ]


def _clicker_total(total: ClickerTotal) -> Data:
    about = {"table": total.table.name, "shift": total.shift.name, "entries": total.entries}
    return {**about, **_amounts(total, "cash", "plaques", "total")}


def _exception(exception: ReportedException) -> Data:
    notice, acknowledgement = exception.notice, exception.acknowledgement
    return {
        "id": notice.pk,
        "kind": notice.kind,
        "text": notice.text,
        "shift": notice.shift.name if notice.shift else None,
        "record": notice.record_id,
        "at": notice.at,
        "acknowledged_by": acknowledgement.by_name if acknowledgement else None,
        "acknowledged_at": acknowledgement.at if acknowledgement else None,
        "note": acknowledgement.note if acknowledgement else "",
    }


def _signature(snapshot: RecordSnapshot, signed: SignedSlot) -> Data:
    given = signed.signature
    return {
        "record": snapshot.record.pk,
        "label": snapshot.record.label,
        "place": signed.slot.code,
        "manner": given.manner if given else None,
        "number": given.staff_number if given else "",
        "name": given.staff_name if given else "",
        "vouched_by": given.vouched_by if given else "",
        "reason": given.reason if given else "",
        "at": given.at if given else None,
    }


def _record(snapshot: RecordSnapshot) -> Data:
    record = snapshot.record
    return {
        "id": record.pk,
        "form": record.form,
        "serial": record.serial,
        "label": record.label,
        "status": snapshot.status.value,
        "table": record.table.name if record.table else None,
        "shift": record.shift.name if record.shift else None,
        "happened_at": record.happened_at,
        "summary": record.summary,
        "currency": record.currency.code if record.currency else None,
        "amount": major(record.visible_amount, record.currency),
        "reason": record.visible_reason,
        "paper_number": record.paper_number,
        "replaces": record.replaces_id,
        "voided_by": snapshot.voided_by.pk if snapshot.voided_by else None,
        "pieces": [
            {
                "part": column.part,
                "value": major(value, record.currency),
                "pieces": count,
                "worth": major(value * count, record.currency),
            }
            for column in snapshot.pieces
            for value, count in column.counts.items()
        ],
        "signatures": [_signature(snapshot, signed) for signed in snapshot.slots],
    }


def _annex_data(annex: Annex) -> Data:
    groups = {**annex.breakdown.groups, "currency": annex.breakdown.totals}
    return {
        "number": annex.number,
        "anchor": annex.anchor,
        "unplaced": annex.unplaced,
        "rows": [_error(error) for error in annex.breakdown.errors],
        "tallies": [
            {
                "by": group,
                "name": tally.name,
                "count": tally.errors,
                **_amounts(tally, "overpaid", "underpaid"),
            }
            for group, tallies in groups.items()
            for tally in tallies
        ],
    }


def _error(error: PayoutError) -> Data:
    return {
        **{name: getattr(error, name) for name in ("played_at", "dealer", "dealer_number", "kind", "slip")},
        **_amounts(error, "difference"),
        "label": error.record.label,
        "found_by": error.source,
        "table": error.table.name,
        "shift": error.shift.name if error.shift else None,
    }
