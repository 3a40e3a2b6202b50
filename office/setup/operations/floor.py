"""Pits, tables with their limits, and drop boxes."""

from decimal import Decimal
from typing import Any, TypedDict, Unpack

from casino.house.models import Currency, Float
from casino.house.queries import Pieces, minor
from casino.house.roles import MANAGERS
from casino.records import journal, notices
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from casino.rules.roulette import Roulette
from office.setup import presets
from office.setup.operations import changes
from office.setup.operations.changes import show_value
from office.setup.operations.chips import add_float
from office.setup.queries import next_table_name
from surveillance.cards.queries import at_rest, pouch_at, spare_packs
from tables.floor.models import DropBox, Game, Phase, Pit, Table
from tables.floor.queries.boxes import uncounted_boxes
from tables.floor.queries.periods import pending_at
from tables.payouts.operations import add_table_rules, rules_change
from tables.payouts.queries import USUAL_RULES, chosen_rules, is_card_roulette

MAX_PACKS = 12
# What the forms of a table's opening and closing depend on.
_ONLY_AT_REST = {"pit", "game", "has_wheel", "packs", "active"}


class TableChanges(TypedDict, total=False):
    pit: Pit
    game: str
    rules: str
    minimum: Decimal
    maximum: Decimal
    tip_box: bool
    has_wheel: bool
    packs: int
    home_float: Float | None
    active: bool


class DropBoxChanges(TypedDict, total=False):
    table: Table | None
    active: bool


@operation(MANAGERS, pin=Pin.RECENT)
def add_pit(ctx: OperationContext, *, name: str) -> Pit:
    name = changes.clean_name(name, field="name", most=30)
    changes.require_new(name, Pit.objects.values_list("name", flat=True), noun="pit", field="name")
    notices.log_change(f"Pit {name}", "Added")
    return journal.add(Pit(name=name))


@operation(MANAGERS, pin=Pin.RECENT)
def change_pit(ctx: OperationContext, *, pit: Pit, active: bool) -> Pit:
    if pit.active and not active:
        if table := pit.tables.filter(active=True).first():
            raise Refused(f"{table} is in {pit}. Move it or switch it off first.", field="active")
        if at_rest("pit").filter(pit=pit).exists() or spare_packs(pit):
            raise Refused(f"{pit} still holds cards. Return them to surveillance first.", field="active")
        # Switched on again, it starts from the day that it is then, not from the one that it stopped in.
        journal.put(pit, shift=None, boss=None)
    return changes.apply(pit, {"active": active}, {}, subject=f"Pit {pit}")


@operation(MANAGERS, pin=Pin.RECENT)
def add_table(
    ctx: OperationContext,
    *,
    name: str,
    pit: Pit,
    game: str,
    currency: Currency,
    minimum: Decimal,
    maximum: Decimal,
    rules: str = "",
    tip_box: bool = True,
    has_wheel: bool | None = None,
    packs: int | None = None,
    home_float: Float | None = None,
    par: Pieces | None = None,
) -> Table:
    """Its rules, wheel and packs follow the game unless given. A `par` makes a new float for it."""
    name = changes.clean_name(name, field="name", most=20)
    changes.require_new(name, Table.objects.values_list("name", flat=True), noun="table", field="name")
    if par and any(par.values()):
        if home_float:
            raise Invalid("Choose a float that exists, or give a par for a new one, not both.", field="par")
        home_float = add_float(ctx, currency=currency, par=par)
    rules = rules or USUAL_RULES[changes.one_of(game, Game.values, field="game")]
    usual = _equipment(game, rules, currency)
    table = Table(
        name=name,
        pit=pit,
        game=game,
        rules=rules,
        currency=currency,
        minimum=minor(minimum, currency, field="minimum"),
        maximum=minor(maximum, currency, field="maximum"),
        tip_box=tip_box,
        has_wheel=usual["has_wheel"] if has_wheel is None else has_wheel,
        packs=usual["packs"] if packs is None else packs,
        home_float=home_float,
    )
    _check(table, {})
    limits = f"{currency} {currency.face(table.minimum)}–{currency.face(table.maximum)}"
    notices.log_change(f"Table {name}", f"Added to {pit}: {rules or Game(game).label.lower()}, {limits}")
    add_table_rules(journal.add(table))
    return table


@operation(MANAGERS, pin=Pin.RECENT)
def add_preset_table(ctx: OperationContext, *, pit: Pit, game: str, currency: Currency) -> Table:
    """The next table of its game, with the usual limits and a float of its own."""
    preset = presets.PRESETS.get(currency.code)
    if preset is None:
        raise Refused(f"There is no preset for {currency}. Give the table's limits and par yourself.")
    minimum, maximum = preset.limits(changes.one_of(game, presets.TABLE_PREFIXES, field="game"))
    return add_table(
        ctx,
        name=next_table_name(game),
        pit=pit,
        game=game,
        currency=currency,
        minimum=minimum,
        maximum=maximum,
        par=preset.par(game),
    )


