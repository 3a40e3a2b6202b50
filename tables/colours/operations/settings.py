"""A manager's settings for colours."""

from collections.abc import Collection
from decimal import Decimal

from casino.house.models import Currency
from casino.house.queries import minor
from casino.house.roles import MANAGERS
from casino.records import journal, notices
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from tables.colours.models import Bank, ColourLimits, ColourSet
from tables.colours.palette import MOST_COLOURS, PARS, Colour
from tables.colours.queries import colour_set_of, limits_of
from tables.floor.models import Game, Phase, Table

LIMITS = {
    "prove_from": "A stack is proved from",
    "card_minimum": "Card roulette: least value of a piece",
    "card_first_purchase": "Card roulette: least first purchase",
}


@operation(MANAGERS, pin=Pin.RECENT)
def set_colours(ctx: OperationContext, *, table: Table, colours: Collection[str], par: int) -> ColourSet:
    """With no colours, the table plays with cash chips only. What is owed for a colour stays owed."""
    check_may_change(table)
    if not set(colours) <= set(Colour.values) or len(set(colours)) > MOST_COLOURS:
        raise Invalid(f"Choose at most {MOST_COLOURS} of: {', '.join(Colour.values)}.", field="colours")
    if par not in PARS:
        raise Invalid(f"Par is {PARS[0]} or {PARS[1]} pieces of each colour.", field="par")
    row = colour_set_of(table)
    codes, was = " ".join(c for c in Colour.values if c in colours), _in_words(row)
    if row._state.adding:
        journal.add(row)
    journal.put(row, colour_codes=codes, par=par)
    for bank in Bank.objects.filter(table=table, missing__gt=par):
        journal.put(bank, missing=par)
    if _in_words(row) != was:
        notices.log_change(f"Table {table}", f"Colours: {was} → {_in_words(row)}")
    return row


def check_may_change(table: Table) -> None:
    if table.game != Game.ROULETTE:
        raise Refused(f"{table} does not play roulette, so it has no colours.")
    if table.phase != Phase.CLOSED:
        raise Refused(f"The colours of {table} are changed while it is closed. Close it first.")


def _in_words(row: ColourSet) -> str:
    return f"{row.par} each of {', '.join(row.colours)}" if row.colours else "none"


@operation(MANAGERS, pin=Pin.RECENT)
def set_colour_limits(
    ctx: OperationContext,
    *,
    currency: Currency,
    prove_from: Decimal | None = None,
    card_minimum: Decimal | None = None,
    card_first_purchase: Decimal | None = None,
) -> ColourLimits:
    """An amount that is left out stays as it is. Pieces already owed keep their value."""
    row = limits_of(currency)
    if row._state.adding:
        journal.add(row)
    for name, given in zip(LIMITS, (prove_from, card_minimum, card_first_purchase), strict=True):
        was = getattr(row, name)
        amount = was if given is None else minor(given, currency, field=name)
        if not amount:
            raise Invalid("Give an amount above zero.", field=name)
        if amount != was:
            change = f"{LIMITS[name]}: {currency.face(was)} → {currency.face(amount)}"
            notices.log_change(f"Colours in {currency}", change)
            journal.put(row, **{name: amount})
    return row
