"""The last handover, and what stands between a day and its sign-off."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from casino.house.models import Day, Shift, long_date
from casino.house.queries import clock_day
from casino.records import levels
from casino.records.models import Notice, Record, in_effect
from casino.records.notices import LooseEnd, open_notices
from floats.count import queries as count
from floats.sheets import queries as sheets
from office.days.models import Handover
from surveillance.cards import queries as cards
from surveillance.seals import queries as seals
from tables.floor.models import Cover, Period, Phase, Pit, Table

IN_PLAY = (Phase.OPEN, Phase.COUNTING, Phase.CLOSING)
MOST_DAYS_UNPLAYED = 30


@dataclass(frozen=True)
class ToAcknowledge:
    key: str
    text: str
    source: Notice | LooseEnd
    level: levels.Level


def day_to_start(now: datetime | None = None) -> date:
    """The clock's gaming day or, once that has been signed off, the next."""
    today = clock_day(now or timezone.now())
    is_over = Day.objects.filter(date=today, signed_off__isnull=False).exists()
    return today + timedelta(days=is_over)


def ahead_of_the_clock() -> QuerySet[Day]:
    """Days that only a wrong clock can have begun."""
    return Day.objects.filter(date__gt=clock_day(timezone.now()) + timedelta(days=1))


def far_from_last_played(on: date) -> str:
    """Why a day may be one that only a wrong clock proposes, in words. Empty if it is near the last."""
    last = Period.objects.order_by("-pk").values_list("shift__day__date", flat=True).first()
    if last is None or abs((on - last).days) <= MOST_DAYS_UNPLAYED:
        return ""
    return f"{long_date(on)} is {abs((on - last).days)} days from the last day played, {long_date(last)}."


def last_handover(pit: Pit) -> Handover | None:
    """The one that brought the pit into its present shift."""
    signed = Handover.objects.filter(in_effect(through="record"), pit=pit, into=pit.shift_id)
    return signed.select_related("record").order_by("pk").last()


def obstacles(day: Day) -> list[str]:
    """Why the day cannot be signed off yet. An uncounted box is not among them: it becomes an exception."""
    if day.signed_off is not None:
        return [f"{day} has already been signed off."]
    playing = Table.objects.filter(phase__in=IN_PLAY, period__shift__day__date__lte=day.date)
    found = [f"{table} is still open. Close it, or count it into the next day." for table in playing]
    # A count that rolls a table into this day belongs to the day before.
    unsigned = Record.objects.pending().filter(Q(shift__day=day) | Q(table__in=playing, form="shift_count"))
    found += [f"{record} is unsigned. Sign it or void it." for record in unsigned.order_by("pk")]
    if day.date >= clock_day(timezone.now()) and not Cover.objects.filter(period__shift__day=day).exists():
        found.append(f"No table has opened on {day}, and it is not over.")
    return found


def loose_ends(day: Day) -> list[LooseEnd]:
    """What has been left undone, and has not been reported yet."""
    found = [*seals.loose_ends(day), *cards.loose_ends(day), *sheets.loose_ends(day), *count.loose_ends(day)]
    subjects = [loose.subject for loose in found]
    reported = set(Notice.objects.filter(subject__in=subjects).values_list("subject", flat=True))
    return [loose for loose in found if loose.subject not in reported]


def left_out_overnight(pit: Pit, into: Shift) -> list[LooseEnd]:
    """Wheels and cards that the pit would leave unsealed by moving into another day."""
    if pit.shift is None or pit.shift.day_id == into.day_id:
        return []
    own, day = set(pit.tables.values_list("pk", flat=True)), pit.shift.day
    return [loose for loose in [*seals.loose_ends(day), *cards.loose_ends(day)] if loose.table in own]


def to_acknowledge(day: Day) -> list[ToAcknowledge]:
    """Gravest first."""
    exceptions = levels.with_level(open_notices().filter(day=day, is_exception=True))
    found = [
        *(ToAcknowledge(str(notice.pk), notice.text, notice, notice.level) for notice in exceptions),
        *(ToAcknowledge(end.subject, end.text, end, levels.of_kind(end.kind)) for end in loose_ends(day)),
    ]
    return sorted(found, key=lambda item: item.level)
