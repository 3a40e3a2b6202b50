"""The hourly tracker, as a grid of one measure and a chart for each currency, and a table's report sheet."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.text import get_text_list
from django.utils.translation import ngettext
from django.views.decorators.http import require_GET

from casino.house.models import Currency, Day, House, Staff, long_date
from casino.house.queries import require
from casino.house.roles import FLOOR_READERS, RESULT_READERS
from casino.records import journal
from casino.records.models import Record
from casino.refusals import Refused
from casino.rules import money
from casino.web.access import allow, staff_of
from casino.web.forms import FormState
from casino.web.params import date_param
from casino.web.staleness import Stale
from casino.web.templatetags.figures import clock
from casino.web.unusual import Unusual
from floats.results.operations import Reading
from floats.results.queries.float_levels import FloatNow, floats_now, open_periods
from floats.results.queries.hours import CurrencyHours, HourCell, Tracker, table_report, tracker
from floats.results.submissions import PassSubmission
from office import charts
from office.board.links import Linker
from office.hourly import exports, queries
from office.reports.queries.days import neighbours
from tables.floor.models import Pit, Table
from tables.floor.queries.periods import find_pit

READING_PREFIX = "readings."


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


@dataclass(frozen=True)
class GridRow:
    table: Table
    figures: Sequence[Figure]
    # None unless it is open.
    now: FloatNow | None
    typed: str
    fault: str


@dataclass(frozen=True)
class DayGrid:
    day: Day
    hours: Sequence[datetime]
    rows: Sequence[GridRow]
    totals: Sequence[tuple[Currency, list[Figure]]]
    charts: Sequence[tuple[Currency, SafeString]]


class PassForm(FormState):
    """The tracker's column of inputs, in which every open table is read in one pass."""

    submission = PassSubmission()

    def __init__(self) -> None:
        super().__init__()
        # By table name. A fault of the pass as a whole is under the empty name.
        self.typed: dict[str, str] = {}
        self.faults: dict[str, str] = {}
        self.status = 200

    def stamp(self, staff: Staff) -> None:
        self.drawn_from = self.submission.stamp(staff, {})

    def save(self, sent: QueryDict, *, by: Staff) -> list[Record]:
        """Every reading or, with the faults noted, none."""
        self.restore(dict(sent.lists()))
        inputs = {name: str(sent[name]).strip() for name in sent if name.startswith(READING_PREFIX)}
        self.typed = {name.removeprefix(READING_PREFIX): text for name, text in inputs.items() if text}
        readings = self._readings()
        if self.faults:
            self.status = 400
            return []
        data, questions = {"readings": readings}, self.unasked(self.submission.questions(readings))
        try:
            saved: list[Record] = self.submission.submit(
                by=by, key=self.key, data=data, drawn_from=self.drawn_from, questions=questions
            )
        except Refused as refusal:
            self.status = refusal.status
            if isinstance(refusal, Stale):
                self.stale = refusal.message
                self.stamp(by)
            elif isinstance(refusal, Unusual):
                self.ask(questions)
            else:
                self.refuse(refusal)
            return []
        return saved

    def refuse(self, refusal: Refused) -> None:
        super().refuse(refusal)
        name = refusal.field.removeprefix(READING_PREFIX)
        self.faults[name if name in self.typed else ""] = refusal.message

    def _readings(self) -> list[Reading]:
        tables = {table.name: table for table in Table.objects.select_related("currency")}
        readings, number_format = [], House.get().number_format
        for name, text in self.typed.items():
            if name not in tables:
                self.faults[""] = "One of those tables does not exist. Open the page again."
                continue
            try:
                amount = money.read(text, number_format, decimals=tables[name].currency.decimals)
            except money.BadAmount as error:
                self.faults[name] = str(error)
            else:
                readings.append(Reading(tables[name], amount))
        return readings


@allow(FLOOR_READERS)
def hourly(request: HttpRequest) -> HttpResponse:
    staff, form = staff_of(request), PassForm()
    if request.method == "POST":
        require(staff, form.submission.roles)
        if saved := form.save(request.POST, by=staff):
            return form.redirect(request, _after_saving(request, saved))
    else:
        form.stamp(staff)
    with journal.snapshot():
        context = _tracker_context(request, form)
    return render(request, "hourly/tracker.html", context, status=form.status)


def _after_saving(request: HttpRequest, saved: Sequence[Record]) -> str:
    """Say what was saved, and give the URL that shows it: a table may have been counted into another day."""
    readings = Record.objects.filter(pk__in=[record.pk for record in saved])
    by_day = Counter(readings.values_list("shift__day__date", flat=True))
    each = [
        f"{n} {ngettext('reading', 'readings', n)} for {long_date(day)}" for day, n in sorted(by_day.items())
    ]
    messages.success(request, f"Saved {get_text_list(list(each), 'and')}.")
    query = request.GET.copy()
    if {day.isoformat() for day in by_day} != {query.get("day")}:
        query.pop("day", None)
    return reverse("hourly", query=query)


