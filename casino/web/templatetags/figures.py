"""Amounts, chips and standings, written the same way on every page: `{% load figures %}`."""

import re
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from django import template
from django.utils import dateformat, timezone
from django.utils.html import format_html

from casino.house.models import Currency, Denomination, House, Player
from casino.house.queries import show_rate
from casino.records import players
from casino.records.models import Record, Status
from casino.rules.money import NUMBER_FORMATS

register = template.Library()
PENDING = "pending"
PLAIN_CHIP = "#6b7570"
_TONES = {Status.PENDING: "warn", Status.IN_EFFECT: "good", Status.VOID: "bad"}


@register.filter
def money(minor: int | None, currency: Currency) -> str:
    """`−4,312.50`. Unknown is never shown as zero."""
    return PENDING if minor is None else currency.show(minor)


@register.filter
def signed(minor: int | None, currency: Currency) -> str:
    """A result, with its sign and a colour to match."""
    if minor is None:
        return format_html('<span class="pending">{}</span>', PENDING)
    tone, sign = ("up", "+") if minor > 0 else ("down" if minor else "level", "")
    return format_html('<span class="{}">{}{}</span>', tone, sign, currency.show(minor))


@register.filter
def change(minor: int | None, currency: Currency) -> str:
    """`+940.00`, with no colour: more is not always better."""
    return f"{'+' if minor and minor > 0 else ''}{money(minor, currency)}"


@register.filter
def up_or_down(minor: int, currency: Currency) -> str:
    """Against an earlier period: `Down 940.00`."""
    return f"{'Up' if minor > 0 else 'Down'} {currency.show(abs(minor))}" if minor else "No change"


@register.filter
def balance(minor: int, currency: Currency) -> str:
    """An account's, as an accountant writes it: `3,500.00 Cr`."""
    return f"{currency.show(abs(minor))}{' Cr' if minor < 0 else ' Dr' if minor else ''}"


@register.filter
def face(minor: int, currency: Currency) -> str:
    return currency.face(minor)


@register.filter
def variance(difference: int | None, currency: Currency) -> str:
    return PENDING if difference is None else currency.variance(difference)


@register.filter
def percent(hold: Decimal | None) -> str:
    if hold is None:
        return "–"
    _, mark = NUMBER_FORMATS[House.get().number_format]
    return f"{hold}%".replace("-", "−").replace(".", mark)


register.filter("rate", show_rate)


@register.filter
def marks(player: Player | None) -> Sequence[str]:
    """For `players/marks.html`, which shows them only to those who may see them."""
    return players.marks(player) if player else ()


@register.filter
def with_marks(records: Sequence[Record]) -> list[tuple[Record, Sequence[str]]]:
    """Each with the marks of the player that it names."""
    marked = players.marked_on(records)
    return [(record, marks(marked.get(record.pk))) for record in records]


@register.filter
def clock(moment: datetime | None) -> str:
    """`21:40`, in the house's time zone."""
    return dateformat.format(timezone.localtime(moment), "H:i") if moment else ""


@register.filter
def moment(when: datetime | None) -> str:
    """`14 Mar 2026, 21:40`, in the house's time zone."""
    return dateformat.format(timezone.localtime(when), "j M Y, H:i") if when else ""


@register.simple_tag
def status(record: Record) -> str:
    standing = Status(record.status)
    return format_html('<span class="badge {}">{}</span>', _TONES[standing], standing.label)


@register.inclusion_tag("parts/piece.html")
def piece(denomination: Denomination, currency: Currency) -> dict[str, object]:
    """A chip in its colour, or a plaque or a note. It is a picture: write its value beside it."""
    colour = denomination.colour if re.fullmatch("#[0-9a-fA-F]{6}", denomination.colour) else PLAIN_CHIP
    red, green, blue = bytes.fromhex(colour[1:])
    is_pale = 299 * red + 587 * green + 114 * blue > 160_000
    mark = _marking(denomination.value, currency)
    return {
        "kind": denomination.kind,
        "colour": colour,
        "ink": "#1b211e" if is_pale else "#ffffff",
        "mark": mark,
        "size": min(14, 40 // len(mark)),
    }


def _marking(minor: int, currency: Currency) -> str:
    """As short as on a real chip: `25K`."""
    for letter, unit in (("B", 10**9), ("M", 10**6), ("K", 10**3)):
        if minor % (unit * 10**currency.decimals) == 0:
            return f"{minor // (unit * 10**currency.decimals)}{letter}"
    return currency.face(minor)
