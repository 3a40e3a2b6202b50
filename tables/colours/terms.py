"""What a table's colours are, and what they may be marked at."""

from dataclasses import dataclass

from casino.house import rows
from casino.house.models import Currency, Denomination
from casino.refusals import Invalid, Refused
from casino.rules.roulette import Roulette
from tables.colours.models import ColourLimits, ColourSet
from tables.colours.palette import PARS, USUAL, Colour
from tables.floor.models import Game, Table
from tables.payouts.queries import rules_at

PROVE_FROM, CARD_MINIMUM, CARD_FIRST_PURCHASE = 25, 1, 20
CARD_FIRST_PIECES = 20


@dataclass(frozen=True)
class Terms:
    table: Table
    limits: ColourLimits
    is_card_roulette: bool

    @property
    def least(self) -> int:
        return self.limits.card_minimum if self.is_card_roulette else self.table.minimum

    @property
    def most(self) -> int:
        return max(self.table.maximum, self.least)

    @property
    def usual(self) -> int:
        return max(self.table.minimum, self.least)

    def is_high(self, value: int) -> bool:
        return value > self.table.minimum

    def needs_proof(self, value: int) -> bool:
        return value >= self.limits.prove_from

    def redeems_at(self, value: int) -> int:
        """What is owed for one piece that left the table."""
        return min(value, self.limits.card_minimum) if self.is_card_roulette else value


def terms_at(table: Table) -> Terms:
    rules = rules_at(table)
    from_cards = bool(rules and isinstance(rules.game, Roulette) and rules.game.drawn_from_cards)
    return Terms(table, limits_of(table.currency), from_cards)


def limits_of(currency: Currency) -> ColourLimits:
    """By default 25, 1 and 20, with as many noughts added as the smallest chip has."""
    for row in rows.where(ColourLimits, currency_id=currency.pk):
        return row
    chips = rows.where(Denomination, currency_id=currency.pk, kind=str(Denomination.Kind.CHIP))
    return usual_limits(currency, min((chip.value for chip in chips if chip.active), default=1))


def usual_limits(currency: Currency, smallest_chip: int) -> ColourLimits:
    unit = 10 ** max(currency.decimals, len(str(smallest_chip)) - 1)
    return ColourLimits(
        currency=currency,
        prove_from=PROVE_FROM * unit,
        card_minimum=CARD_MINIMUM * unit,
        card_first_purchase=CARD_FIRST_PURCHASE * unit,
    )


def set_of(table: Table) -> ColourSet:
    """It has no colours unless the table plays roulette."""
    if table.game != Game.ROULETTE:
        return ColourSet(table=table, colour_codes="", par=PARS[0])
    own = rows.where(ColourSet, table_id=table.pk)
    return own[0] if own else ColourSet(table=table, colour_codes=" ".join(USUAL), par=PARS[0])


def check_colour(table: Table, colour: str, *, field: str = "colour") -> ColourSet:
    colour_set = set_of(table)
    if not colour_set.colours:
        raise Refused(f"{table} has no colours: it plays with cash chips only.", field=field)
    if colour not in colour_set.colours:
        named = colour if colour in Colour.values else "such colour"
        raise Invalid(f"{table} has no {named}. It has: {', '.join(colour_set.colours)}.", field=field)
    return colour_set
