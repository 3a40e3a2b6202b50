"""`pitbook edge` and `pitbook wheel`: a game's house edge, and whether a wheel is biased."""

import json
from typing import TYPE_CHECKING, Any

import click
from rich import box
from rich.table import Column, Table

from casino.rounds import observed_spread
from casino.rounds.spins import Spins
from casino.rules import blackjack, games, poker, pontoon, roulette
from casino.rules.blackjack import Blackjack
from casino.rules.poker import CaribbeanStud, RussianPoker
from casino.rules.pontoon import Pontoon
from casino.rules.simulation import MAX_ROUNDS, MIN_ROUNDS
from casino.tabular import Choices, Importer
from office.cli.common import Stop, console, home_option, option_for, printable
from office.cli.inputs import GAME_HELP, choose_game, opened, preview_option, show_preview, with_choices

if TYPE_CHECKING:
    from casino.chance.wheels import Check

DEFAULT_ROUNDS = 500_000
BAR_WIDTH = 40
_SEVENS = ("sevens", "super-sevens", "super sevens")
_ACTIONS = {"stand": "S", "hit": "H", "split": "P", "double": "D", "surrender": "R"}
_OPTIONS_BY_FAMILY = {
    "roulette": ("bet", "spread", "log"),
    "blackjack": ("bet", "strategy"),
    "pontoon": ("rounds", "seed"),
    "caribbean-stud": ("rounds", "seed"),
    "russian-poker": (),
}
_STRATEGY_KEY = "S stand, H hit, P split, D double, R surrender. A second letter is for three cards or more."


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
    help=f"Pontoon and Stud: simulate so many. Default: {DEFAULT_ROUNDS:,}.",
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
    takes = _OPTIONS_BY_FAMILY[games.family_of(chosen)]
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
        found = _blackjack(chosen, bet, strategy=strategy)
    else:
        found = _other_card_game(chosen, rounds=rounds, seed=seed)
    if as_json:
        click.echo(json.dumps({**found, "game": chosen.name}))
    else:
        _print_edge(chosen.title, found)
    if found.get("above_maximum"):
        raise SystemExit(1)


def _figures(edge: float, sd: float, basis: str, *notes: str) -> dict[str, Any]:
    shares = {"edge": round(edge, 6), "sd": round(sd, 4), "return": round(1 - edge, 6)}
    return shares | {"basis": basis, "notes": list(notes)}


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
    found = _figures(float(exact.edge), exact.sd, "exact")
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


def _blackjack(game: Blackjack, bet: str | None, *, strategy: bool) -> dict[str, Any]:
    """A game that offers Super Sevens is asked about for its side bet, unless told otherwise."""
    wanted = ("sevens" if game.super_sevens and not strategy else "main") if bet is None else bet.casefold()
    if wanted not in ("main", *_SEVENS):
        raise Stop("Blackjack's --bet is main or sevens. The other bets are for roulette.")
    if wanted != "main":
        if strategy:
            raise Stop("Super Sevens has no strategy. Leave out --strategy.")
        exact = blackjack.sevens_edge(game)
        note = f"Exactly, from a fresh shoe of {game.decks}, with a third card always dealt to two sevens."
        found = _figures(float(exact.edge), exact.sd, "exact", note)
        return found | {"bet": "Super Sevens", "exact": str(exact.edge)}
    worked = blackjack.edge(game)
    note = "With basic strategy from a fresh shoe, for each unit of the original bet."
    chart = {"strategy": {row.hand: row.actions for row in worked.strategy}} if strategy else {}
    return _figures(worked.edge, worked.sd, "computed", note) | chart


def _other_card_game(
    game: Pontoon | CaribbeanStud | RussianPoker, *, rounds: int | None, seed: int | None
) -> dict[str, Any]:
    from casino.rules.edges import house_edge

    known = house_edge(game)
    if known is None or isinstance(game, RussianPoker):
        note = (
            "Pitbook has no figure for this game. Its edge turns on which cards the player exchanges and "
            "buys, and a simulation of poor play would overstate it."
        )
        return {"edge": None, "sd": None, "return": None, "basis": "none", "notes": [note]}
    if known.basis == "published" and (rounds, seed) == (None, None):
        return _figures(known.edge, known.sd, "published", "For each unit of the ante.", known.note)
    rounds, seed = rounds or DEFAULT_ROUNDS, 1 if seed is None else seed
    if isinstance(game, Pontoon):
        run = pontoon.simulate(game, rounds=rounds, seed=seed)
        how = "For each unit of the original bet, with the best play for an endless shoe and one split."
    else:
        run = poker.simulate(game, rounds=rounds, seed=seed)
        how = "For each unit of the ante, raising with A K J 8 3 or better, and with no cap."
    notes = (
        f"{rounds:,} rounds from seed {seed}. Four times the --rounds halve the interval.",
        how,
        f"Without simulating, the edge is {known.edge:.3%} ({known.basis}). {known.note}",
    )
    interval = [round(end, 6) for end in run.interval]
    return _figures(run.edge, run.sd, "simulated", *notes) | {
        "interval": interval,
        "rounds": rounds,
        "seed": seed,
    }


