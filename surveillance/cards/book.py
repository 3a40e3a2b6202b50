"""The operations of the card control book: pouches and spare packs going out, coming back and ending."""

from collections.abc import Callable, Sequence

from casino.house.models import Shift
from casino.house.roles import MANAGERS, PIT_LEADERS, Role
from casino.records.issuing import RecordScope, check_day_is_open, issue, require_reason
from casino.records.models import Record
from casino.records.operations import OperationContext, operation
from casino.records.slots import SURVEILLANCE
from casino.refusals import Invalid, Refused
from surveillance import numbers
from surveillance.cards import pouches as moves
from surveillance.cards import queries
from surveillance.cards.models import (
    MAX_PACKS,
    MAX_POUCHES,
    MAX_SPARE_PACKS,
    Movement,
    Place,
    Pouch,
    PouchLine,
)
from surveillance.cards.record_types import CardBookType
from tables.floor.models import Pit
from tables.floor.queries import pit_shift

KEEPERS = PIT_LEADERS | {Role.SURVEILLANCE}
Kind = Movement.Kind


@operation(MANAGERS | SURVEILLANCE.roles)
def stock_pouches(ctx: OperationContext, *, pouches: Sequence[str], packs: int | None = None) -> Record:
    """Take new pouches into the store. Surveillance signs alone."""
    packs = queries.usual_packs() if packs is None else packs
    lines = _lines(pouches, lambda pouch: False, "Each new pouch needs a number of its own.", new=packs)
    return _enter(ctx, Kind.STOCK, lines)


@operation(KEEPERS)
def issue_pouches(
    ctx: OperationContext,
    *,
    pit: Pit,
    pouches: Sequence[str] = (),
    packs: int | None = None,
    spare_packs: int = 0,
) -> Record:
    """Send pouches out to a pit. A number that is new to the book is registered, with `packs` packs."""
    check_day_is_open(pit_shift(pit))
    packs = queries.usual_packs(pit) if packs is None else packs
    lines = _lines(pouches, lambda p: p.place == Place.STORE, "Issue one from the store.", new=packs)
    return _enter(ctx, Kind.ISSUE, lines, pit=pit, spare_packs=spare_packs)


@operation(KEEPERS)
def return_pouches(
    ctx: OperationContext, *, pit: Pit, pouches: Sequence[str] = (), spare_packs: int = 0
) -> Record:
    """Bring sealed pouches back to the store, from the pit or from a table that never opened them."""
    lines = _lines(pouches, lambda p: is_returnable(p, pit), f"Only a sealed pouch in {pit} can go back.")
    moves.check_spares(pit, spare_packs)
    return _enter(ctx, Kind.RETURN, lines, pit=pit, spare_packs=spare_packs)


@operation(KEEPERS)
def cancel_pouches(ctx: OperationContext, *, pouches: Sequence[str], reason: str = "") -> Record:
    """End pouches for good. One that is held needs a reason, which says what was found."""
    ending = (Place.STORE, Place.PIT, Place.HELD)
    lines = _lines(pouches, lambda p: p.place in ending, "Cancel one in the store, in a pit or on hold.")
    if Pouch.objects.filter(number__in=[line.number for line in lines], place=Place.HELD).exists():
        require_reason(reason)
    return _enter(ctx, Kind.CANCEL, lines, reason=reason)


@operation(KEEPERS)
def hold_pouch(ctx: OperationContext, *, pouch: Pouch, reason: str, seal: str = "") -> Record:
    """Take a pouch from wherever it is, for investigation. Cards in play are sealed up as they are."""
    require_reason(reason)
    ended = (Place.HELD, Place.CANCELLED)
    (line,) = _lines([pouch.number], lambda p: p.place not in ended, "It cannot be held now.", field="pouch")
    if not pouch.seal or seal.strip():
        line.seal = moves.new_seal(seal, why=f"Pouch {pouch} is open.")
    return _enter(ctx, Kind.HOLD, [line], pit=pouch.table.pit if pouch.table else pouch.pit, reason=reason)


@operation(KEEPERS)
def release_pouch(ctx: OperationContext, *, pouch: Pouch, reason: str, seal: str = "") -> Record:
    """End a hold. The pouch goes to the store, under a new seal if it was opened meanwhile."""
    require_reason(reason)
    (line,) = _lines([pouch.number], lambda p: p.place == Place.HELD, "It is not held.", field="pouch")
    if seal.strip():
        line.seal = moves.new_seal(seal, why="")
    return _enter(ctx, Kind.RELEASE, [line], reason=reason)


def is_returnable(pouch: Pouch, pit: Pit) -> bool:
    return bool(pouch.seal) and (pouch.table.pit_id if pouch.table else pouch.pit_id) == pit.pk


def _lines(
    typed: Sequence[str],
    may_move: Callable[[Pouch], bool],
    advice: str,
    *,
    new: int | None = None,
    field: str = "pouches",
) -> list[PouchLine]:
    """`new` is the packs in a pouch that the book does not know. Without it, such a pouch is refused."""
    if new is not None and not 1 <= new <= MAX_PACKS:
        raise Invalid(f"A pouch holds from 1 to {MAX_PACKS} packs.", field="packs")
    lines = []
    for number in numbers.read(typed, field=field, most=MAX_POUCHES):
        moves.check_at_rest(number, field=field)
        if pouch := Pouch.objects.filter(number=number).first():
            if not may_move(pouch):
                raise Refused(f"Pouch {pouch} is {pouch.whereabouts}. {advice}", field=field)
            lines.append(PouchLine(number=number, packs=pouch.packs, seal=pouch.seal))
            continue
        moves.check_unused(number, field=field)
        if new is None:
            raise Invalid(f"The book has no pouch {number}. Check the number.", field=field)
        lines.append(PouchLine(number=number, packs=new, seal=number))
    return lines


def _enter(
    ctx: OperationContext,
    kind: Kind,
    lines: Sequence[PouchLine],
    *,
    pit: Pit | None = None,
    spare_packs: int = 0,
    reason: str = "",
) -> Record:
    if not 0 <= spare_packs <= MAX_SPARE_PACKS:
        raise Invalid(f"Give from 0 to {MAX_SPARE_PACKS} spare packs.", field="spare_packs")
    if not lines and not spare_packs:
        raise Invalid("Give the number of at least one pouch.", field="pouches")
    moved = {Kind.ISSUE: f"issued to {pit}", Kind.RETURN: f"returned from {pit}"}.get(
        kind, kind.label.lower()
    )
    return issue(
        ctx,
        CardBookType,
        RecordScope(pit.shift if pit else _latest_shift()),
        summary=f"{_in_words(lines, spare_packs)} {moved}",
        body=Movement(kind=kind, pit=pit, spare_packs=spare_packs or None),
        lines=lines,
        reason=reason,
        slots=[SURVEILLANCE] if kind == Kind.STOCK else None,
    )


def _latest_shift() -> Shift | None:
    shifts = [pit.shift for pit in Pit.objects.select_related("shift__day") if pit.shift]
    return max(shifts, key=lambda shift: shift.order, default=None)


def _in_words(lines: Sequence[PouchLine], spare_packs: int) -> str:
    parts = []
    if len(lines) > 4:
        parts.append(f"{len(lines)} pouches")
    elif lines:
        parts.append(f"Pouch{'es' * (len(lines) > 1)} {', '.join(line.number for line in lines)}")
    if spare_packs:
        parts.append(f"{spare_packs} spare pack{'s' * (spare_packs > 1)}")
    return " and ".join(parts)
