"""What the board offers for a pit as a whole."""

from datetime import date, timedelta

from django.utils import timezone

from casino.house.models import Day, Shift
from casino.house.queries import clock_day
from casino.records import queries as records
from office.board.steps import Step
from office.days.models import Handover
from tables.floor import queries
from tables.floor.models import Pit

START = Step("Start the day", "start-day")


def unsigned_handovers() -> dict[int, Step]:
    waiting = Handover.objects.filter(record__in=records.pending().values("pk")).select_related("record")
    return {each.pit_id: Step.signing(each.record.standing.awaiting or each.record) for each in waiting}


def card_steps(pit: Pit, *, can_return: bool) -> list[Step]:
    steps = [Step("Pouches out", "pouch-issue")] if pit.shift and pit.shift.day.signed_off is None else []
    return [*steps, Step("Pouches back", "pouch-return")] if pit.shift and can_return else steps


def shift_steps(shift: Shift | None, *, idle: bool, due: date) -> list[Step]:
    """`due` is the day that would be started. A pit with a table open reaches it by a handover instead."""
    if shift is None:
        return [START]
    is_over = idle and shift.day.signed_off is not None
    steps = [] if is_over or not can_follow(shift) else [Step("Hand over", "handover")]
    return [*steps, START] if idle and shift.day.date < due else steps


def can_follow(shift: Shift) -> bool:
    """Whether the next shift can be entered: it is not signed off, nor beyond the clock's tomorrow."""
    if queries.next_shift_today(shift):
        return shift.day.signed_off is None
    if day := Day.objects.filter(date=shift.day.date + timedelta(days=1)).first():
        return day.signed_off is None
    return shift.day.date <= clock_day(timezone.now())
