"""Raising and lowering the cash log's flags, and listing the reports that are due."""

from django.db.models import Q

from casino.house.models import Player
from casino.house.models.days import long_date
from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.records import journal, notices
from tables.ratings.cash import CashDay, cash_days
from tables.ratings.models import Flag

CASH_FLAG, FLAG_LOWERED = "cash_flag", "cash_flag_lowered"


def review(chosen: Q) -> None:
    """Inside any operation that changes someone's cash, who they are, or a threshold. As `cash_days`."""
    flags = {(f.player_id, f.cash_day, f.currency_id): f for f in Flag.objects.filter(chosen)}
    for row in cash_days(chosen):
        flag = flags.pop((row.person.id, row.day, row.currency.pk), None)
        if row.flagged and not (flag and flag.is_up):
            _alert(row)
        if flag:
            _set(flag, is_up=row.flagged, is_due=row.is_due)
        elif row.flagged or row.is_due:
            about = {"player_id": row.person.id, "cash_day": row.day, "currency": row.currency}
            journal.add(Flag(**about, is_up=row.flagged, is_due=row.is_due))
    for flag in flags.values():
        _set(flag, is_up=False, is_due=False)


def _set(flag: Flag, *, is_up: bool, is_due: bool) -> None:
    # One PIN strikes a buy-in out, and that must not quietly take a report off the list.
    if flag.is_up and not is_up and flag.player.merged_into_id is None:
        text = f"{flag.player} is no longer flagged in {flag.currency} for {long_date(flag.cash_day)}"
        notices.alert(FLAG_LOWERED, f"{text}, after a change by {journal.current().by}.", to=MANAGERS)
    if (flag.is_up, flag.is_due) != (is_up, is_due):
        journal.put(flag, is_up=is_up, is_due=is_due)


def _alert(row: CashDay) -> None:
    text = (
        f"{row.person} has {row.figures} on {long_date(row.day)}, which is more than "
        f"{row.currency.face(row.thresholds.flag_above or 0)}. Take identity details: a report is due."
    )
    notices.alert(CASH_FLAG, text, to=PIT_LEADERS)


def due_count() -> int:
    return Flag.objects.filter(is_due=True).count()


def reports_due() -> list[CashDay]:
    """Oldest first."""
    due = Flag.objects.filter(is_due=True)
    mains = due.values("player")
    entries = Player.objects.filter(Q(pk__in=mains) | Q(merged_into__in=mains)).values("pk")
    found = cash_days(Q(player__in=entries, cash_day__in=due.values("cash_day")))
    return sorted((row for row in found if row.is_due), key=lambda row: row.day)
