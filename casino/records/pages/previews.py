"""A file's report as its preview page shows it: the controls, the questions and the rows."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from casino.house.models import House
from casino.records.imports import Import, choices_in
from casino.rules import money
from casino.tabular import Layout, Report
from casino.tabular.account import DATE_ORDERS, DECIMAL_MARKS, how_read, label, names_in
from casino.tabular.layouts import IGNORE
from casino.tabular.text import ENCODINGS

MOST_COLUMNS = 60
Sent = Mapping[str, Any]


def context(entry: Import, report: Report, sent: Sent) -> dict[str, Any]:
    chosen = sent.get("columns", [])
    columns = list(_columns(entry.layout, report, chosen))[:MOST_COLUMNS]
    offered = {value for column in columns for value in column["options"]}
    # Any other question is answered by one of the choices.
    open_points = [text for name, text in report.questions.items() if name not in entry.questions]
    return {
        "problems": [*open_points, *report.problems],
        "questions": list(_questions(entry, report, sent)),
        "choices": list(_choices(entry.layout, report, sent)),
        "columns": columns,
        "has_chosen": bool(choices_in(sent)),
        "unlisted": [each for each in chosen if each not in offered],
        "how_read": how_read(report),
        "grid": _grid(report.rows),
        "totals": [_total(each) for each in report.totals if report.used],
    }


def _questions(entry: Import, report: Report, sent: Sent) -> Iterator[dict[str, Any]]:
    for name, (about, answers) in entry.questions.items():
        if name in report.questions or name in sent:
            text = report.questions.get(name, about)
            yield {"name": name, "label": about, "text": text, "answers": answers, "answer": sent.get(name)}


def _choices(layout: Layout, report: Report, sent: Sent) -> Iterator[dict[str, Any]]:
    """Each that can matter to this file or has been made, with what was found where none was."""
    sheets = {name: name for name in report.sheets}
    for name, matters, found, options in (
        ("sheet", len(sheets) > 1, ", ".join(report.sheets_read), sheets),
        ("encoding", report.encoding, report.encoding, ENCODINGS),
        ("decimal_mark", layout.amounts, report.decimal_mark, DECIMAL_MARKS),
        ("date_order", layout.dates, report.date_order, DATE_ORDERS),
    ):
        control = {"name": name, "label": label(name), "options": options, "blank": "As the file shows"}
        if answer := sent.get(name):
            yield control | {"answer": answer, "options": {**options, answer: options.get(answer, answer)}}
        elif matters:
            yield control | ({"blank": f"{options.get(found, found)} (found)"} if found else {})


def _columns(layout: Layout, report: Report, chosen: Sequence[str]) -> Iterator[dict[str, Any]]:
    """A rota's days are none of its layout's columns, and get no control."""
    names = {name: label(name) for name in layout.columns} | {IGNORE: "Leave out"}
    for column in (each for each in report.columns if each["name"] in ("", *layout.columns)):
        options = {f"{name}={column['letter']}": text for name, text in names.items()}
        answer = next((each for each in chosen if each in options), "")
        blank = "As its heading says" if answer else label(column["name"]) or "Not used"
        yield {**column, "options": options, "answer": answer, "blank": blank}


def _total(sums: Mapping[str, Any]) -> list[tuple[str, str]]:
    return [(label(name), _shown(value)) for name, value in sums.items() if value != ""]


def _grid(rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    is_figure = {
        name: any(isinstance(row.get(name), int | Decimal) for row in rows) for name in names_in(rows)
    }
    return {
        "headings": [(label(name), figure) for name, figure in is_figure.items()],
        "rows": [[(_shown(row.get(name, "")), figure) for name, figure in is_figure.items()] for row in rows],
    }


def _shown(value: object) -> str:
    if isinstance(value, int | Decimal):
        decimals = -int(Decimal(value).as_tuple().exponent)
        return money.show(int(value * 10**decimals), decimals, House.get().number_format)
    if isinstance(value, datetime):
        return f"{value.day} {value:%b %Y, %H:%M %Z}".strip()
    if isinstance(value, date):
        return f"{value.day} {value:%b %Y}"
    return str(value)
