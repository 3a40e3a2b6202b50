import json
from typing import Any

import click
from rich import box
from rich.table import Column, Table

from casino.rounds import observed_spread
from casino.rules import blackjack, games, roulette
from casino.rules.simulation import MAX_ROUNDS, MIN_ROUNDS
from casino.tabular import Choices, Importer
from office.cli import card_edges
from office.cli.audit_view import console
from office.cli.basics import Stop, home_option, option_for, printable
from office.cli.choices import preview_option, show_preview, with_choices
from office.cli.games import GAME_HELP, choose_game, opened

_ACTIONS = {"stand": "S", "hit": "H", "split": "P", "double": "D", "surrender": "R"}
_OPTIONS = {
    "roulette": ("bet", "spread", "log"),
    "blackjack": ("bet", "strategy"),
    "pontoon": ("rounds", "seed"),
    "caribbean-stud": ("rounds", "seed"),
    "russian-poker": (),
}
_KEY = "S stand, H hit, P split, D double, R surrender. A second letter is for three cards or more."


@click.command(epilog=f"GAME: {GAME_HELP}")
@click.argument("game")
@click.option(
    "--bet",
    metavar="BET",
    help="Roulette: like red, 14/17 or voisins; by default a straight. Blackjack: main or sevens.",
)
@click.option(
    "--spread",
    metavar="SPREAD",
    help='Ultra: the numbers multiplied a round, then each multiplier with its weight: "2 of 50:60 100:40".',
)
@click.option("--log", metavar="FILE", help="Ultra: take the spread from a log's multipliers.")
@with_choices
@preview_option
@click.option("--strategy", is_flag=True, help="Blackjack: print basic strategy too.")
@click.option(
    "--rounds",
    type=click.IntRange(MIN_ROUNDS, MAX_ROUNDS),
    help=f"Pontoon and Stud: simulate so many. Default: {card_edges.ROUNDS:,}.",
)
@click.option(
    "--seed", type=click.IntRange(0, 2**63), help="The same seed deals the same rounds. Default: 1."
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON, as shares of the stake.")
@home_option
def edge(
    *,
    game: str,
    bet: str | None,
    spread: str | None,
    log: str | None,
    choices: Choices,
    preview: bool,
    strategy: bool,
    rounds: int | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """Work out a game's house edge and standard deviation."""
    chosen = choose_game(game)
    given = {
        "bet": bet,
        "spread": spread,
        "log": log,
        "strategy": strategy or None,
        "rounds": rounds,
        "seed": seed,
    }
    takes = _OPTIONS[games.family_of(chosen)]
    if extra := next((name for name, value in given.items() if value is not None and name not in takes), ""):
        instead = f" It takes {', '.join(f'--{name}' for name in takes)}." if takes else ""
        raise Stop(printable(f"{chosen.title} has no use for --{extra}. Leave it out.{instead}"))
    for name, value in () if log else {"preview": preview or None, **vars(choices)}.items():
        if value not in (None, "", ()):
            raise Stop(f"{option_for(name)} is for reading a log. Give one with --log, or leave it out.")
    if isinstance(chosen, roulette.Roulette):
        _check_sources(chosen, spread, log)
        if log and preview:
            with opened(log) as file, Importer(file, choices) as importer:
                show_preview(importer.report, lambda: observed_spread(importer, chosen), as_json=as_json)
            return
        try:
            found = _with_spread(chosen, "17" if bet is None else bet, spread, log, choices)
        except ValueError as fault:
            raise Stop(printable(str(fault))) from None
    elif isinstance(chosen, blackjack.Blackjack):
        found = card_edges.of_blackjack(chosen, bet, strategy=strategy)
    else:
        found = card_edges.of_other(chosen, rounds=rounds, seed=seed)
    if as_json:
        click.echo(json.dumps({**found, "game": chosen.name}))
    else:
        _show(chosen.title, found)
    if found.get("above_maximum"):
        raise SystemExit(1)


def _check_sources(game: roulette.Roulette, stated: str | None, log: str | None) -> None:
    if stated is not None and log is not None:
        raise Stop("Give --spread or --log, not both.")
    if (stated, log) != (None, None) and not game.most_multiplied:
        raise Stop(printable(f"{game.title} has no multipliers. Leave out --spread and --log."))


def _with_spread(
    game: roulette.Roulette, bet: str, stated: str | None, log: str | None, choices: Choices
) -> dict[str, Any]:
    if log is None:
        return _roulette(game, bet, None if stated is None else roulette.Spread.parse(stated))
    with opened(log) as file, Importer(file, choices) as importer:
        found = _roulette(game, bet, observed_spread(importer, game))
    found["notes"] += importer.report.remarks
    return found | {"file": importer.report.as_json()}


def _roulette(game: roulette.Roulette, bet: str, spread: roulette.Spread | None) -> dict[str, Any]:
    parsed, exact = roulette.parse_bet(game, bet), roulette.edge(game, bet, spread)
    found = card_edges.figures(float(exact.edge), exact.sd, "exact")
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


def _beside(found: dict[str, Any]) -> str:
    if found["basis"] == "simulated":
        return " (simulated: {:.3%} to {:.3%}, with 95% confidence)".format(*found["interval"])
    if found["basis"] == "published":
        return " (published)"
    return f" ({exact})" if 1 < len(exact := found.get("exact", "")) < 12 else ""


def _show(title: str, found: dict[str, Any]) -> None:
    out = console()
    out.print(printable(f"{title}, a bet on {found['bet']}" if "bet" in found else title), style="bold")
    if found["edge"] is not None:
        out.print(f"House edge          {found['edge']:.3%}{_beside(found)}")
        out.print(f"Return              {found['return']:.3%}")
        out.print(f"Standard deviation  {found['sd']:.4f} stakes a round")
    for note in found["notes"]:
        out.print(printable(note), soft_wrap=True)
    if "strategy" in found:
        table = Table("Dealer shows", *(Column(up) for up in "23456789TA"), box=box.SIMPLE_HEAD)
        for hand, actions in found["strategy"].items():
            letters = ("".join(_ACTIONS[a] for a in action.split(" or ")).capitalize() for action in actions)
            table.add_row(hand, *letters)
        out.print(table, _KEY)
