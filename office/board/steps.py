"""The one thing to do next at a table. This only advises: each operation checks its own rules."""

from typing import NamedTuple

from surveillance.cards.models import Occasion
from tables.floor.models import Phase


class Step(NamedTuple):
    label: str
    # The entry that does it or, for a step that is a signature, the record to sign.
    entry: str = ""
    record: int | None = None
    # Something has been begun or is due, as against a closed table that may simply stay closed.
    pressing: bool = True
    # Choices that its page starts with, as (field, value).
    chosen: tuple[tuple[str, str], ...] = ()


class Situation(NamedTuple):
    """What the next step depends on."""

    phase: str
    # "sealed", "unsealed", "held", "unknown" to the register, or "" where there is no wheel.
    wheel: str = ""
    # "none", "drawn", "checked", or "" where no cards are dealt.
    cards: str = ""
    has_float: bool = False
    to_sign: Step | None = None
    day_begun: bool = True
    # Its period belongs to an earlier shift than its pit is in.
    behind: bool = False
    needs_fill: bool = False
    needs_exchange: bool = False
    # It has closed, and nobody has begun to get it ready again.
    just_closed: bool = False
    played_today: bool = False


def next_step(table: Situation) -> Step | None:
    if table.to_sign:
        return table.to_sign
    if table.phase == Phase.CLOSING:
        return Step("Closing count", "closing")
    if table.phase == Phase.OPEN and table.behind:
        return Step("Shift count", "shift-count")
    if table.phase == Phase.OPEN and table.cards == "none":
        return Step("Draw pouch", "pouch-draw")
    if table.phase == Phase.OPEN and table.cards == "drawn":
        return Step("Check cards", "card-check")
    if table.phase == Phase.OPEN and table.needs_fill:
        return Step("Ask for a fill", "fill")
    if table.phase != Phase.CLOSED:
        return None
    if table.needs_exchange:
        return Step("Exchange to par", "exchange")
    return (_putting_away(table) if table.just_closed else None) or _getting_ready(table)


def _putting_away(table: Situation) -> Step | None:
    unsealed = table.wheel == "unsealed" or table.cards in ("drawn", "checked")
    # A float that has spent the night on a sealed table stays there for the next opening.
    if table.has_float and (unsealed or table.played_today):
        return Step("Return float", "float-return")
    if table.cards in ("drawn", "checked"):
        return Step("Re-seal cards", "card-check", chosen=(("occasion", Occasion.CLOSE.value),))
    return Step("Seal wheel", "seal-placing") if table.wheel == "unsealed" else None


def _getting_ready(table: Situation) -> Step | None:
    if table.wheel == "unknown":
        return Step("Record seals", "seals-setup")
    if table.wheel == "held":
        return Step("Clear hold", "seal-clearance")
    if not table.day_begun:
        return None
    if table.wheel == "sealed":
        return Step("Unseal wheel", "seal-removal", pressing=False)
    if table.cards == "none":
        return Step("Draw pouch", "pouch-draw", pressing=bool(table.wheel))
    if table.cards == "drawn":
        return Step("Check cards", "card-check")
    if not table.has_float:
        return Step("Issue float", "float-issue", pressing=bool(table.wheel or table.cards))
    return Step("Open table", "opening")
