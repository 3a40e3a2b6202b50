"""Reading a month of the rota."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date

from casino.house.models import Staff
from casino.house.roles import PIT_STAFF, Role
from casino.refusals import Invalid
from tables.staffing.models import RotaMonth

YEARS = range(2000, 2200)
_JOBS = (Role.PIT_BOSS, Role.INSPECTOR, Role.DEALER, Role.CHIPPER)


@dataclass(frozen=True)
class RotaRow:
    staff: Staff
    # One for each day of the month, blank where there is none.
    letters: list[str]

    @property
    def job(self) -> str:
        return job_of(self.staff)


def read_month(text: str) -> date:
    found = re.fullmatch(r"([0-9]{4})-(0[1-9]|1[0-2])", text)
    if not found or int(found[1]) not in YEARS:
        raise Invalid("Give a month like 2026-03.", field="month")
    return date(int(found[1]), int(found[2]), 1)


def days_in(month: date) -> list[date]:
    return [month.replace(day=day) for day in range(1, monthrange(month.year, month.month)[1] + 1)]


def letters_in(row: RotaMonth | None, month: date) -> list[str]:
    return row.letters.split(",") if row else [""] * len(days_in(month))


def job_of(staff: Staff) -> str:
    return next((str(role.label) for role in _JOBS if role in staff.roles), "Other")


def by_job(staff: Staff) -> tuple[int, str]:
    return next((rank for rank, role in enumerate(_JOBS) if role in staff.roles), len(_JOBS)), staff.number


def rota(month: date) -> list[RotaRow]:
    """All the pit's staff, senior jobs first, and any leaver who was on that month's rota."""
    stored = {row.staff_id: row for row in RotaMonth.objects.filter(month=month) if row.letters.strip(",")}
    people = [staff for staff in Staff.objects.all() if staff.holds(PIT_STAFF) or staff.pk in stored]
    return [RotaRow(staff, letters_in(stored.get(staff.pk), month)) for staff in sorted(people, key=by_job)]
