"""What `pitbook edge` says of each card game, and how it came by the figure."""

from typing import Any

from casino.rules import blackjack, poker, pontoon
from casino.rules.blackjack import Blackjack
from casino.rules.edges import house_edge
from casino.rules.poker import CaribbeanStud, RussianPoker
from casino.rules.pontoon import Pontoon
from office.cli.basics import Stop

ROUNDS = 500_000
_SEVENS = ("sevens", "super-sevens", "super sevens")


def figures(edge: float, sd: float, basis: str, *notes: str) -> dict[str, Any]:
    shares = {"edge": round(edge, 6), "sd": round(sd, 4), "return": round(1 - edge, 6)}
    return shares | {"basis": basis, "notes": list(notes)}


def of_blackjack(game: Blackjack, bet: str | None, *, strategy: bool) -> dict[str, Any]:
    """A game that offers Super Sevens is asked about for its side bet, unless told otherwise."""
    wanted = ("sevens" if game.super_sevens and not strategy else "main") if bet is None else bet.casefold()
    if wanted not in ("main", *_SEVENS):
        raise Stop("Blackjack's --bet is main or sevens. The other bets are for roulette.")
    if wanted != "main":
        if strategy:
            raise Stop("Super Sevens has no strategy. Leave out --strategy.")
        exact = blackjack.sevens_edge(game)
        note = f"Exactly, from a fresh shoe of {game.decks}, with a third card always dealt to two sevens."
        found = figures(float(exact.edge), exact.sd, "exact", note)
        return found | {"bet": "Super Sevens", "exact": str(exact.edge)}
    worked = blackjack.edge(game)
    note = "With basic strategy from a fresh shoe, for each unit of the original bet."
    chart = {"strategy": {row.hand: row.actions for row in worked.strategy}} if strategy else {}
    return figures(worked.edge, worked.sd, "computed", note) | chart


def of_other(
    game: Pontoon | CaribbeanStud | RussianPoker, *, rounds: int | None, seed: int | None
) -> dict[str, Any]:
    known = house_edge(game)
    if known is None or isinstance(game, RussianPoker):
        note = (
            "Pitbook has no figure for this game. Its edge turns on which cards the player exchanges and "
            "buys, and a simulation of poor play would overstate it."
        )
        return {"edge": None, "sd": None, "return": None, "basis": "none", "notes": [note]}
    if known.basis == "published" and (rounds, seed) == (None, None):
        return figures(known.edge, known.sd, "published", "For each unit of the ante.", known.note)
    rounds, seed = rounds or ROUNDS, 1 if seed is None else seed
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
    return figures(run.edge, run.sd, "simulated", *notes) | {
        "interval": interval,
        "rounds": rounds,
        "seed": seed,
    }
