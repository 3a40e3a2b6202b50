"""The monthly report as sheets. Columns are named as in the API."""

from collections.abc import Iterator

from casino.tabular.writer import xlsx_bytes
from office.analysis import data
from office.analysis.data import Data
from office.analysis.monthly import Monthly
from office.analysis.overview import MONTH, YEAR
from office.reports.exports.files import sheet_of

_SUM = ("since", "until", "drop", "win", "hold", "basis", "pending")
_COMPARED = " ".join([*_SUM, *(f"before_{name}" for name in _SUM), "change"])


def workbook(report: Monthly) -> bytes:
    found, house = data.of_controls(report.controls), report.house
    about = {"house": house.name, "practice": house.practice, "month": f"{report.asked.month:%Y-%m}"}
    about |= {"as_of": report.at, "time_zone": house.time_zone, "anchor": report.anchor}
    sheets = {
        "Totals": (_lines(report, ""), f"span currency {_COMPARED}"),
        **{
            f"{by.title()}s": (_lines(report, by), f"span currency {by} {_COMPARED}")
            for by in ("table", "game", "shift")
        },
        "Days": (
            (data.of_row(row, report.currencies[row.currency]) for row in report.days),
            "date table game currency drop win hold basis",
        ),
        "Exceptions": (found["exceptions"], "day kind at text acknowledged_by acknowledged_at note"),
        "Voids by person": (found["voids_by_person"], "person voided own_forms_voided"),
        "Voids": (found["voids"], "at voided_by form written_by table void reason"),
        "Set-up changes": (found["setup_changes"], "at by subject text"),
        "Roles": ((one | {"roles": ", ".join(one["roles"])} for one in found["staff"]), "number name roles"),
        "Report": (({"report": key, "value": value} for key, value in about.items()), "report value"),
    }
    return xlsx_bytes({name: sheet_of(rows, columns, house.zone) for name, (rows, columns) in sheets.items()})


def _lines(report: Monthly, by: str) -> Iterator[Data]:
    for span, details in ((MONTH, report.details), (YEAR, report.year)):
        for detail in details:
            for line in detail.groups[by] if by else [detail.whole]:
                found = data.of_line(line, detail.currency)
                now = found["now"] | {"basis": ", ".join(line.now.bases)}
                before = found["before"] | {"basis": ", ".join(line.before.bases)}
                about = {
                    "span": span,
                    "currency": detail.currency.code,
                    by: line.code,
                    "change": found["change"],
                }
                yield about | now | {f"before_{name}": value for name, value in before.items()}
