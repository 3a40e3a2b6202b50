"""What the cash desk paid on disputes and colours, which never left a float."""

from datetime import date
from typing import cast

from casino.house.models import Shift
from casino.records.models import in_effect
from tables.colours.models import Redemption
from tables.disputes.queries.cases import desk_decisions
from tables.floor.queries.adjustments import adjustments_in


def desk_adjustments(since: date, until: date) -> list[tuple[date, int, int]]:
    """Each as (gaming day, currency's id, amount paid), whether or not the books are open."""
    shifts = list(Shift.objects.filter(day__date__range=(since, until)).select_related("day"))
    paid = (desk_decisions(), Redemption.objects.filter(way=Redemption.Way.DESK))
    return [
        (shift.day.date, cast(int, row.record.currency_id), row.record.amount or 0)
        for found in paid
        for row, shift in adjustments_in(
            found.filter(in_effect(through="record")).select_related("record"), shifts, as_of=None
        )
    ]
