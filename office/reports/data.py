"""A report as plain values, with amounts as exact decimals. The JSON and the spreadsheets are this."""

from datetime import date
from decimal import Decimal
from typing import Any

from casino.house.models import Currency
from casino.rules import money
from floats.results.queries.days import Result, Total
from office.reports.annex import Annex
from office.reports.filed import Clicked, Filed, Signed
from office.reports.holds import Hold, spans_of
from office.reports.queries import Raised
from office.reports.report import Report
from surveillance.audit.errors import Error, Tally

Data = dict[str, Any]
FIGURES = ("opening", "fills", "credits", "closing", "drop", "win", "tips", "antes")


def data_of(report: Report) -> Data:
    return {
        "house": report.house.name,
        "time_zone": report.house.time_zone,
        "practice": report.house.practice,
        "day": report.day.date,
        "shift": report.shift.name if report.shift else None,
        "provisional": report.provisional,
        "revision": report.revision.number if report.revision else None,
        "anchor": report.anchor,
        "as_of": report.at,
        "periods": [_period(row) for row in report.results.periods],
        "tables": [_result(row) for row in report.results.tables],
        "totals": [_total(total) for total in report.results.totals],
        "exceptions": [_exception(raised) for raised in report.exceptions],
        "signatures": [_signature(filed, place) for filed in report.signed for place in filed.places],
        "holds": [row for line in report.holds for row in _holds(line, report.day.date)],
        "with_imports": report.with_imports,
        "clicker": [_clicked(clicked) for clicked in report.clicker],
        "forms": [_form(filed) for filed in report.forms],
        **{section.heading.key: section.data for section in report.pit.sections},
    }


def annex_data(annex: Annex) -> Data:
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


def _error(error: Error) -> Data:
    return {
        **{name: getattr(error, name) for name in ("played_at", "dealer", "dealer_number", "kind", "slip")},
        **_amounts(error, "difference"),
        "label": error.record.label,
        "found_by": error.source,
        "table": error.table.name,
        "shift": error.shift.name if error.shift else None,
    }


def _major(minor: int | None, currency: Currency | None) -> Decimal | None:
    return None if minor is None or currency is None else money.to_major(minor, currency.decimals)


def _amounts(source: Result | Total | Clicked | Error | Tally, *names: str) -> Data:
    found = {name: _major(getattr(source, name), source.currency) for name in names}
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


def _clicked(clicked: Clicked) -> Data:
    about = {"table": clicked.table.name, "shift": clicked.shift.name, "entries": clicked.entries}
    return {**about, **_amounts(clicked, "cash", "plaques", "total")}


def _exception(raised: Raised) -> Data:
    notice, ended = raised.notice, raised.acknowledgement
    return {
        "id": notice.pk,
        "kind": notice.kind,
        "text": notice.text,
        "shift": notice.shift.name if notice.shift else None,
        "record": notice.record_id,
        "at": notice.at,
        "acknowledged_by": ended.by_name if ended else None,
        "acknowledged_at": ended.at if ended else None,
        "note": ended.note if ended else "",
    }


def _signature(filed: Filed, signed: Signed) -> Data:
    given = signed.signature
    return {
        "record": filed.record.pk,
        "label": filed.record.label,
        "place": signed.place.code,
        "manner": given.manner if given else None,
        "number": given.staff_number if given else "",
        "name": given.staff_name if given else "",
        "vouched_by": given.vouched_by if given else "",
        "reason": given.reason if given else "",
        "at": given.at if given else None,
    }


def _form(filed: Filed) -> Data:
    record = filed.record
    return {
        "id": record.pk,
        "form": record.form,
        "serial": record.serial,
        "label": record.label,
        "status": filed.status.value,
        "table": record.table.name if record.table else None,
        "shift": record.shift.name if record.shift else None,
        "happened_at": record.happened_at,
        "summary": record.summary,
        "currency": record.currency.code if record.currency else None,
        "amount": _major(record.visible_amount, record.currency),
        "reason": record.visible_reason,
        "paper_number": record.paper_number,
        "replaces": record.replaces_id,
        "voided_by": filed.voided_by.pk if filed.voided_by else None,
        "pieces": [
            {
                "part": column.part,
                "value": _major(value, record.currency),
                "pieces": count,
                "worth": _major(value * count, record.currency),
            }
            for column in filed.pieces
            for value, count in column.counts.items()
        ],
        "signatures": [_signature(filed, place) for place in filed.places],
    }
