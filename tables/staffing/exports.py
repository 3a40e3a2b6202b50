"""Hours worked and the rota, as CSV."""

from datetime import date
from decimal import Decimal

from django.http import HttpResponse

from casino.tabular.writer import Cell
from casino.web.downloads import csv_download
from tables.staffing.queries.duty import Spell, minutes, spells
from tables.staffing.queries.rota import Calendar, days_in, job_of, rota_rows

_HOURS_HEADINGS = (
    *("day", "staff number", "name", "job", "status", "rostered from", "rostered until", "arrived", "left"),
    *("minutes late", "minutes worked", "hours worked"),
)


def hours_csv(since: date, until: date) -> HttpResponse:
    calendar = Calendar()
    rows = [_hours_row(spell, calendar) for spell in spells(since, until, calendar)]
    return csv_download(f"hours-{since}-to-{until}.csv", [_HOURS_HEADINGS, *rows])


def _hours_row(spell: Spell, calendar: Calendar) -> list[Cell]:
    duty, worked = spell.duty, minutes(spell.worked)
    seen = (duty.arrived_at if duty.reported else None, duty.left_at) if duty else (None, None)
    moments = (*(spell.rostered or (None, None)), *seen)
    return [
        *(spell.day.isoformat(), spell.staff.number, spell.staff.name, job_of(spell.staff), spell.label),
        *(f"{moment.astimezone(calendar.zone):%Y-%m-%d %H:%M}" if moment else None for moment in moments),
        minutes(spell.late),
        worked,
        None if worked is None else round(Decimal(worked) / 60, 2),
    ]


def rota_csv(month: date) -> HttpResponse:
    """Laid out as the import reads it, so it also serves as a blank rota."""
    rows: list[list[Cell]] = [["Staff number", "Name", *(day.day for day in days_in(month))]]
    for row in rota_rows(month):
        rows.append([row.staff.number, row.staff.name, *(letter or None for letter in row.letters)])
    return csv_download(f"rota-{month:%Y-%m}.csv", rows)
