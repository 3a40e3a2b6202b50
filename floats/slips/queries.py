from typing import cast

from django.db.models import QuerySet
from django.dispatch import Signal

from casino.house import rows
from casino.house.models import Currency
from casino.records.issuing import versions_of
from casino.records.models import Record
from floats.slips.models import SlipCopy, SlipParking
from tables.floor.models import Box, Period

FILL, CREDIT = SLIPS = ("fill", "credit")

# Sent with a `period`. `floats.results` estimates what its float holds, and returns the chips that it lacks.
fill_suggestion_requested = Signal()


def suggested_fill(period: Period) -> dict[int, int]:
    """The chips that would bring the float back to par."""
    [(_, chips)] = fill_suggestion_requested.send(Period, period=period)
    return cast(dict[int, int], chips)


def chips_in_words(currency: Currency, chips: dict[int, int]) -> str:
    """With no line break between a number of chips and their value."""
    return currency.listed(chips).replace(" × ", "\u00a0×\u00a0")


def on_their_way(period: Period) -> QuerySet[Record]:
    """The slips that keep a table from being counted."""
    waiting = Record.objects.pending().filter(form__in=SLIPS, period=period, is_correction=False)
    return waiting.exclude(pk__in=SlipParking.objects.values("slip")).order_by("pk")


def is_parked(slip: Record) -> bool:
    return bool(rows.where(SlipParking, slip_id=slip.pk))


def chips_moved(slip: Record) -> bool:
    """Whether it has been signed for, or a manager has said so in parking it."""
    return slip.standing.effect_entry is not None or parked_after_moving(slip)


def parked_after_moving(slip: Record) -> bool:
    """Whether it, or a slip that it replaces, was parked after its chips had moved."""
    return SlipParking.objects.filter(slip__in=list(versions_of(slip)), chips_moved=True).exists()


def slips_in(box: Box) -> QuerySet[Record]:
    return (
        Record.objects.in_effect()
        .filter(pk__in=SlipCopy.objects.filter(box=box).values("slip"))
        .order_by("pk")
    )


def moved_in(period: Period) -> dict[int, int]:
    """Fills less credits, by chip value."""
    net: dict[int, int] = {}
    for slip in (
        Record.objects.in_effect().filter(form__in=SLIPS, period=period).prefetch_related("piece_lines")
    ):
        for value, pieces in slip.pieces().items():
            net[value] = net.get(value, 0) + (pieces if slip.form == FILL else -pieces)
    return net
