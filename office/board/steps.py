"""What to do next at a table or in a pit. This only advises: each operation checks its own rules."""

from collections.abc import Sequence
from typing import NamedTuple

from casino.records.models import Record
from casino.records.slots import SURVEILLANCE, VOIDER, SignatureSlot
from surveillance.cards.models import Occasion
from tables.floor.models import Phase, Pit


class Step(NamedTuple):
    label: str
    # The code of the submission that does it or, for a step that is a signature, the record to sign.
    submission: str = ""
    record: int | None = None
    # Something has been begun or is due, as against a closed table that may simply stay closed.
    pressing: bool = True
    # Choices that its page starts with, as (field, value).
    chosen: tuple[tuple[str, str], ...] = ()
    # The form whose readers may see the record.
    audience: str = ""
    # The record is a closing sheet that disagrees with the other, so it is recounted and not signed.
    is_recount: bool = False
    # Who signs next: `the cashier`.
    waits_for: str = ""
    # Forms that were written with the record, and are signed with it.
    others: tuple[int, ...] = ()

    @classmethod
    def signing(cls, record: Record, due: Sequence[SignatureSlot] = ()) -> "Step":
        waits_for = f"the {due[0].label.lower()}" if due and due[0] is not VOIDER else ""
        waits_for = SURVEILLANCE.label.lower() if due and due[0] is SURVEILLANCE else waits_for
        label = f"Sign {record.label.lower()}"
        return cls(label, record=record.pk, audience=record.audience, waits_for=waits_for)

    @property
    def records(self) -> tuple[int, ...]:
        return (self.record, *self.others) if self.record else ()


START = Step("Start the day", "start-day")
CLOSE_FROM_PAPER = Step("Close from paper", "closing", chosen=(("paper", "1"),))
RESEAL = Step("Re-seal cards", "card-check", chosen=(("occasion", Occasion.CLOSE.value),))
# From paper, the time decides these forms' period, whatever state their table is in now.
MONEY_STEPS = (Step("Fill", "fill"), Step("Credit", "credit"), Step("Drop", "click"))
TIMED_STEPS = (
    Step("Shift count", "shift-count"),
    Step("Box change", "box-change"),
    Step("Closing exchange", "exchange"),
    Step("Chips out", "rating"),
    Step("Dispute", "dispute"),
    Step("Incident", "incident"),
)
COLOUR_STEPS = (
    Step("Mark up a colour", "mark-up"),
    Step("Re-mark a colour", "re-mark"),
    Step("Cash in a colour", "cash-in"),
)


class Situation(NamedTuple):
    """What the next step depends on."""

    phase: str
    # "sealed", "unsealed", "held", "unknown" to the register, or "" where there is no wheel.
    wheel: str = ""
    # "none", "drawn", "checked", or "" where no cards are dealt.
    cards: str = ""
    # Its pouch has not been opened.
    pouch_sealed: bool = False
    # What has to be done before a pouch can be drawn, if its pit has none.
    no_pouch: Step | None = None
    has_float: bool = False
    float_at_desk: bool = True
    lid_locked: bool = False
    # It is open only to take the papers of an earlier period.
    on_paper: bool = False
    to_sign: Step | None = None
    # Its gaming day has been started, and has not been signed off.
    day_is_open: bool = True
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
    if table.on_paper:
        return CLOSE_FROM_PAPER
    if table.phase == Phase.CLOSING:
        return Step("Closing count", "closing")
    if table.phase == Phase.OPEN:
        return _in_play(table)
    if table.phase != Phase.CLOSED:
        return None
    if table.needs_exchange:
        return Step("Exchange to par", "exchange")
    return (_putting_away(table) if table.just_closed else None) or _getting_ready(table)


def _in_play(table: Situation) -> Step | None:
    if table.behind:
        return Step("Unlock lid", "lid") if table.lid_locked else Step("Shift count", "shift-count")
    if table.cards == "none":
        return table.no_pouch or Step("Draw pouch", "pouch-draw")
    if table.cards == "drawn":
        return Step("Check cards", "card-check")
    return Step("Ask for a fill", "fill") if table.needs_fill and not table.lid_locked else None


def _putting_away(table: Situation) -> Step | None:
    cards_are_out = table.cards in ("drawn", "checked") and not table.pouch_sealed
    unsealed = table.wheel == "unsealed" or cards_are_out
    # A float that has spent the night on a sealed table stays there for the next opening.
    if table.has_float and (unsealed or table.played_today):
        return Step("Return float", "float-return")
    if cards_are_out:
        return RESEAL
    return Step("Seal wheel", "seal-placing") if table.wheel == "unsealed" else None


def _getting_ready(table: Situation) -> Step | None:
    if table.wheel == "unknown":
        return Step("Record seals", "seals-setup")
    if table.wheel == "held":
        return Step("Clear hold", "seal-clearance")
    if not table.day_is_open:
        return None
    if table.wheel == "sealed":
        return Step("Unseal wheel", "seal-removal", pressing=False)
    if table.cards == "none":
        step = table.no_pouch or Step("Draw pouch", "pouch-draw")
        return step._replace(pressing=bool(table.wheel or step.record))
    if table.cards == "drawn":
        return Step("Check cards", "card-check")
    if table.has_float:
        return Step("Open table", "opening")
    if table.float_at_desk:
        return Step("Issue float", "float-issue", pressing=bool(table.wheel or table.cards))
    return None


def card_steps(pit: Pit, *, can_return: bool) -> list[Step]:
    steps = [Step("Pouches out", "pouch-issue")] if pit.shift and pit.shift.day.signed_off is None else []
    return [*steps, Step("Pouches back", "pouch-return")] if pit.shift and can_return else steps
