"""What the pages and the API both ask, on behalf of someone who may or may not see the clicker."""

from datetime import date
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from casino.house.models import Staff
from casino.house.queries import clock_day
from casino.house.roles import FLOOR_READERS
from casino.records import players
from casino.records import queries as records
from casino.records.models import Record
from tables.floor.models import Click, Pit
from tables.players import cash, flags
from tables.players.cash import CashDay
from tables.players.models import DeskDeal, ExclusionVoid, Filing, PlayerChange, Rating, Seating


def sees_tables(staff: Staff) -> bool:
    """A cashier accepts the soft count, and so sees only the cash desk's own side of the log."""
    return staff.holds(FLOOR_READERS)


def today() -> date:
    return clock_day(timezone.now())


def day_in_play() -> date:
    """The latest that any pit is in."""
    days = Pit.objects.exclude(shift=None).values_list("shift__day__date", flat=True)
    return max(days, default=today())


def cash_for(staff: Staff, chosen: Q) -> list[CashDay]:
    return cash.cash_days(chosen, desk_only=not sees_tables(staff))


def log_for(staff: Staff, day: date) -> list[CashDay]:
    return [row for row in cash_for(staff, Q(cash_day=day)) if row.logged]


def due_for(staff: Staff) -> list[CashDay]:
    return flags.reports_due() if sees_tables(staff) else []


def is_barred() -> Q:
    return players.barred_now(timezone.now())


def changes() -> QuerySet[PlayerChange]:
    return PlayerChange.objects.exclude(text="").order_by("-pk")


def forms_naming(staff: Staff, theirs: Q) -> QuerySet[Record]:
    """Latest first, struck-out ones too."""
    bodies: tuple[Any, ...] = (Click, Seating, Rating, DeskDeal, Filing, ExclusionVoid)
    click, *others = (body.objects.filter(theirs).values("record") for body in bodies)
    paid = cash.desk_payments(None).filter(theirs).values("record")
    return records.readable(staff).filter(pk__in=click.union(*others, paid)).order_by("-pk")
