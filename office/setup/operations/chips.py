"""Currencies, their chips, plaques and notes, and floats with their par."""

import re
from decimal import Decimal
from typing import TypedDict, Unpack

from django.db.models import Q, QuerySet

from casino.house.models import Currency, Denomination, Float, ParLine
from casino.house.queries import Pieces, counted, minor
from casino.house.roles import MANAGERS
from casino.records import journal, notices
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from casino.rules import money
from office.setup import presets
from office.setup.operations import changes
from office.setup.queries import next_float_number
from tables.floor.models import Table
from tables.payouts.operations import rules_change
from tables.players.operations import cash_log

MAX_DECIMALS = 3
MAX_VALUES = 40


class DenominationChanges(TypedDict, total=False):
    colour: str
    active: bool


@operation(MANAGERS, pin=Pin.RECENT)
def add_currency(
    ctx: OperationContext,
    *,
    code: str,
    decimals: int,
    log_from: Decimal | None = None,
    flag_above: Decimal | None = None,
) -> Currency:
    """The cash log's figures are the preset's unless they are given. With neither, the managers are asked."""
    code = code.strip().upper()
    if not re.fullmatch("[A-Z]{3}", code):
        raise Invalid("A currency's code is three letters, like USD.", field="code")
    if not 0 <= decimals <= MAX_DECIMALS:
        raise Invalid(f"A currency has from 0 to {MAX_DECIMALS} decimals.", field="decimals")
    changes.require_new(code, Currency.objects.values_list("code", flat=True), noun="currency", field="code")
    notices.log_change(f"Currency {code}", f"Added, with {decimals or 'no'} decimals")
    currency = journal.add(Currency(code=code, decimals=decimals))
    cash_log.add_first_thresholds(currency, log_from, flag_above)
    return currency


@operation(MANAGERS, pin=Pin.RECENT)
def add_preset_currency(ctx: OperationContext, *, code: str) -> Currency:
    preset = presets.PRESETS[changes.one_of(code, presets.PRESETS, field="code")]
    currency = add_currency(ctx, code=code, decimals=preset.decimals)
    plaques = dict(zip(map(Decimal, preset.plaques), (presets.GOLD, presets.BLUE), strict=True))
    colours = (preset.chips(), plaques, dict.fromkeys(map(Decimal, preset.notes), ""))
    for kind, values in zip(Denomination.Kind, colours, strict=True):
        for value, colour in values.items():
            add_denomination(ctx, currency=currency, kind=kind, value=value, colour=colour)
    return currency


@operation(MANAGERS, pin=Pin.RECENT)
def add_denomination(
    ctx: OperationContext, *, currency: Currency, kind: str, value: Decimal, colour: str = ""
) -> Denomination:
    kind = changes.one_of(kind, Denomination.Kind.values, field="kind")
    worth = minor(value, currency, field="value")
    if not worth:
        raise Invalid(f"Give the value of one {kind}.", field="value")
    known = Denomination.objects.filter(currency=currency, kind=kind)
    if same := known.filter(value=worth).first():
        advice = "" if same.active else " It is switched off: switch it on instead."
        raise Refused(f"There is already a {same}.{advice}", field="value")
    changes.require_room(known.count(), MAX_VALUES, f"{kind} values in one currency")
    added = journal.add(Denomination(currency=currency, kind=kind, value=worth, colour=_colour(colour, kind)))
    notices.log_change(added, "Added")
    return added


@operation(MANAGERS, pin=Pin.RECENT)
def change_denomination(
    ctx: OperationContext, *, denomination: Denomination, **wanted: Unpack[DenominationChanges]
) -> Denomination:
    """A value never changes. One that is switched off is no longer offered, but can still be counted."""
    if "colour" in wanted:
        wanted["colour"] = _colour(wanted["colour"], denomination.kind)
    if wanted.get("active") is False and denomination.kind == Denomination.Kind.CHIP:
        floats = Float.objects.filter(currency=denomination.currency, active=True)
        if using := floats.filter(par_lines__value=denomination.value, par_lines__pieces__gt=0).first():
            raise Refused(f"The {denomination} is in the par of {using}. Change that first.", field="active")
    return changes.apply(
        denomination, wanted, {"colour": ("Colour", changes.show_value)}, subject=denomination
    )


