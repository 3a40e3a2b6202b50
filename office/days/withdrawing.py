"""Taking back a day that was begun under a wrong clock. What was played in it goes to the true day."""

from collections.abc import Mapping
from copy import copy
from datetime import date, timedelta

from django.db.models import Max, Model, Q, QuerySet

from casino.house.models import Day, Shift, long_date
from casino.records import journal
from casino.records.issuing import RecordScope
from casino.records.models import Record
from casino.records.moves import Move, move
from casino.records.record_types import RECORD_TYPES
from casino.refusals import Invalid, Refused
from floats.sheets.models import Count
from office.days.models import Handover
from tables.colours.operations import banks
from tables.disputes.operations import decisions
from tables.floor import queries as floor
from tables.floor import record_types
from tables.floor.models import Box, Period, Pit, Table


def check(day: Day, true_date: date, *, today: date) -> None:
    if true_date == day.date:
        raise Invalid(f"That is {day} again. If the clock is still wrong, put it right.", field="date")
    if true_date > today + timedelta(days=1):
        raise Invalid(f"By the clock the gaming day is {long_date(today)}. Give no later one.", field="date")
    check_withdrawable(day, today=today)
    first, last = sorted((day.date, true_date))
    tables = _periods(day).values("table")
    between = floor.begun_periods().filter(
        table__in=tables, shift__day__date__gt=first, shift__day__date__lt=last
    )
    if played := between.select_related("table", "shift__day").first():
        advice = "Withdraw that day first." if played.shift.day.date > today else "Give a nearer date."
        raise Refused(f"{played.table} was played in between, on {played.shift.day}. {advice}", field="date")
    is_over = Day.objects.filter(date=true_date, signed_off__isnull=False).exists()
    playing = Table.objects.filter(period__shift__day=day)
    if is_over and (table := next((each for each in playing if each.in_play), None)):
        raise Refused(
            f"{long_date(true_date)} is signed off, and {table} is open. Close it, or give the next day.",
            field="date",
        )


def check_withdrawable(day: Day, *, today: date) -> None:
    if day.signed_off is not None and day.date <= today:
        raise Refused(f"{day} has been signed off, and is not ahead of the clock. It stands.")
    leading_in = Q(pk__in=Count.objects.filter(starts__shift__day=day).values("record")) | Q(
        pk__in=Handover.objects.filter(into__day=day).values("record")
    )
    if unsigned := Record.objects.pending().filter(Q(shift__day=day) | leading_in).order_by("pk").first():
        raise Refused(f"{unsigned} is unsigned. Sign it or void it first.")


def shifts_instead(day: Day, true_day: Day) -> dict[Shift, Shift]:
    """Shift for shift, but none before the last in which the true day was played."""
    true = list(true_day.shifts.order_by("position"))
    reached = _periods(true_day).aggregate(last=Max("shift__position"))["last"] or 0
    return {
        shift: true[min(max(shift.position, reached), len(true) - 1)]
        for shift in day.shifts.order_by("position")
    }


def merge(day: Day, true_day: Day, *, cash_days: Mapping[date, date], cause: Record) -> None:
    """Results are read from the forms that move. The rest stay in its shifts, which take the true date."""
    shifts = shifts_instead(day, true_day)
    periods = {
        period: _begin_again(period, shifts[period.shift]) for period in floor.periods_in_order(_periods(day))
    }
    for box in Box.objects.filter(day=day):
        journal.put(box, day=true_day)
    for period, again in periods.items():
        for table in Table.objects.filter(period=period):
            journal.put(table, period=again)
    for pit in Pit.objects.filter(shift__in=shifts):
        journal.put(pit, shift=shifts[floor.pit_shift(pit)], handed_over_at=None)
    forms = [code for code, form in RECORD_TYPES.items() if form.moves]
    starting = Count.objects.filter(starts__in=periods).values("record")
    records = Record.objects.in_effect().filter(
        Q(period__in=periods) | Q(pk__in=starting), audience__in=forms
    )
    instead: dict[Model, Model] = {**periods}  # type: ignore[dict-item]
    moves = [
        Move(record, RecordScope(period.shift, record.table, period), instead, cash_days)
        for record in records.order_by("pk")
        if record.form in forms and record.period
        for period in [periods.get(record.period, record.period)]
    ]
    move(moves, cause=cause)
    decisions.move_desk_payments(shifts, cause=cause)
    banks.move_to_shifts(shifts, cause=cause)
    journal.put(day, date=true_day.date, withdrawn=journal.current().number)


def _periods(day: Day) -> QuerySet[Period]:
    return floor.begun_periods().filter(shift__day=day)


def _begin_again(period: Period, shift: Shift) -> Period:
    again = copy(period)
    again.pk, again.shift, again.followed_by = None, shift, None
    journal.add(again)
    for cover in floor.covers_of(period):
        record_types.add_cover(cover.box, again, since=cover.since, replaces=cover)
    return again
