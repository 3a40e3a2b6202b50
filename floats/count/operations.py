"""Counting what was in a drop box."""

from collections.abc import Sequence
from decimal import Decimal

from casino.house import remarks
from casino.house.models import Denomination, House
from casino.house.queries import Pieces, counted, minor
from casino.house.roles import PIT_LEADERS, Role
from casino.records import journal
from casino.records.issuing import RecordScope, issue
from casino.records.models import Record
from casino.records.operations import OperationContext, operation
from casino.records.slots import (
    CASHIER,
    COUNTERS,
    OUTSIDE_COUNTERS,
    OUTSIDE_SUPERVISOR,
    SUPERVISOR,
    SignatureSlot,
)
from casino.refusals import Invalid
from casino.rules import money
from floats.count import queries
from floats.count.models import SlipTick, SoftCount
from floats.count.record_types import FALSE_NOTES, SoftCountType
from floats.slips.queries import slips_in
from tables.floor.models import Box

NOTHING = Decimal(0)


@operation(PIT_LEADERS | {Role.COUNT_TEAM, Role.CASHIER})
def count_box(
    ctx: OperationContext,
    *,
    box: Box,
    recount: Decimal,
    notes: Pieces | None = None,
    plaques: Pieces | None = None,
    coins: Decimal = NOTHING,
    tips: Decimal = NOTHING,
    tips_recount: Decimal | None = None,
    antes: Decimal = NOTHING,
    counterfeits: Pieces | None = None,
    slips_found: Sequence[Record] = (),
    other_slips: str = "",
    counters: int = 2,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """`recount` is the second counter's own total of notes, coins and plaques. It has to agree.

    So does `tips_recount`, if it is given. `counterfeits` are in neither total, and are not drop.
    """
    correcting = queries.check_countable(box, replaces)
    currency, period = box.table.currency, queries.periods_under(box)[-1]
    pieces = {
        "notes": counted(notes or {}, currency, field="notes", kind=Denomination.Kind.NOTE),
        "plaques": counted(plaques or {}, currency, field="plaques", kind=Denomination.Kind.PLAQUE),
    }
    if earlier := replaces and SoftCount.objects.filter(record=replaces).first():
        other_slips = remarks.unmasked(other_slips, earlier.other_slips)
    body = SoftCount(
        box=box,
        coins=minor(coins, currency, field="coins"),
        tips=minor(tips, currency, field="tips"),
        antes=minor(antes, currency, field="antes"),
        other_slips=other_slips.strip(),
    )
    drop = body.coins + sum(money.total(part) for part in pieces.values())
    if minor(recount, currency, field="recount") != drop:
        raise Invalid(
            "The recount does not agree with the notes and plaques. Both counters count again.",
            field="recount",
        )
    if tips_recount is not None and minor(tips_recount, currency, field="tips_recount") != body.tips:
        raise Invalid("The two counts of the tips do not agree. Both count them again.", field="tips_recount")
    pieces[FALSE_NOTES] = counted(
        counterfeits or {}, currency, field="counterfeits", kind=Denomination.Kind.NOTE
    )
    record = issue(
        ctx,
        SoftCountType,
        RecordScope(period.shift, box.table, period, late=box.day.signed_off is not None),
        summary=f"Box {box} from {queries.described(box)}",
        body=body,
        lines=_ticks(box, slips_found, corrects=replaces if correcting else None),
        pieces={part: {v: n for v, n in counts.items() if n} for part, counts in pieces.items()},
        currency=currency,
        amount=drop,
        claim=f"box-{box.pk}",
        slots=count_slots(counters),
        replaces=replaces,
        reason=reason,
    )
    if not correcting:
        journal.put(box, stage=Box.Stage.COUNTING)
    return record


def _ticks(box: Box, found: Sequence[Record], *, corrects: Record | None) -> list[SlipTick]:
    """A correction says nothing of a slip that was entered after the count, unless it was found."""
    issued = list(slips_in(box))
    if any(slip not in issued for slip in found):
        raise Invalid(
            f"One of those is not a slip of box {box}. Name it under other slips.", field="slips_found"
        )
    looked_for = queries.ticked(corrects, issued) if corrects else issued
    return [
        SlipTick(slip=slip, found=slip in found) for slip in issued if slip in found or slip in looked_for
    ]


def count_slots(counters: int = 2) -> list[SignatureSlot]:
    if not 2 <= counters <= len(COUNTERS):
        raise Invalid(f"From 2 to {len(COUNTERS)} people count a box.", field="counters")
    if House.get().signers == House.Signers.INDEPENDENT:
        return [*OUTSIDE_COUNTERS[:counters], OUTSIDE_SUPERVISOR, CASHIER]
    return [*COUNTERS[:counters], SUPERVISOR, CASHIER]
