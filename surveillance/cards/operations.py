"""A table's cards: drawing its pouch, and the card control form. The book's entries are in `book`."""

import secrets
from collections.abc import Sequence

from casino.house.roles import PIT_DESK, Role
from casino.records import notices
from casino.records.issuing import RecordScope, check_day_is_open, check_unclaimed, issue
from casino.records.models import Record
from casino.records.operations import OperationContext, operation
from casino.refusals import Invalid, Refused
from surveillance import tidying
from surveillance.cards import naming, pouches, queries
from surveillance.cards.models import CardCheck, CardLine, Draw, Occasion, Place, Pouch
from surveillance.cards.record_types import CardCheckType, DrawType
from tables.floor.models import Phase, Table
from tables.floor.queries import current_shift, where

Fault = CardLine.Fault


@operation(PIT_DESK | {Role.SURVEILLANCE})
def draw_pouch(ctx: OperationContext, *, table: Table, pouch: Pouch | None = None) -> Record:
    """Give a table a pouch at random. Only a draw that was kept on paper names its pouch."""
    choice = pouches_to_draw(table)
    if (pouch is None) != (ctx.paper is None):
        raise Invalid("A draw from paper names its pouch, and no other draw may.", field="pouch")
    if pouch and pouch not in choice:
        raise Refused(f"Pouch {pouch} could not be drawn for {table}: it is not among those in its pit.")
    drawn = pouch or secrets.choice(choice)
    return issue(
        ctx,
        DrawType,
        where(table),
        summary=f"Pouch {drawn} drawn for {table}",
        body=Draw(pouch=drawn, seal=drawn.seal, out_of=len(choice)),
    )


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
    now = _occasion(table, pouch, occasion, resealed=bool(seal.strip()))
    if seal_faulty and not pouch.seal:
        raise Invalid(f"Pouch {pouch} is already open, so it has no seal to fault.", field="seal_faulty")
    lines = _faults(table, now, missing=missing, extra=extra, damaged=damaged)
    finding = _finding(lines, seal_faulty=seal_faulty)
    place = _next_place(now, sound=not finding and all(line.fault != Fault.DAMAGED for line in lines))
    check = CardCheck(occasion=now, pouch=pouch, packs=pouch.packs, place=place)
    check.new_seal = _new_seal(pouch, place, seal)
    if pouch.seal:
        check.old_seal, check.seal_sound = pouch.seal, not seal_faulty
    result = finding or (f"{len(lines)} damaged" if lines else "all correct")
    record = issue(
        ctx,
        CardCheckType,
        _where(table, pouch, now),
        summary=f"Pouch {pouch} at {table}, {now.label.lower()}: {result}",
        body=check,
        lines=lines,
        reason=remarks,
        claim=_claim(table),
    )
    if now == Occasion.OPENING:
        _report_if_left_overnight(table, pouch)
    # Now and not when it is signed, so that voiding it or leaving it unsigned hides nothing.
    if finding:
        notices.raise_exception("cards", f"{record}, pouch {pouch} at {table}: {finding}.", record=record)
    pouches.hold_if_unsound(check)
    return record


def pouches_to_draw(table: Table) -> list[Pouch]:
    if not table.packs:
        raise Refused(f"No cards are dealt at {table}, so it takes no pouch.", field="table")
    if present := queries.pouch_at(table):
        advice = "To change it, check and re-seal its cards." if present.opened_by else "Check its cards."
        raise Refused(f"{table} has pouch {present}, and a draw stands. {advice}")
    if choice := queries.drawable(table):
        return choice
    raise Refused(f"{table.pit} has no pouch of {table.packs} packs. Ask surveillance to issue one.")


def pouch_to_check(table: Table) -> Pouch:
    pouch = queries.pouch_at(table)
    if pouch is None:
        advice = "Draw one first." if table.packs else "No cards are dealt there."
        raise Refused(f"{table} has no pouch. {advice}")
    check_unclaimed(_claim(table))
    pouches.check_at_rest(pouch.number, field="")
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
    spoilt = naming.cards(damaged, field="damaged")
    has_spare = queries.spare_packs(table.pit) > 0
    if occasion == Occasion.DAMAGE and not spoilt:
        raise Invalid("Name the damaged card.", field="damaged")
    found = {
        Fault.MISSING: naming.cards(missing, field="missing"),
        Fault.EXTRA: naming.cards(extra, field="extra"),
        Fault.REPLACED if has_spare else Fault.DAMAGED: spoilt,
    }
    return [CardLine(card=card, fault=fault) for fault, cards in found.items() for card in cards]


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
        return pouches.new_seal(typed, why=f"Pouch {pouch} leaves the table.")
    if place == Place.HELD:
        why = "a faulty seal, a missing or extra card, or a damaged one and no spare pack in the pit"
        return pouches.new_seal(typed, why=f"With {why}, pouch {pouch} is held for surveillance.")
    if typed.strip():
        raise Invalid(
            "On this occasion the cards stay in play. Leave the seal blank, or change the occasion.",
            field="seal",
        )
    return None


def _where(table: Table, pouch: Pouch, occasion: Occasion) -> RecordScope:
    if occasion == Occasion.CLOSE:
        return tidying.where_to_reseal(table, pouch.opened_by)
    check_day_is_open(current_shift(table))
    return where(table)


def _report_if_left_overnight(table: Table, pouch: Pouch) -> None:
    """Checking them afresh must not erase that they lay open."""
    end = queries.left_out(pouch) if table.phase == Phase.CLOSED else None
    if end and end.shift.day.date < current_shift(table).day.date:
        end.report()
