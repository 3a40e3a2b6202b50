"""The card control book's movements of pouches, and a table's draw and card checks."""

import re
import secrets
from collections.abc import Callable, Sequence

from django.utils.translation import ngettext

from casino.house.roles import MANAGERS, PIT_DESK, PIT_LEADERS, Role
from casino.records import notices
from casino.records.issuing import RecordScope, check_day_is_open, check_unclaimed, issue, require_reason
from casino.records.models import Record
from casino.records.operations import OperationContext, operation
from casino.records.slots import SURVEILLANCE
from casino.refusals import Invalid, Refused
from surveillance.cards import queries
from surveillance.cards.models import (
    MAX_PACKS,
    MAX_POUCHES,
    MAX_SPARE_PACKS,
    CardCheck,
    CardLine,
    Draw,
    Movement,
    Occasion,
    Place,
    Pouch,
    PouchLine,
)
from surveillance.cards.record_types import CardBookType, CardCheckType, DrawType, hold_if_unsound
from surveillance.seals.numbers import parse_numbers
from surveillance.seals.queries import reseal_scope
from tables.floor.models import Phase, Pit, Table
from tables.floor.queries.periods import current_scope, current_shift, pit_shift

KEEPERS = PIT_LEADERS | {Role.SURVEILLANCE}
MAX_CARDS = 60
Kind = Movement.Kind
Fault = CardLine.Fault

# The ways to type a playing card.
_RANK_NAMES = "ace two three four five six seven eight nine ten jack queen king"
_RANKS = {
    typed: name
    for name, short in zip(_RANK_NAMES.split(), [*"a23456789", "10", *"jqk"], strict=True)
    for typed in (name, short)
} | {"t": "ten"}
_SUITS = {
    typed: name
    for name, signs in {"hearts": "♥♡", "clubs": "♣♧", "diamonds": "♦♢", "spades": "♠♤"}.items()
    for typed in (name, name[:-1], name[0], *signs)
}
_CARD = re.compile(rf"({'|'.join(_RANKS)})(?:of)?({'|'.join(_SUITS)})")
_OTHERS = {"joker": "Joker", "pack": "A whole pack", "awholepack": "A whole pack"}


@operation(MANAGERS | SURVEILLANCE.roles)
def stock_pouches(ctx: OperationContext, *, pouches: Sequence[str], packs: int | None = None) -> Record:
    """Take new pouches into the store. Surveillance signs alone."""
    packs = queries.usual_packs() if packs is None else packs
    lines = _pouch_lines(
        pouches, lambda pouch: False, "Each new pouch needs a number of its own.", new_packs=packs
    )
    return _issue_movement(ctx, Kind.STOCK, lines)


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
    lines = _pouch_lines(
        pouches, lambda p: p.place == Place.STORE, "Issue one from the store.", new_packs=packs
    )
    return _issue_movement(ctx, Kind.ISSUE, lines, pit=pit, spare_packs=spare_packs)


@operation(KEEPERS)
def return_pouches(
    ctx: OperationContext, *, pit: Pit, pouches: Sequence[str] = (), spare_packs: int = 0
) -> Record:
    """Bring sealed pouches back to the store, from the pit or from a table that never opened them."""
    lines = _pouch_lines(
        pouches, lambda p: is_returnable(p, pit), f"Only a sealed pouch in {pit} can go back."
    )
    queries.check_spares(pit, spare_packs)
    return _issue_movement(ctx, Kind.RETURN, lines, pit=pit, spare_packs=spare_packs)


def is_returnable(pouch: Pouch, pit: Pit) -> bool:
    return bool(pouch.seal) and (pouch.table.pit_id if pouch.table else pouch.pit_id) == pit.pk


@operation(KEEPERS)
def cancel_pouches(ctx: OperationContext, *, pouches: Sequence[str], reason: str = "") -> Record:
    """End pouches for good. One that is held needs a reason, which says what was found."""
    ending = (Place.STORE, Place.PIT, Place.HELD)
    lines = _pouch_lines(
        pouches, lambda p: p.place in ending, "Cancel one in the store, in a pit or on hold."
    )
    if Pouch.objects.filter(number__in=[line.number for line in lines], place=Place.HELD).exists():
        require_reason(reason)
    return _issue_movement(ctx, Kind.CANCEL, lines, reason=reason)


