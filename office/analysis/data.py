"""The overview and the monthly report as plain values, with amounts as exact decimals."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from casino.house.models import Currency
from casino.rules import money
from office.analysis.controls import Controls
from office.analysis.overview import Compared, Detail
from office.reports.figures import DailyResult, Span, Subtotal, Sum

Data = dict[str, Any]


def major(minor: float | None, currency: Currency) -> Decimal | None:
    return None if minor is None else money.to_major(round(minor), currency.decimals)


def _amounts(source: Sum | Subtotal | DailyResult, currency: Currency) -> Data:
    return {"drop": major(source.drop, currency), "win": major(source.win, currency)}


def of_sum(total: Sum, span: Span, currency: Currency) -> Data:
    parts = [{**part._asdict(), **_amounts(part, currency), "hold": part.hold} for part in total.parts]
    return {
        **vars(span),
        **_amounts(total, currency),
        "hold": total.hold,
        "pending": total.pending,
        "parts": parts,
    }


def of_line(line: Compared, currency: Currency) -> Data:
    return {
        "name": line.code,
        "now": of_sum(line.now, line.span, currency),
        "before": of_sum(line.before, line.span_before, currency),
        "change": major(line.change, currency),
    }


def of_currency(headlines: Sequence[Compared], detail: Detail) -> Data:
    currency = detail.currency
    return {
        "currency": currency.code,
        "headlines": [of_line(line, currency) for line in headlines],
        **{f"{by}s": [of_line(line, currency) for line in lines] for by, lines in detail.groups.items()},
        "steps": [
            {
                **of_sum(step.total, step.span, currency),
                "tables": [
                    {"table": name, **of_sum(own, step.span, currency)} for name, own in step.tables.items()
                ],
            }
            for step in detail.steps
        ],
    }


def of_row(row: DailyResult, currency: Currency) -> Data:
    about = {"shift": row.shift or None, "currency": currency.code, "hold": money.hold(row.win, row.drop)}
    return {**row._asdict(), **_amounts(row, currency), **about}


def of_controls(found: Controls) -> dict[str, list[Data]]:
    return {
        "exceptions": [
            {
                "day": notice.day.date if notice.day else None,
                **{name: getattr(notice, name) for name in ("kind", "at", "text")},
                "acknowledged_by": ended.by_name if ended else None,
                "acknowledged_at": ended.at if ended else None,
                "note": ended.note if ended else "",
            }
            for notice, ended in ((raised.notice, raised.acknowledgement) for raised in found.exceptions)
        ],
        "voids_by_person": [
            {"person": voider.name, "voided": voider.made, "own_forms_voided": voider.own}
            for voider in found.voiders
        ],
        "voids": [
            {
                "at": by.recorded_at,
                "voided_by": by.author_name,
                "form": form.label,
                "record": form.pk,
                "written_by": form.author_name,
                "table": form.table.name if form.table else None,
                "void": by.label,
                "reason": by.visible_reason,
            }
            for form, by in ((void.record, void.by) for void in found.voids)
        ],
        "setup_changes": [
            {"at": change.at, "by": change.by_name, "subject": change.subject, "text": change.text}
            for change in found.changes
        ],
        "staff": [
            {"number": one.number, "name": one.name, "roles": sorted(one.roles)} for one in found.staff
        ],
    }