def _colour(colour: str, kind: str) -> str:
    if colour and not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise Invalid("Give a colour as # and six hexadecimal digits, like #c62828.", field="colour")
    return "" if kind == Denomination.Kind.NOTE else colour.lower()


@operation(MANAGERS, pin=Pin.RECENT)
def add_float(ctx: OperationContext, *, currency: Currency, par: Pieces, number: str = "") -> Float:
    """Without a number, it takes the lowest that is free."""
    number = changes.clean_name(number or next_float_number(), field="number", most=20)
    changes.require_new(number, Float.objects.values_list("number", flat=True), noun="float", field="number")
    pieces = _par(par, currency)
    _require_in_use(pieces, currency)
    added = journal.add(Float(number=number, currency=currency, par_total=money.total(pieces)))
    _write_par(added, pieces)
    notices.log_change(added, f"Added, with a par of {_in_words(pieces, currency)}")
    return added


@operation(MANAGERS, pin=Pin.RECENT)
def change_float(
    ctx: OperationContext, *, float: Float, par: Pieces | None = None, active: bool | None = None
) -> Float:
    """A new par moves no chips: the float reaches it at its next closing exchange."""
    currency, before = float.currency, float.par()
    pieces = before if par is None else _par(par, currency)
    active = float.active if active is None else active
    if active:
        _require_in_use(pieces, currency)
    elif float.active:
        _require_idle(float)
    if pieces != before:
        with rules_change(_tables_with(float)):
            _write_par(float, pieces)
        journal.put(float, par_total=money.total(pieces))
        notices.log_change(float, f"Par: {_in_words(before, currency)} → {_in_words(pieces, currency)}")
    return changes.apply(float, {"active": active}, {}, subject=float)


def _tables_with(float: Float) -> QuerySet[Table]:
    """Those that pay in its chips: it is out there or, with none out, is their usual one or their last."""
    usual = Q(home_float=float) | Q(home_float=None, period__float=float)
    return Table.objects.filter(Q(float=float) | Q(usual, float=None))


def _par(par: Pieces, currency: Currency) -> dict[int, int]:
    pieces = {value: number for value, number in counted(par, currency, field="par").items() if number}
    if not pieces:
        raise Invalid("Give the chips that the float holds at par.", field="par")
    return pieces


def _require_in_use(pieces: dict[int, int], currency: Currency) -> None:
    chips = Denomination.objects.filter(currency=currency, kind=Denomination.Kind.CHIP)
    if off := chips.filter(active=False, value__in=pieces).first():
        raise Refused(f"The {off} is switched off. Switch it on, or leave it out of the par.", field="par")


def _require_idle(float: Float) -> None:
    if table := Table.objects.filter(float=float).first():
        raise Refused(f"{float} is out, at {table}. Return it to the cash desk first.", field="active")
    if table := Table.objects.filter(home_float=float, active=True).first():
        raise Refused(
            f"{float} is the usual float of {table}. Give that table another first.", field="active"
        )


def _write_par(float: Float, pieces: dict[int, int]) -> None:
    lines = {line.value: line for line in ParLine.objects.filter(float=float)}
    for value in sorted({*lines, *pieces}, reverse=True):
        if value not in lines:
            journal.add(ParLine(float=float, value=value, pieces=pieces[value]))
        elif lines[value].pieces != pieces.get(value, 0):
            journal.put(lines[value], pieces=pieces.get(value, 0))


def _in_words(pieces: dict[int, int], currency: Currency) -> str:
    return f"{currency} {currency.show(money.total(pieces))} ({currency.listed(pieces)})"