@operation(KEEPERS)
def hold_pouch(ctx: OperationContext, *, pouch: Pouch, reason: str, seal: str = "") -> Record:
    """Take a pouch from wherever it is, for investigation. Cards in play are sealed up as they are."""
    require_reason(reason)
    ended = (Place.HELD, Place.CANCELLED)
    (line,) = _pouch_lines(
        [pouch.number], lambda p: p.place not in ended, "It cannot be held now.", field="pouch"
    )
    if not pouch.seal or seal.strip():
        line.seal = _parse_seal(seal, why=f"Pouch {pouch} is open.")
    return _issue_movement(
        ctx, Kind.HOLD, [line], pit=pouch.table.pit if pouch.table else pouch.pit, reason=reason
    )


@operation(KEEPERS)
def release_pouch(ctx: OperationContext, *, pouch: Pouch, reason: str, seal: str = "") -> Record:
    """End a hold. The pouch goes to the store, under a new seal if it was opened meanwhile."""
    require_reason(reason)
    (line,) = _pouch_lines([pouch.number], lambda p: p.place == Place.HELD, "It is not held.", field="pouch")
    if seal.strip():
        line.seal = _parse_seal(seal, why="")
    return _issue_movement(ctx, Kind.RELEASE, [line], reason=reason)


def _pouch_lines(
    typed: Sequence[str],
    may_move: Callable[[Pouch], bool],
    advice: str,
    *,
    new_packs: int | None = None,
    field: str = "pouches",
) -> list[PouchLine]:
    """A pouch that is not in the book gets `new_packs` packs, or is refused if that is None."""
    if new_packs is not None and not 1 <= new_packs <= MAX_PACKS:
        raise Invalid(f"A pouch holds from 1 to {MAX_PACKS} packs.", field="packs")
    lines = []
    for number in parse_numbers(typed, field=field, most=MAX_POUCHES):
        queries.check_at_rest(number, field=field)
        if pouch := Pouch.objects.filter(number=number).first():
            if not may_move(pouch):
                raise Refused(f"Pouch {pouch} is {pouch.whereabouts}. {advice}", field=field)
            lines.append(PouchLine(number=number, packs=pouch.packs, seal=pouch.seal))
            continue
        queries.check_unused(number, field=field)
        if new_packs is None:
            raise Invalid(f"The book has no pouch {number}. Check the number.", field=field)
        lines.append(PouchLine(number=number, packs=new_packs, seal=number))
    return lines


def _parse_seal(typed: str, *, why: str) -> str:
    for number in parse_numbers([typed], field="seal", most=1):
        queries.check_unused(number, field="seal")
        return number
    raise Invalid(f"{why} Seal it, and give the new seal's number.", field="seal")


