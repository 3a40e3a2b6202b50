"""A report's data as rows. Each column is named after its key in the JSON."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from casino.tabular.writer import Cell
from office.reports.data import FIGURES, Data
from office.reports.pit import HEADINGS

Sheet = list[list[Cell]]

_RESULT = f"currency {' '.join(FIGURES)} hold basis"
_TOTAL = "currency drop win tips antes hold basis pending"
_ERROR = "label found_by table shift played_at dealer dealer_number kind currency difference slip"
_ABOUT = "house practice day shift provisional revision as_of time_zone anchor with_imports"


def workbook(data: Data) -> dict[str, Sheet]:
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
    sheets |= {each.title: (data[each.key], " ".join(c.key for c in each.columns)) for each in HEADINGS}
    about: Sheet = [["report", "value"], *([key, _cell(data[key], zone)] for key in _ABOUT.split())]
    if annex := data.get("annex"):
        sheets["Payout errors"] = (annex["rows"], _ERROR)
        sheets["Payout error totals"] = (annex["tallies"], "by name currency count overpaid underpaid")
        about += [[f"annex_{key}", annex[key]] for key in ("number", "anchor", "unplaced")]
    return {name: sheet_of(rows, columns, zone) for name, (rows, columns) in sheets.items()} | {
        "Report": about
    }


def single_sheet(data: Data) -> Sheet:
    """For CSV, which holds one table: `row` says what each line is."""
    kinds = {"period": "periods", "table": "tables", "total": "totals", "exception": "exceptions"}
    about = {key: data[key] for key in ("day", "shift", "provisional", "revision", "anchor")}
    rows = [about | row | {"row": kind} for kind, key in kinds.items() for row in data[key]]
    columns = f"row day shift table game {_RESULT} pending text acknowledged_by provisional revision anchor"
    rows += [
        about | row | {"row": "adjustment", "text": row["causes"], "win": None} for row in data["adjustments"]
    ]
    columns += " amount"
    if annex := data.get("annex"):
        rows += [about | row | {"row": "payout_error", "text": row["slip"]} for row in annex["rows"]]
        rows = [row | {"annex": annex["number"]} for row in rows]
        columns += " annex label dealer kind difference"
    return sheet_of(rows, columns, ZoneInfo(data["time_zone"]))


def _signed_elsewhere(data: Data) -> list[Data]:
    """A shift's report is signed off by a form that may belong to another shift."""
    listed = {form["id"] for form in data["forms"]}
    return [row for row in data["signatures"] if row["record"] not in listed]


def sheet_of(rows: Iterable[Data], columns: str, zone: ZoneInfo) -> Sheet:
    keys = columns.split()
    return [[*keys], *([_cell(row.get(key), zone) for key in keys] for row in rows)]


def _cell(value: Any, zone: ZoneInfo) -> Cell:
    if isinstance(value, datetime):
        return f"{value.astimezone(zone):%Y-%m-%d %H:%M:%S}"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bool):
        return "yes" if value else "no"
    return None if value == "" else value
