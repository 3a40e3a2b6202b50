"""The rota: its letters, the hours that they stand for, and a month's rows."""

from calendar import monthrange
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from string import ascii_uppercase

from django.utils import timezone

from casino.house.models import House, ShiftPattern, Staff
from casino.house.roles import PIT_STAFF, Role
from tables.staffing.models import FormerHours, RotaLetter, RotaMonth

DAY = timedelta(days=1)
_AWAY = (("X", "Day off"), ("H", "Holiday"))
_JOBS = (Role.PIT_BOSS, Role.INSPECTOR, Role.DEALER, Role.CHIPPER)

Hours = tuple[datetime, datetime]


@dataclass(frozen=True)
class Letter:
    letter: str
    name: str
    starts: time | None = None
    ends: time | None = None
    active: bool = True

    def __str__(self) -> str:
        return f"{self.name}, {self.starts:%H:%M}–{self.ends:%H:%M}" if self.starts else self.name


class Calendar:
    """The house's shifts and letters, read once."""

    def __init__(self) -> None:
        self.zone = House.get().zone
        self.patterns = list(ShiftPattern.objects.filter(active=True))
        self.cut_over = self.patterns[0].starts if self.patterns else time(0)
        rows = RotaLetter.objects.all()
        stored = [Letter(row.letter, row.name, row.starts, row.ends, row.active) for row in rows]
        self.is_stored = bool(stored)
        self.letters = {each.letter: each for each in stored or _from_shifts(self.patterns)}
        self._former = list(FormerHours.objects.all())
        # A change of hours that is dated after this was made while the clock was running ahead.
        self._now = timezone.now()

    @property
    def offered(self) -> list[Letter]:
        return [each for each in self.letters.values() if each.active]

    def read(self, typed: str) -> str | None:
        """The letter that was meant, given itself in either case or its name. None if there is none."""
        text = " ".join(typed.split()).upper()
        if text in ("", "-", "–", "—"):
            return ""
        if text in self.letters and self.letters[text].active:
            return text
        names = {each.name.upper(): each.letter for each in self.offered}
        if "DAY OFF" in names:
            names.setdefault("OFF", names["DAY OFF"])
        return names.get(text)

    def unknown_message(self, typed: str) -> str:
        return f"“{typed[:20]}” is not a rota letter. Use {', '.join(each.letter for each in self.offered)}."

    def day_of(self, moment: datetime) -> date:
        local = moment.astimezone(self.zone)
        return local.date() - DAY * (local.time() < self.cut_over)

    def hours(self, letter: str, day: date) -> Hours | None:
        """When a letter begins and ends on this gaming day. None for a day away."""
        for former in self._former:
            if former.letter == letter:
                hours = self._hours(former, day)
                over = hours[1] if hours else self.moment(day + DAY, self.cut_over)
                if over <= min(former.until, self._now):
                    return hours
        return self._hours(self.letters.get(letter), day)

    def shifts(self, day: date) -> list[Hours]:
        starts = [pattern.starts for pattern in self.patterns] or [self.cut_over]
        return [self._between(day, a, b) for a, b in zip(starts, [*starts[1:], starts[0]], strict=True)]

    def moment(self, day: date, at: time) -> datetime:
        """In UTC, so that a difference is the time that really passed on a night when the clocks change."""
        return datetime.combine(day, at, self.zone).astimezone(UTC)

    def _hours(self, meaning: Letter | FormerHours | None, day: date) -> Hours | None:
        if meaning is None or meaning.starts is None or meaning.ends is None:
            return None
        return self._between(day, meaning.starts, meaning.ends)

    def _between(self, day: date, starts: time, ends: time) -> Hours:
        # A start shortly before the cut-over is an early start to this day, not the end of it.
        early = datetime.combine(day, self.cut_over) - datetime.combine(day, starts) <= timedelta(hours=2)
        first = day + DAY * (not early)
        return self.moment(first, starts), self.moment(first + DAY * (ends <= starts), ends)


def _from_shifts(patterns: Sequence[ShiftPattern]) -> list[Letter]:
    """Until a house has letters of its own, each shift's letter is its initial."""
    found: list[Letter] = []
    taken = {letter for letter, _ in _AWAY}
    for pattern, following in zip(patterns, [*patterns[1:], *patterns[:1]], strict=True):
        letter = next(c for c in pattern.name.upper() + ascii_uppercase if c.isalpha() and c not in taken)
        taken.add(letter)
        found.append(Letter(letter, pattern.name, pattern.starts, following.starts))
    return [*found, *(Letter(letter, name) for letter, name in _AWAY)]


@dataclass(frozen=True)
class RotaRow:
    staff: Staff
    # One for each day of the month, blank where there is none.
    letters: list[str]

    @property
    def job(self) -> str:
        return job_of(self.staff)


def rota_rows(month: date) -> list[RotaRow]:
    """All the pit's staff, senior jobs first, and any leaver who was on that month's rota."""
    stored = {row.staff_id: row for row in RotaMonth.objects.filter(month=month) if row.letters.strip(",")}
    people = [staff for staff in Staff.objects.all() if staff.holds(PIT_STAFF) or staff.pk in stored]
    return [RotaRow(staff, letters_in(stored.get(staff.pk), month)) for staff in sorted(people, key=by_job)]


def days_in(month: date) -> list[date]:
    return [month.replace(day=day) for day in range(1, monthrange(month.year, month.month)[1] + 1)]


def letters_in(row: RotaMonth | None, month: date) -> list[str]:
    return row.letters.split(",") if row else [""] * len(days_in(month))


def days_of(row: RotaMonth, first: date = date.min, last: date = date.max) -> Iterator[tuple[date, str]]:
    """Each day from `first` to `last` that has a letter, with that letter."""
    letters = row.letters.split(",")
    wanted = range(max((first - row.month).days, 0), min((last - row.month).days + 1, len(letters)))
    return ((row.month + DAY * index, letters[index]) for index in wanted if letters[index])


def job_of(staff: Staff) -> str:
    return next((str(role.label) for role in _JOBS if role in staff.roles), "Other")


def by_job(staff: Staff) -> tuple[int, str]:
    """A sort key: senior jobs first, then by staff number."""
    return next((rank for rank, role in enumerate(_JOBS) if role in staff.roles), len(_JOBS)), staff.number