def _basis_note(found: dict[str, Any]) -> str:
    if found["basis"] == "simulated":
        return " (simulated: {:.3%} to {:.3%}, with 95% confidence)".format(*found["interval"])
    if found["basis"] == "published":
        return " (published)"
    return f" ({exact})" if 1 < len(exact := found.get("exact", "")) < 12 else ""


def _print_edge(title: str, found: dict[str, Any]) -> None:
    out = console()
    out.print(printable(f"{title}, a bet on {found['bet']}" if "bet" in found else title), style="bold")
    if found["edge"] is not None:
        out.print(f"House edge          {found['edge']:.3%}{_basis_note(found)}")
        out.print(f"Return              {found['return']:.3%}")
        out.print(f"Standard deviation  {found['sd']:.4f} stakes a round")
    for note in found["notes"]:
        out.print(printable(note), soft_wrap=True)
    if "strategy" in found:
        table = Table("Dealer shows", *(Column(up) for up in "23456789TA"), box=box.SIMPLE_HEAD)
        for hand, actions in found["strategy"].items():
            letters = ("".join(_ACTIONS[a] for a in action.split(" or ")).capitalize() for action in actions)
            table.add_row(hand, *letters)
        out.print(table, _STRATEGY_KEY)


@click.command()
@click.argument("file")
@click.option("--pockets", type=click.Choice(["37", "38"]), default="37", help="38 for a double zero.")
@click.option("--table", metavar="NAME", default="", help="For a file with the spins of several tables.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@with_choices
@preview_option
@home_option
def wheel(*, file: str, pockets: str, table: str, as_json: bool, choices: Choices, preview: bool) -> None:
    """Test a list of winning numbers for bias. FILE may be - for standard input."""
    from casino.chance import wheels

    def read() -> Spins:
        spins = Spins(importer, int(pockets), table=table, for_00="For a double zero, use --pockets 38.")
        importer.report.check()
        return spins

    with opened(file) as source, Importer(source, choices) as importer:
        if preview:
            show_preview(importer.report, read, as_json=as_json)
            return
        spins = read()
    listed, tallied = (spins.numbers, []) if spins.in_order else ([], spins.numbers)
    found = wheels.check(listed, int(pockets), tallied=tallied)
    if as_json:
        click.echo(json.dumps(found.as_json() | {"file": importer.report.as_json()}))
    else:
        _print_wheel(found, importer.report.remarks)
    if found.biased:
        raise SystemExit(1)


def _print_wheel(found: "Check", remarks: list[str]) -> None:
    from casino.chance import wheels
    from casino.chance.wheel_odds import ALARM_AT

    out, most = console(), max(found.counts.values())
    out.print("Pockets in the order of the wheel", style="bold")
    for pocket, count in found.counts.items():
        bar = "█" * round(BAR_WIDTH * count / most)
        mark = " suspect" if pocket in found.suspects else ""
        out.print(f"{pocket:>3} {count:>{len(f'{most:,}') + 1},} {bar}{mark}", style="red" if mark else "")
    p_value = "too few spins for a p-value" if found.p_value is None else wheels.p_text(found.p_value)
    lines = {"Spins": f"{found.spins:,}", "Chi-square": f"{found.chi_square:,.2f}, {p_value}"}
    for label, hot in (("Hottest pocket", found.hottest), ("Hottest arc", found.arc)):
        if hot:
            judged = "within chance" if hot.within_chance else wheels.p_text(hot.p_value)
            lines[label] = f"{hot.name}: {hot.spins:,} against {hot.expected:,.0f} expected, {judged}"
    lines["Odds on bias"] = f"{found.odds_text}; the alarm is at {ALARM_AT} to 1"
    out.print()
    for label, text in lines.items():
        out.print(f"{label:<16}{text}", soft_wrap=True)
    out.print(f"\n{found.verdict}", style="bold", soft_wrap=True)
    for note in (*found.doubts, *remarks):
        out.print(printable(note), soft_wrap=True)
