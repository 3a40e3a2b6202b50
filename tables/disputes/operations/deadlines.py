"""Keeping each dispute's standing and deadline up to date, the overdue alerts, and the house's settings."""

from datetime import datetime
from decimal import Decimal

from django.db.models import Exists, OuterRef

from casino.house.models import Currency
from casino.house.queries import minor
from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.records import journal, notices
from casino.records.models import Notice, Record
from casino.records.operations import OperationContext, Pin, operation
from tables.disputes.models import DisputeStanding, DisputeTimes, InspectorLimit, Level, Stage
from tables.disputes.queries.cases import case_of
from tables.disputes.queries.deadlines import FAR_AHEAD, as_open, next_step, times_allowed, unclosed
from tables.floor.queries.periods import pits_ahead_of

OVERDUE = "dispute_overdue"
# A player's request for the regulator is due at once, and has raised its own alert.
_OVERDUE_ALERTS = (OVERDUE, "dispute_regulator")


def update_standing(dispute: Record) -> None:
    """Call it inside any operation that changes one of the dispute's records."""
    case = case_of(dispute)
    waiting_for, due_at = next_step(case, times_allowed(), journal.current().now)
    now = {"stage": case.stage.value, "level": case.rests_with.value, "held": case.held}
    wanted = {**now, "waiting_for": waiting_for, "due_at": due_at}
    standing = DisputeStanding.objects.filter(dispute=dispute).first()
    if standing is None:
        journal.add(DisputeStanding(dispute=dispute, **wanted))
    elif changed := {name: value for name, value in wanted.items() if getattr(standing, name) != value}:
        journal.put(standing, **changed)


def chase_overdue(now: datetime) -> None:
    """Alert the next level up, once, to each overdue dispute. With nothing to do, it takes no lock."""
    if not (_misdated(now) or _overdue_without_alert(now)):
        return
    with journal.writing("chase_disputes", by=None, now=now):
        for row in _misdated(now):
            update_standing(row.dispute)
        for row in _overdue_without_alert(now):
            for_the_pit = row.level == Level.INSPECTOR or row.stage == Stage.SETTLED
            text = f"{row.dispute}: {as_open(row, now).text}"
            notices.alert(OVERDUE, text, to=PIT_LEADERS if for_the_pit else MANAGERS, record=row.dispute)


def _misdated(now: datetime) -> list[DisputeStanding]:
    """The disputes whose deadline was set under a clock that was days ahead."""
    far_off = list(unclosed().filter(due_at__gt=now + FAR_AHEAD))
    if not far_off or pits_ahead_of(now):
        return []
    allowed = times_allowed()
    return [row for row in far_off if next_step(case_of(row.dispute), allowed, now)[1] != row.due_at]


def _overdue_without_alert(now: datetime) -> list[DisputeStanding]:
    told = Notice.objects.filter(
        record=OuterRef("dispute"), kind__in=_OVERDUE_ALERTS, at__gte=OuterRef("due_at")
    ).filter(at__lte=now + FAR_AHEAD)
    return list(unclosed().filter(~Exists(told), due_at__lte=now))


@operation(MANAGERS, pin=Pin.RECENT)
def set_inspector_limit(
    ctx: OperationContext, *, currency: Currency, amount: Decimal | None = None
) -> InspectorLimit:
    """Without an amount, it goes back to each table's maximum bet."""
    most = None if amount is None else minor(amount, currency, field="amount")
    known = InspectorLimit.objects.filter(currency=currency).first()
    limit = (
        journal.put(known, amount=most)
        if known
        else journal.add(InspectorLimit(currency=currency, amount=most))
    )
    text = "the table's maximum bet" if most is None else f"{currency} {currency.show(most)}"
    notices.log_change(f"Disputes in {currency}", f"An inspector decides up to {text}.")
    return limit


@operation(MANAGERS, pin=Pin.RECENT)
def set_times(ctx: OperationContext, /, **allowed: int) -> DisputeTimes:
    """The disputes that are open take the new times."""
    times = DisputeTimes.objects.first() or journal.add(DisputeTimes(pk=1))
    if changed := {name: value for name, value in allowed.items() if getattr(times, name) != value}:
        said = [
            f"{name.replace('_', ' ')} from {getattr(times, name)} to {changed[name]}" for name in changed
        ]
        journal.put(times, **changed)
        notices.log_change("Disputes", f"Time allowed: {', '.join(said)}.")
        for standing in unclosed():
            update_standing(standing.dispute)
    return times
