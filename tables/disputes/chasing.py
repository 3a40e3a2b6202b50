"""Telling the next level up, once, that a dispute has run past its time."""

from datetime import datetime

from django.db.models import Exists, OuterRef

from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.records import journal, notices
from casino.records.models import Notice
from tables.disputes import queries
from tables.disputes.models import DisputeStanding, Level, Stage

OVERDUE = "dispute_overdue"
# A player's request for the regulator is due at once, and has raised its own alert.
_TELLS_OF_IT = (OVERDUE, "dispute_regulator")


def chase(now: datetime) -> None:
    """With nothing to tell, it takes no lock and writes nothing."""
    if not _untold(now):
        return
    with journal.writing("chase_disputes", by=None, now=now):
        for row in _untold(now):
            for_the_pit = row.level == Level.INSPECTOR or row.stage == Stage.SETTLED
            text = f"{row.dispute}: {queries.as_open(row, now).text}"
            notices.alert(OVERDUE, text, to=PIT_LEADERS if for_the_pit else MANAGERS, record=row.dispute)


def _untold(now: datetime) -> list[DisputeStanding]:
    told = Notice.objects.filter(
        record=OuterRef("dispute"), kind__in=_TELLS_OF_IT, at__gte=OuterRef("due_at")
    )
    return list(queries.unclosed().filter(~Exists(told), due_at__lte=now))