def _tracker_context(request: HttpRequest, form: PassForm) -> dict[str, Any]:
    staff, pit = staff_of(request), find_pit(request.GET.get("pit"))
    days, measures = (
        queries.days_to_show(date_param(request.GET, "day"), queries.tables_in(pit)),
        _measures_for(staff),
    )
    measure = next((each for each in measures if each.code == request.GET.get("show")), measures[0])
    # What was typed is drawn again after a refusal, even if its table has closed meanwhile.
    typed_at = set(Table.objects.select_related("currency").filter(name__in=form.typed))
    grids: list[DayGrid] = []
    floats: list[FloatNow] = []
    for day in days:
        found = tracker(day.shifts.all(), pit=pit)
        open_now = floats_now(open_periods(pit).filter(shift__day=day))
        floats += open_now
        closed_since = typed_at - {each.table for each in floats} if day == days[-1] else set()
        grids.append(
            DayGrid(
                day,
                found.hours,
                _rows(found, open_now, closed_since, measure, form),
                _total_figures(found, measure) if found.hours else [],
                _charts(found) if staff.holds(RESULT_READERS) else [],
            )
        )
    linker = Linker(staff.roles, request.get_full_path())
    return {
        "days": days,
        **(neighbours(days[-1]) if days else {}),
        "pit": pit,
        "pits": list(Pit.objects.filter(active=True)),
        "measures": measures,
        "measure": measure,
        "grids": [each for each in grids if each.rows],
        "low": [(each, linker.submission("fill", table=each.table.name)) for each in floats if each.low],
        "reads": staff.holds(form.submission.roles) and bool(floats or form.typed),
        "form": form,
    }


def _measures_for(staff: Staff) -> list[Measure]:
    """As on the board, an inspector sees floats and drop but no results."""
    return [measure for measure in MEASURES if staff.holds(RESULT_READERS) or not measure.is_result]


def _rows(
    found: Tracker, floats: Sequence[FloatNow], closed_since: set[Table], measure: Measure, form: PassForm
) -> list[GridRow]:
    figures = {row.table: _figures(row.cells, measure) for row in found.tables}
    now, blank = {each.table: each for each in floats}, [Figure(None, False)] * len(found.hours)
    # A table that has played in both days has one input, in the day that it is in.
    with_input = {*now, *closed_since}
    return [
        GridRow(
            table,
            figures.get(table, blank),
            now.get(table),
            form.typed.get(table.name, "") if table in with_input else "",
            form.faults.get(table.name, ""),
        )
        for table in sorted({*figures, *with_input}, key=lambda table: (table.pit_id, table.pk))
    ]


def _figures(cells: Sequence[HourCell], measure: Measure) -> list[Figure]:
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


def _total_figures(found: Tracker, measure: Measure) -> list[tuple[Currency, list[Figure]]]:
    return [
        (
            series.currency,
            [Figure(getattr(s, measure.code), unknown=s.unknown, carried=s.carried) for s in series.sums],
        )
        for series in found.totals
    ]


def _charts(found: Tracker) -> list[tuple[Currency, SafeString]]:
    return [(each.currency, _chart(each, found.hours)) for each in found.totals if len(found.hours) > 1]


def _chart(series: CurrencyHours, hours: Sequence[datetime]) -> SafeString:
    return charts.lines(
        f"The running result in {series.currency}, by the hour",
        [clock(hour) for hour in hours],
        [charts.Series("Result", [each.result for each in series.sums])],
        scale=charts.Scale.money(series.currency),
        height=170,
    )


@allow(FLOOR_READERS)
@require_GET
def report_sheet(request: HttpRequest, pk: int) -> HttpResponse:
    staff = staff_of(request)
    linker = Linker(staff.roles, request.get_full_path())
    with journal.snapshot():
        table, day = queries.table_and_day(date_param(request.GET, "day"), pk=pk)
        context = {
            "sheet": table_report(table, day),
            **neighbours(day),
            "shows_results": staff.holds(RESULT_READERS),
            "read": linker.submission("hourly-estimate", table=table.name),
        }
    return render(request, "hourly/sheet.html", context)


@allow(FLOOR_READERS)
@require_GET
def report_sheet_pdf(request: HttpRequest, pk: int) -> HttpResponse:
    table, day = queries.table_and_day(date_param(request.GET, "day"), pk=pk)
    return exports.print_sheet(table, day, by=staff_of(request)).as_file_or_page()
