"""A drop box's periods, clicker total and slips, and whether it can be counted."""

from collections.abc import Iterable, Iterator

from django.db.models import Prefetch, QuerySet, Sum, prefetch_related_objects

from casino.house.models import Day
from casino.records.issuing import check_unclaimed
from casino.records.models import Record, Status, in_effect
from casino.records.notices import LooseEnd
from casino.refusals import Invalid, Refused
from floats.count.models import SlipTick, SoftCount
from tables.floor.models import Box, Click, Cover, Period
from tables.floor.queries.periods import periods_in_order

_COVERS = Prefetch("covers", Cover.objects.standing().select_related("period__shift__day"))


def waiting_boxes() -> QuerySet[Box]:
    """Those that have come off their tables, and that nobody has begun to count."""
    return Box.objects.filter(stage=Box.Stage.WAITING).select_related("drop_box", "table", "day")


def periods_under(box: Box) -> list[Period]:
    prefetch_related_objects([box], _COVERS)
    return periods_in_order({cover.period for cover in box.covers.all()})


def described(box: Box) -> str:
    """`AR2 Early and Late`."""
    shifts = dict.fromkeys(period.shift.name for period in periods_under(box))
    return f"{box.table} {' and '.join(shifts)}"


def clicked_into(box: Box) -> int:
    clicks = Click.objects.filter(in_effect(through="record"), box=box)
    return int(clicks.aggregate(total=Sum("record__amount"))["total"] or 0)


def check_countable(box: Box, replaces: Record | None) -> bool:
    """Refuse a box that is not ready. True if this corrects its count."""
    if replaces is not None and not SoftCount.objects.filter(record=replaces, box=box).exists():
        raise Invalid(f"That is not a count of box {box}.", field="replaces")
    if replaces is not None and replaces.status == Status.IN_EFFECT:
        return True
    check_unclaimed(f"box-{box.pk}")
    if box.stage == Box.Stage.ON_TABLE:
        raise Refused(f"Box {box} is still on {box.table}. It comes off at a count, a close or a box change.")
    if box.stage == Box.Stage.COUNTED:
        raise Refused(f"Box {box} has already been counted. A manager can correct that count.")
    return False


def ticked(count: Record, slips: Iterable[Record]) -> dict[Record, bool]:
    """The slips that a count looked for, under whatever serial they had then, and whether it found each."""
    ticks = dict(SlipTick.objects.filter(record=count).values_list("slip", "found"))
    return {slip: ticks[version.pk] for slip in slips for version in _copies(slip) if version.pk in ticks}


def as_written(slip: Record) -> str:
    """The copy in the box has the serial that was signed, though the slip was corrected or moved since."""
    *_, signed = _copies(slip)
    return str(slip) if signed == slip else f"{slip} (written as {signed})"


def _copies(slip: Record) -> Iterator[Record]:
    yield slip
    while slip.is_correction and slip.replaces:
        slip = slip.replaces
        yield slip


def loose_ends(day: Day) -> list[LooseEnd]:
    return [
        LooseEnd(
            "uncounted_box",
            f"uncounted-box-{box.pk}",
            f"Box {box} from {described(box)} has not been counted.",
            periods_under(box)[-1].shift,
        )
        for box in waiting_boxes().filter(day=day).prefetch_related(_COVERS)
    ]
