"""The tracker as a grid of one measure, and as a chart for each currency."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.utils.safestring import SafeString

from casino.house.models import Currency, Staff
from casino.house.roles import RESULT_READERS
from casino.web.templatetags.figures import clock
from floats.results.queries.hours import CurrencyHours, HourCell, Tracker
from office import charts


class Measure(NamedTuple):
    code: str
    label: str
    is_result: bool
    about: str


MEASURES = (
    Measure("result", "Result", True, "Each table’s result for the day so far."),
    Measure("change", "By the hour", True, "What each table won or lost since its previous figure."),
    Measure("float", "Float", False, "What each float held."),
    Measure("drop", "Clicker", False, "What the clicker stood at for the day."),
)


@dataclass(frozen=True)
class Figure:
    amount: int | None
    in_play: bool = True
    record: int | None = None
    is_count: bool = False
    # In a total: the tables that are left out, and those whose figure is from an earlier hour.
    unknown: int = 0
    carried: int = 0


def measures_for(staff: Staff) -> list[Measure]:
    """As on the board, an inspector sees floats and drop but no results."""
    return [measure for measure in MEASURES if staff.holds(RESULT_READERS) or not measure.is_result]


def figures(cells: Sequence[HourCell], measure: Measure) -> list[Figure]:
    return [
        Figure(
            cell.change if measure.code == "change" else getattr(cell.point, measure.code),
            record=cell.point.record,
            is_count=cell.point.is_count,
        )
        if cell.point
        else Figure(None, cell.in_play)
        for cell in cells
    ]


def totals(found: Tracker, measure: Measure) -> list[tuple[Currency, list[Figure]]]:
    return [
        (
            series.currency,
            [Figure(getattr(s, measure.code), unknown=s.unknown, carried=s.carried) for s in series.sums],
        )
        for series in found.totals
    ]


def drawn(found: Tracker) -> list[tuple[Currency, SafeString]]:
    return [(each.currency, _chart(each, found.hours)) for each in found.totals if len(found.hours) > 1]


def _chart(series: CurrencyHours, hours: Sequence[datetime]) -> SafeString:
    return charts.lines(
        f"The running result in {series.currency}, by the hour",
        [clock(hour) for hour in hours],
        [charts.Series("Result", [each.result for each in series.sums])],
        scale=charts.Scale.money(series.currency),
        height=170,
    )
