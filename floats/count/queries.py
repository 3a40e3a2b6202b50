from django.db.models import Prefetch, Sum, prefetch_related_objects

from casino.house.models import Day
from casino.records.models import in_effect
from casino.records.notices import LooseEnd
from tables.floor.models import Box, Click, Cover, Period

_COVERS = Prefetch("covers", Cover.objects.select_related("period__shift__day"))


def periods_under(box: Box) -> list[Period]:
    prefetch_related_objects([box], _COVERS)
    return [cover.period for cover in box.covers.all()]


def described(box: Box) -> str:
    """`AR2 Early and Late`."""
    shifts = dict.fromkeys(period.shift.name for period in periods_under(box))
    return f"{box.table} {' and '.join(shifts)}"


def clicked_into(box: Box) -> int:
    clicks = Click.objects.filter(in_effect(through="record"), box=box)
    return int(clicks.aggregate(total=Sum("record__amount"))["total"] or 0)


def loose_ends(day: Day) -> list[LooseEnd]:
    waiting = Box.objects.filter(day=day, stage=Box.Stage.WAITING).select_related("drop_box", "table")
    return [
        LooseEnd(
            "uncounted_box",
            f"uncounted-box-{box.pk}",
            f"Box {box} from {described(box)} has not been counted.",
            periods_under(box)[-1].shift,
        )
        for box in waiting.prefetch_related(_COVERS)
    ]
