"""A payout is one amount for several bets. The slip may be in any one of them, or run through them all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from casino.rules import games, roulette
from casino.rules.settlement import Settlement, Terms, Wager
from tables.payouts.queries import InForce


def fitting(
    rules: InForce, wagers: Sequence[Wager], settlements: Sequence[Settlement], terms: Terms, difference: int
) -> list[str]:
    """Every usual slip that would leave the payout out by just this much."""
    found: list[str] = []
    for wager, settlement in zip(wagers, settlements, strict=True):
        case = (wager, settlement, settlement.due(terms) + difference, terms, rules.conditions)
        found += games.possible_slips(rules.game, *case)
    if len(wagers) > 1 and not found:
        found += (slip for slip, off in _throughout(rules, wagers, settlements, terms) if off == difference)
    return list(dict.fromkeys(found))


def _throughout(
    rules: InForce, wagers: Sequence[Wager], settlements: Sequence[Settlement], terms: Terms
) -> Iterator[tuple[str, int]]:
    staked = sum(part.stake for each in settlements for part in each.parts if part.amount > 0)
    yield "The stake was counted in with the winnings.", staked
    if not isinstance(game := rules.game, roulette.Roulette) or game.drawn_from_cards:
        return
    wheel, result = roulette.wheel(game), roulette.parse_outcome(game, wagers[0].result).result
    due = sum(each.due(terms) for each in settlements)
    for step in (-1, 1) if result in wheel else ():
        beside = wheel[(wheel.index(result) + step) % len(wheel)]
        others = games.settle_round(game, [replace(w, result=beside) for w in wagers], rules.conditions)
        settled = [each for each in others if isinstance(each, Settlement)]
        if any(each.paid for each in settled):
            paid = sum(each.due(terms) for each in settled)
            yield f"Paid on the next number: {beside} (beside {result} on the wheel).", paid - due
