"""Whole currencies and rows of tables in one step."""

from decimal import Decimal
from itertools import count

from casino.house.models import Currency, Denomination
from casino.house.roles import MANAGERS
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Refused
from office.setup import presets
from office.setup.operations import changes, chips, floor
from tables.floor.models import Pit, Table


@operation(MANAGERS, pin=Pin.RECENT)
def add_preset_currency(ctx: OperationContext, *, code: str) -> Currency:
    preset = presets.PRESETS[changes.one_of(code, presets.PRESETS, field="code")]
    currency = chips.add_currency(ctx, code=code, decimals=preset.decimals)
    plaques = dict(zip(map(Decimal, preset.plaques), (presets.GOLD, presets.BLUE), strict=True))
    colours = (preset.chips(), plaques, dict.fromkeys(map(Decimal, preset.notes), ""))
    for kind, values in zip(Denomination.Kind, colours, strict=True):
        for value, colour in values.items():
            chips.add_denomination(ctx, currency=currency, kind=kind, value=value, colour=colour)
    return currency


def next_table_name(game: str) -> str:
    taken = {name.upper() for name in Table.objects.values_list("name", flat=True)}
    return next(name for n in count(1) if (name := f"{presets.TABLE_PREFIXES[game]}{n}") not in taken)


@operation(MANAGERS, pin=Pin.RECENT)
def add_preset_table(ctx: OperationContext, *, pit: Pit, game: str, currency: Currency) -> Table:
    """The next table of its game, with the usual limits and a float of its own."""
    preset = presets.PRESETS.get(currency.code)
    if preset is None:
        raise Refused(f"There is no preset for {currency}. Give the table's limits and par yourself.")
    minimum, maximum = preset.limits(changes.one_of(game, presets.TABLE_PREFIXES, field="game"))
    return floor.add_table(
        ctx,
        name=next_table_name(game),
        pit=pit,
        game=game,
        currency=currency,
        minimum=minimum,
        maximum=maximum,
        par=preset.par(game),
    )