def _issue_movement(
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
    with_pit = {Kind.ISSUE: f"issued to {pit}", Kind.RETURN: f"returned from {pit}"}
    return issue(
        ctx,
        CardBookType,
        RecordScope(pit.shift if pit else queries.latest_shift()),
        summary=f"{_describe(lines, spare_packs)} {with_pit.get(kind, kind.label.lower())}",
        body=Movement(kind=kind, pit=pit, spare_packs=spare_packs or None),
        lines=lines,
        reason=reason,
        slots=[SURVEILLANCE] if kind == Kind.STOCK else None,
    )


def _describe(lines: Sequence[PouchLine], spare_packs: int) -> str:
    parts = []
    if len(lines) > 4:
        parts.append(f"{len(lines)} pouches")
    elif lines:
        parts.append(
            ngettext("Pouch %s", "Pouches %s", len(lines)) % ", ".join(line.number for line in lines)
        )
    if spare_packs:
        parts.append(ngettext("%d spare pack", "%d spare packs", spare_packs) % spare_packs)
    return " and ".join(parts)


@operation(PIT_DESK | {Role.SURVEILLANCE})
def draw_pouch(ctx: OperationContext, *, table: Table, pouch: Pouch | None = None) -> Record:
    """Give a table a pouch at random. Only a draw that was kept on paper names its pouch."""
    choice = pouches_to_draw(table)
    if (pouch is None) != (ctx.paper is None):
        raise Invalid(
            "Name the pouch only for a draw from paper. Otherwise it is drawn at random.", field="pouch"
        )
    if pouch and pouch not in choice:
        raise Refused(f"Pouch {pouch} could not be drawn for {table}: it is not among those in its pit.")
    drawn = pouch or secrets.choice(choice)
    return issue(
        ctx,
        DrawType,
        current_scope(table),
        summary=f"Pouch {drawn} drawn for {table}",
        body=Draw(pouch=drawn, seal=drawn.seal, out_of=len(choice)),
    )


def pouches_to_draw(table: Table) -> list[Pouch]:
    if not table.packs:
        raise Refused(f"No cards are dealt at {table}, so it takes no pouch.", field="table")
    if present := queries.pouch_at(table):
        advice = "To change it, check and re-seal its cards." if present.opened_by else "Check its cards."
        raise Refused(f"{table} has pouch {present}, and a draw cannot be taken back. {advice}")
    if choice := queries.drawable(table):
        return choice
    packs = ngettext("%d pack", "%d packs", table.packs) % table.packs
    raise Refused(f"{table.pit} has no pouch of {packs}. Ask surveillance to issue one.")


@operation(PIT_DESK)
def check_cards(
    ctx: OperationContext,
    *,
    table: Table,
    occasion: str = "",
    seal: str = "",
    missing: Sequence[str] = (),
    extra: Sequence[str] = (),
    damaged: Sequence[str] = (),
    seal_faulty: bool = False,
    remarks: str = "",
) -> Record:
    """Check a table's cards. A pouch that is not sound is re-sealed and held, and the table draws another."""
    pouch = pouch_to_check(table)
    occasion = _occasion(table, pouch, occasion, resealed=bool(seal.strip()))
    if seal_faulty and not pouch.seal:
        raise Invalid(f"Pouch {pouch} is already open, so it has no seal to check.", field="seal_faulty")
    lines = _faults(table, occasion, missing=missing, extra=extra, damaged=damaged)
    finding = _finding(lines, seal_faulty=seal_faulty)
    place = _next_place(occasion, sound=not finding and all(line.fault != Fault.DAMAGED for line in lines))
    check = CardCheck(occasion=occasion, pouch=pouch, packs=pouch.packs, place=place)
    check.new_seal = _new_seal(pouch, place, seal)
    if pouch.seal:
        check.old_seal, check.seal_sound = pouch.seal, not seal_faulty
    result = finding or (f"{len(lines)} damaged" if lines else "all correct")
    record = issue(
        ctx,
        CardCheckType,
        _scope(table, pouch, occasion),
        summary=f"Pouch {pouch} at {table}, {occasion.label.lower()}: {result}",
        body=check,
        lines=lines,
        reason=remarks,
        claim=_claim(table),
    )
    if occasion == Occasion.OPENING:
        _report_if_left_overnight(table, pouch)
    # Reported now and not when it is signed, so that voiding it or leaving it unsigned hides nothing.
    if finding:
        notices.raise_exception("cards", f"{record}, pouch {pouch} at {table}: {finding}.", record=record)
    hold_if_unsound(check)
    return record


def pouch_to_check(table: Table) -> Pouch:
    pouch = queries.pouch_at(table)
    if pouch is None:
        advice = "Draw one first." if table.packs else "No cards are dealt there."
        raise Refused(f"{table} has no pouch. {advice}")
    check_unclaimed(_claim(table))
    queries.check_at_rest(pouch.number, field="")
    return pouch


def _claim(table: Table) -> str:
    return f"cards-{table.pk}"


def _occasion(table: Table, pouch: Pouch, given: str, *, resealed: bool) -> Occasion:
    possible = queries.occasions(table, pouch)
    if given and given not in possible:
        state = "is still sealed" if pouch.seal else "is already open"
        wanted = " or ".join(f"“{occasion.label}”" for occasion in possible)
        raise Refused(f"Pouch {pouch} {state}. As {table} stands, its check is {wanted}.", field="occasion")
    if not given and {Occasion.OPENING, Occasion.CLOSE} <= set(possible):
        return Occasion.CLOSE if resealed else Occasion.OPENING
    return Occasion(given or possible[0])


def _faults(
    table: Table, occasion: Occasion, *, missing: Sequence[str], extra: Sequence[str], damaged: Sequence[str]
) -> list[CardLine]:
    spoilt = _parse_cards(damaged, field="damaged")
    has_spare = queries.spare_packs(table.pit) > 0
    if occasion == Occasion.DAMAGE and not spoilt:
        raise Invalid("Name the damaged card.", field="damaged")
    found = {
        Fault.MISSING: _parse_cards(missing, field="missing"),
        Fault.EXTRA: _parse_cards(extra, field="extra"),
        Fault.REPLACED if has_spare else Fault.DAMAGED: spoilt,
    }
    return [CardLine(card=card, fault=fault) for fault, cards in found.items() for card in cards]


def _parse_cards(typed: Sequence[str], *, field: str) -> list[str]:
    """`QH`, `q♥` and `queen of hearts` are all `Queen of hearts`. Commas separate several."""
    named = [_parse_card(text, field) for text in ",".join(typed).split(",") if text.strip()]
    if len(named) > MAX_CARDS:
        raise Invalid(f"Name at most {MAX_CARDS} cards. For a whole pack, type “pack”.", field=field)
    return named


def _parse_card(text: str, field: str) -> str:
    # Tablets put a variation selector after a suit's sign.
    packed = "".join(text.lower().replace("\ufe0f", "").split())
    if found := _CARD.fullmatch(packed):
        return f"{_RANKS[found[1]].capitalize()} of {_SUITS[found[2]]}"
    if packed in _OTHERS:
        return _OTHERS[packed]
    raise Invalid(
        f"“{text.strip()[:30]}” is not a card. Name them like this, with commas: QH, 10S, joker, pack.",
        field=field,
    )


def _finding(lines: Sequence[CardLine], *, seal_faulty: bool) -> str:
    parts = ["its seal was broken or not the one in the book"] if seal_faulty else []
    for fault in (Fault.MISSING, Fault.EXTRA):
        if cards := [line.card.lower() for line in lines if line.fault == fault]:
            parts.append(f"{fault.value} {', '.join(cards)}")
    return "; ".join(parts)


def _next_place(occasion: Occasion, *, sound: bool) -> Place:
    if not sound:
        return Place.HELD
    return Place.PIT if occasion in (Occasion.CHANGE, Occasion.CLOSE) else Place.TABLE


def _new_seal(pouch: Pouch, place: Place, typed: str) -> str | None:
    if place == Place.PIT:
        return _parse_seal(typed, why=f"Pouch {pouch} leaves the table.")
    if place == Place.HELD:
        why = "a faulty seal, a missing or extra card, or a damaged one and no spare pack in the pit"
        return _parse_seal(typed, why=f"With {why}, pouch {pouch} is held for surveillance.")
    if typed.strip():
        raise Invalid(
            "On this occasion the cards stay in play. Leave the seal blank, or change the occasion.",
            field="seal",
        )
    return None


def _scope(table: Table, pouch: Pouch, occasion: Occasion) -> RecordScope:
    if occasion == Occasion.CLOSE:
        return reseal_scope(table, pouch.opened_by)
    check_day_is_open(current_shift(table))
    return current_scope(table)


def _report_if_left_overnight(table: Table, pouch: Pouch) -> None:
    """A new check clears the loose end, so first report cards that lay open overnight."""
    end = queries.left_out(pouch) if table.phase == Phase.CLOSED else None
    if end and end.shift.day.date < current_shift(table).day.date:
        end.report()