@operation(MANAGERS, pin=Pin.RECENT)
def change_table(ctx: OperationContext, *, table: Table, **given: Unpack[TableChanges]) -> Table:
    """A period keeps the limits that it began with. A table's name and currency never change."""
    wanted: dict[str, Any] = {**given}
    for limit in wanted.keys() & {"minimum", "maximum"}:
        wanted[limit] = minor(wanted[limit], table.currency, field=limit)
    wanted = changes.differing(table, wanted)
    if wanted.keys() & {"game", "rules"}:
        wanted = changes.differing(table, _with_rules(table, wanted))
    _check(table, wanted)
    if touched := sorted(wanted.keys() & _ONLY_AT_REST):
        _require_at_rest(table, field=touched[0])
    labels: changes.LogLabels = {
        "pit": ("Pit", show_value),
        "game": ("Game", lambda game: Game(game).label),
        "rules": ("Rules", show_value),
        "minimum": ("Minimum", table.currency.face),
        "maximum": ("Maximum", table.currency.face),
        "tip_box": ("Tip box", show_value),
        "has_wheel": ("Wheel", show_value),
        "packs": ("Packs", str),
        "home_float": ("Usual float", show_value),
    }
    with rules_change([table]):
        changes.apply(table, wanted, labels, subject=f"Table {table}")
    return table


def _equipment(game: str, rules: str, currency: Currency) -> dict[str, Any]:
    """The wheel and the packs that these rules are played with."""
    chosen = chosen_rules(rules, game=game, currency=currency)
    if isinstance(chosen, Roulette):
        return {"has_wheel": not chosen.drawn_from_cards, "packs": int(chosen.drawn_from_cards)}
    return {"has_wheel": False, "packs": chosen.decks if chosen else 0}


def _with_rules(table: Table, wanted: dict[str, Any]) -> dict[str, Any]:
    """A new game brings its usual rules, wheel and packs. So does a change to or from card roulette."""
    game = changes.one_of(wanted.get("game", table.game), Game.values, field="game")
    rules = wanted.get("rules") or USUAL_RULES[game]
    usual = _equipment(game, rules, table.currency)
    was, now = (is_card_roulette(name, table.currency) for name in (table.rules, rules))
    follows = was != now or game not in (table.game, Game.OTHER)
    return (usual if follows else {}) | wanted | {"rules": rules}


def _check(table: Table, wanted: dict[str, Any]) -> None:
    def after(name: str) -> Any:
        return wanted.get(name, getattr(table, name))

    changes.one_of(after("game"), Game.values, field="game")
    if not after("minimum"):
        raise Invalid("The minimum must be more than 0.", field="minimum")
    if after("maximum") < after("minimum"):
        raise Invalid("The maximum cannot be below the minimum.", field="maximum")
    if not 0 <= after("packs") <= MAX_PACKS:
        raise Invalid(f"A pouch holds up to {MAX_PACKS} packs. Give 0 if no cards are dealt.", field="packs")
    if is_card_roulette(after("rules"), table.currency) and (after("has_wheel") or not after("packs")):
        field = "has_wheel" if after("has_wheel") else "packs"
        raise Invalid("Card roulette is dealt from a pack, and has no wheel.", field=field)
    usual = after("home_float")
    if usual and usual.currency_id != table.currency_id:
        raise Invalid(
            f"{usual} holds {usual.currency}, and {table} plays in {table.currency}.", field="home_float"
        )
    for name in ("pit", "home_float"):
        if after("active") and after(name) and not after(name).active:
            raise Refused(f"{after(name)} is switched off. Switch it on, or choose another.", field=name)


def _require_at_rest(table: Table, *, field: str) -> None:
    if table.phase != Phase.CLOSED:
        raise Refused(f"{table} is not closed. Close it first.", field=field)
    if table.float:
        raise Refused(f"{table.float} is still at {table}. Return it to the cash desk first.", field=field)
    if pouch := pouch_at(table):
        raise Refused(f"Pouch {pouch} is still at {table}. Check and re-seal its cards first.", field=field)
    if record := pending_at(table).first():
        raise Refused(f"{record} is waiting at {table}. Sign it or void it first.", field=field)


@operation(MANAGERS, pin=Pin.RECENT)
def add_drop_box(ctx: OperationContext, *, number: str, table: Table | None = None) -> DropBox:
    number = changes.clean_text(number, field="number", most=30)
    changes.require_new(number, DropBox.objects.values_list("number", flat=True), noun="box", field="number")
    notices.log_change(f"Drop box {number}", f"Added, for {table or 'any table'}")
    return journal.add(DropBox(number=number, table=table))


@operation(MANAGERS, pin=Pin.RECENT)
def change_drop_box(ctx: OperationContext, *, drop_box: DropBox, **wanted: Unpack[DropBoxChanges]) -> DropBox:
    if wanted.get("active") is False and (use := uncounted_boxes().filter(drop_box=drop_box).first()):
        raise Refused(f"Box {drop_box} holds the drop of {use.table}. Count it first.", field="active")
    return changes.apply(drop_box, wanted, {"table": ("Table", show_value)}, subject=f"Drop box {drop_box}")
