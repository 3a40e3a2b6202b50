import json
from typing import Any

import click
from rich import box
from rich.table import Column, Table

from casino.cli.audit_view import console
from casino.cli.basics import Stop, home_option, printable
from casino.cli.games import GAME_HELP, choose_game, opened
from casino.rounds import observed_spread
from casino.rules import blackjack, roulette

_ACTIONS = {"stand": "S", "hit": "H", "split": "P", "double": "D", "surrender": "R"}
_KEY = "S stand, H hit, P split, D double, R surrender. A second letter is for three cards or more."


@click.command(epilog=f"GAME: {GAME_HELP}")
@click.argument("game")
@click.option("--bet", metavar="BET", help="A roulette bet, like red, 14/17 or voisins. Default: a straight.")
@click.option(
    "--spread",
    metavar="SPREAD",
    help='Ultra: the numbers multiplied a round, then each multiplier with its weight: "2 of 50:60 100:40".',
)
@click.option("--log", metavar="FILE", help="Ultra: take the spread from a log's multipliers.")
@click.option("--sheet", metavar="NAME", help="For a workbook with more than one log.")
@click.option("--strategy", is_flag=True, help="Blackjack: print basic strategy too.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON, as shares of the stake.")
@home_option
def edge(
    *,
    game: str,
    bet: str | None,
    spread: str | None,
    log: str | None,
    sheet: str | None,
    strategy: bool,
    as_json: bool,
) -> None:
    """Work out a game's house edge and standard deviation."""
    chosen = choose_game(game)
    if isinstance(chosen, roulette.Roulette):
        if strategy:
            raise Stop("Roulette has no strategy. Leave out --strategy.")
        try:
            found = _roulette(chosen, "17" if bet is None else bet, _spread(chosen, spread, log, sheet))
        except ValueError as fault:
            raise Stop(printable(str(fault))) from None
    elif (bet, spread, log) != (None, None, None):
        raise Stop(
            "--bet, --spread and --log are for roulette. Blackjack's edge is that of the original bet."
        )
    else:
        found = _blackjack(chosen, strategy=strategy)
    if as_json:
        click.echo(json.dumps({**found, "game": chosen.name}))
    else:
        _show(chosen.title, found)
    if found.get("above_maximum"):
        raise SystemExit(1)


def _spread(
    game: roulette.Roulette, stated: str | None, log: str | None, sheet: str | None
) -> roulette.Spread | None:
    if stated is not None and log is not None:
        raise Stop("Give --spread or --log, not both.")
    if (stated, log) != (None, None) and not game.most_multiplied:
        raise ValueError(f"{game.title} has no multipliers. Leave out --spread and --log.")
    if log is not None:
        with opened(log) as file:
            return observed_spread(file, game, sheet=sheet)
    return None if stated is None else roulette.Spread.parse(stated)


def _figures(edge: float, sd: float) -> dict[str, Any]:
    return {"edge": round(edge, 6), "sd": round(sd, 4), "return": round(1 - edge, 6), "notes": []}


def _roulette(game: roulette.Roulette, bet: str, spread: roulette.Spread | None) -> dict[str, Any]:
    parsed, exact = roulette.parse_bet(game, bet), roulette.edge(game, bet, spread)
    found = _figures(float(exact.edge), exact.sd)
    found.update(bet=parsed.text, exact=str(exact.edge))
    if spread is None:
        if game.most_multiplied and any(position.kind == "straight" for position, _ in parsed.placings):
            found["notes"].append("This is before multipliers. Give their spread with --spread or --log.")
        return found
    straight = roulette.ultra_return(game, spread)
    numbers, mean = float(spread.numbers), float(spread.mean)
    source = (
        f"Observed in {spread.rounds:,} round{'s' * (spread.rounds > 1)}" if spread.rounds else "As stated"
    )
    against = "ABOVE" if straight.above_maximum else "within"
    found["notes"] += [
        f"{source}: {numbers:.4g} multiplied a round, at {mean:,.1f}× on average.",
        f"A straight returns {float(straight.rate):.3%}, {against} the published maximum of "
        f"{float(game.maximum_return):.2%}.",
    ]
    if spread.rounds:
        found["notes"].append("A few large multipliers move this a long way in a short log.")
    return found | {
        "above_maximum": straight.above_maximum,
        "maximum_return": float(game.maximum_return),
        "spread": {"numbers": numbers, "mean": mean, "rounds": spread.rounds or None},
    }


def _blackjack(game: blackjack.Blackjack, *, strategy: bool) -> dict[str, Any]:
    worked = blackjack.edge(game)
    found = _figures(worked.edge, worked.sd)
    found["notes"].append("With basic strategy from a fresh shoe, for each unit of the original bet.")
    return found | ({"strategy": {row.hand: row.actions for row in worked.strategy}} if strategy else {})


def _show(title: str, found: dict[str, Any]) -> None:
    out = console()
    out.print(printable(f"{title}, a bet on {found['bet']}" if "bet" in found else title), style="bold")
    exact = found.get("exact", "")
    out.print(f"House edge          {found['edge']:.3%}" + (f" ({exact})" if 1 < len(exact) < 12 else ""))
    out.print(f"Return              {found['return']:.3%}")
    out.print(f"Standard deviation  {found['sd']:.4f} stakes a round")
    for note in found["notes"]:
        out.print(note, soft_wrap=True)
    if "strategy" in found:
        table = Table("Dealer shows", *(Column(up) for up in "23456789TA"), box=box.SIMPLE_HEAD)
        for hand, actions in found["strategy"].items():
            letters = ("".join(_ACTIONS[a] for a in action.split(" or ")).capitalize() for action in actions)
            table.add_row(hand, *letters)
        out.print(table, _KEY)
