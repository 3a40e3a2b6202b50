"""Writing the rota, and the letters that it is written in."""

from dataclasses import dataclass
from datetime import date, time

from casino.house.models import Staff, long_date
from casino.house.roles import MANAGERS, PIT_LEADERS, PIT_STAFF
from casino.records import journal, notices
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from tables.staffing.models import FormerHours, RotaLetter, RotaMonth
from tables.staffing.queries.rota import Calendar, days_of, letters_in

MOST_CELLS = 31_000
MOST_LETTERS = 40
_CELLS_LOGGED = 8


class Overtaken(Refused):
    """Somebody else has changed a cell since it was read."""

    code = "overtaken"


@dataclass(frozen=True)
class RotaCell:
    staff: Staff
    day: date
    # Blank empties the cell.
    letter: str
    # What the writer saw there. None writes over whatever is there.
    was: str | None = None


@operation(PIT_LEADERS)
def write_rota(ctx: OperationContext, *, cells: list[RotaCell]) -> list[RotaMonth]:
    """Only these cells change, so two people can work on one month at once."""
    if len(cells) > MOST_CELLS:
        raise Invalid(f"At most {MOST_CELLS:,} cells can be written at once.", field="cells")
    calendar = Calendar()
    months = RotaMonth.objects.filter(month__in={cell.day.replace(day=1) for cell in cells})
    stored = {(row.staff_id, row.month): row for row in months}
    written: dict[tuple[Staff, date], list[str]] = {}
    logged = []
    for cell in cells:
        letter, month = _checked_letter(cell, calendar), cell.day.replace(day=1)
        if (letters := written.get((cell.staff, month))) is None:
            letters = written[cell.staff, month] = letters_in(stored.get((cell.staff.pk, month)), month)
        there = letters[cell.day.day - 1]
        if there == letter:
            continue
        if cell.was not in (None, there):
            raise Overtaken(
                f"Someone has just changed {_cell_name(cell)} to {there or 'blank'}. Nothing was saved."
            )
        letters[cell.day.day - 1] = letter
        logged.append(f"{_cell_name(cell)}: {there or 'blank'} → {letter or 'blank'}")
    if not logged:
        return []
    _store_letters(calendar)
    more = f"; and {len(logged) - _CELLS_LOGGED:,} more" if len(logged) > _CELLS_LOGGED else ""
    notices.log_change("Rota", "; ".join(logged[:_CELLS_LOGGED]) + more)
    changed = []
    for (staff, month), letters in written.items():
        row, text = stored.get((staff.pk, month)), ",".join(letters)
        if letters != letters_in(row, month):
            new = RotaMonth(staff=staff, month=month, letters=text)
            changed.append(journal.put(row, letters=text) if row else journal.add(new))
    return changed


def _checked_letter(cell: RotaCell, calendar: Calendar) -> str:
    letter = calendar.read(cell.letter)
    if letter is None:
        raise Invalid(f"{_cell_name(cell)}: {calendar.unknown_message(cell.letter)}", field="cells")
    if letter and not cell.staff.holds(PIT_STAFF):
        raise Refused(f"{cell.staff} is not one of the pit's staff.", field="cells")
    return letter


def _cell_name(cell: RotaCell) -> str:
    return f"{cell.staff} on {long_date(cell.day)}"


@operation(MANAGERS, pin=Pin.RECENT)
def add_letter(
    ctx: OperationContext, *, letter: str, name: str, starts: time | None = None, ends: time | None = None
) -> RotaLetter:
    if known := Calendar().letters.get(letter.strip().upper()):
        raise Refused(
            f"{known.letter} already means {known}. Choose another, or change that.", field="letter"
        )
    return set_letter(ctx, letter=letter, name=name, starts=starts, ends=ends)


@operation(MANAGERS, pin=Pin.RECENT)
def set_letter(
    ctx: OperationContext,
    *,
    letter: str,
    name: str,
    starts: time | None = None,
    ends: time | None = None,
    active: bool = True,
) -> RotaLetter:
    """Spells that are over, or have been noted, keep the hours that they had."""
    letter, name, calendar = letter.strip().upper(), " ".join(name.split()), Calendar()
    if not (letter.isalnum() and letter[0].isalpha() and len(letter) <= 2):
        raise Invalid("Give a letter, with at most one more letter or digit after it.", field="letter")
    if not name or calendar.read(name) not in (None, letter):
        raise Invalid("Give it a name that no other letter has.", field="name")
    if (starts is None) != (ends is None):
        raise Invalid("Give both times, or neither for a day away.", field="ends" if starts else "starts")
    if letter not in calendar.letters and len(calendar.letters) >= MOST_LETTERS:
        raise Refused(f"A house has at most {MOST_LETTERS} rota letters.")
    if not active:
        _require_unused(letter, calendar.day_of(ctx.now))
    _store_letters(calendar)
    values = {"name": name, "starts": starts, "ends": ends, "active": active}
    row = RotaLetter.objects.filter(letter=letter).first()
    if row and (row.starts, row.ends) != (starts, ends) and _was_used(letter, calendar.day_of(ctx.now)):
        journal.add(FormerHours(letter=letter, starts=row.starts, ends=row.ends, until=ctx.now))
    row = journal.put(row, **values) if row else journal.add(RotaLetter(letter=letter, **values))
    was, now = calendar.letters.get(letter, "none"), Calendar().letters[letter]
    notices.log_change(f"Rota letter {letter}", f"{was} → {now}" + ("" if active else ". Switched off"))
    return row


def _store_letters(calendar: Calendar) -> None:
    """Store the default letters at their first use, so that renaming a shift cannot orphan its cells."""
    for each in () if calendar.is_stored else calendar.letters.values():
        journal.add(RotaLetter(letter=each.letter, name=each.name, starts=each.starts, ends=each.ends))


def _was_used(letter: str, today: date) -> bool:
    months = RotaMonth.objects.filter(month__lte=today, letters__contains=letter)
    return any(each == letter for row in months for _, each in days_of(row, last=today))


def _require_unused(letter: str, today: date) -> None:
    coming = RotaMonth.objects.filter(month__gte=today.replace(day=1), staff__active=True)
    for row in coming.select_related("staff"):
        for day, written in days_of(row, first=today):
            if written == letter:
                raise Refused(f"{row.staff} has {letter} on {long_date(day)}. Change the rota first.")
