"""Telling the next level up, once, that a dispute has run past its time."""

from datetime import datetime

from django.db.models import Exists, OuterRef

from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.records import journal, notices
from casino.records.models import Notice
from tables.disputes import deadlines, queries
from tables.disputes.cases import case_of
from tables.disputes.models import DisputeStanding, Level, Stage
from tables.floor.queries import pits_ahead_of

OVERDUE = "dispute_overdue"
# A player's request for the regulator is due at once, and has raised its own alert.
_TELLS_OF_IT = (OVERDUE, "dispute_regulator")


def chase(now: datetime) -> None:
    """With nothing to tell, it takes no lock and writes nothing."""
    if not (_misdated(now) or _untold(now)):
        return
    with journal.writing("chase_disputes", by=None, now=now):
        for row in _misdated(now):
            deadlines.bring_up_to_date(row.dispute)
        for row in _untold(now):
            for_the_pit = row.level == Level.INSPECTOR or row.stage == Stage.SETTLED
            text = f"{row.dispute}: {queries.as_open(row, now).text}"
            notices.alert(OVERDUE, text, to=PIT_LEADERS if for_the_pit else MANAGERS, record=row.dispute)


def _misdated(now: datetime) -> list[DisputeStanding]:
    """Those whose time was set under a clock that was days ahead."""
    far_off = list(queries.unclosed().filter(due_at__gt=now + deadlines.FAR_AHEAD))
    if not far_off or pits_ahead_of(now):
        return []
    allowed = deadlines.times()
    return [
        row for row in far_off if deadlines.next_step(case_of(row.dispute), allowed, now)[1] != row.due_at
    ]


def _untold(now: datetime) -> list[DisputeStanding]:
    told = Notice.objects.filter(
        record=OuterRef("dispute"), kind__in=_TELLS_OF_IT, at__gte=OuterRef("due_at")
    ).filter(at__lte=now + deadlines.FAR_AHEAD)
    return list(queries.unclosed().filter(~Exists(told), due_at__lte=now))
