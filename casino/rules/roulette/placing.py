"""How much of each bet is in play: its pieces, and the maximum that one bankroll has on a position."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from casino.rules.roulette.bets import Bet, limits_of, range_of
from casino.rules.roulette.game import Roulette
from casino.rules.roulette.outcome import Outcome
from casino.rules.settlement import Conditions, Limits, Wager


@dataclass(slots=True)
class Placing:
    """One wager on its way to being settled. `stakes` has what plays on each of the bet's positions."""

    wager: Wager
    bet: Bet
    outcome: Outcome
    stakes: list[int]
    notes: list[str]


def place(wager: Wager, bet: Bet, outcome: Outcome, conditions: Conditions) -> Placing:
    if not bet.announced:
        return Placing(wager, bet, outcome, [wager.stake], [])
    piece = conditions.paid_in.piece(wager.stake, bet.pieces)
    notes = []
    if odd := wager.stake - piece * bet.pieces:
        show = conditions.show
        notes.append(
            f"{show(wager.stake)} does not divide into {bet.pieces} piece{'s' * (bet.pieces > 1)}: "
            f"{show(wager.stake - odd)} plays and {show(odd)} is handed back."
        )
    return Placing(wager, bet, outcome, [piece * count for _, count in bet.placings], notes)


def apply_limits(game: Roulette, placings: Sequence[Placing], limits: Limits, conditions: Conditions) -> None:
    """Cut the stakes to the table's maximum, later bets first, and note what is under its minimum."""
    # An unnamed player is nobody else, so the row's number stands in for the name.
    players: list[str | int] = [_name(placing.wager.player) or row for row, placing in enumerate(placings)]
    named = {who: name for who, p in zip(players, placings, strict=True) if (name := _name(p.wager.bankroll))}
    heaps: dict[tuple[str | int, str], list[tuple[int, int]]] = defaultdict(list)
    for row, placing in enumerate(placings):
        _note_minimum(placing, limits, conditions)
        bankroll = _name(placing.wager.bankroll) or named.get(players[row]) or players[row]
        for index, (position, _) in enumerate(placing.bet.placings):
            if placing.stakes[index]:
                heaps[bankroll, position.text].append((row, index))
    for heap in heaps.values():
        shared = game.shared_bets_are_no_bets and len({players[row] for row, _ in heap}) > 1
        _cut([(placings[row], index) for row, index in heap], limits, conditions, shared=shared)


def _name(text: str) -> str:
    return text.strip().casefold()


def _note_minimum(placing: Placing, limits: Limits, conditions: Conditions) -> None:
    least, _ = limits_of(placing.bet, limits)
    if 0 < sum(placing.stakes) < least:
        placing.notes.append(f"Under the minimum of {conditions.show(least)}: settled as placed.")


def _cut(heap: list[tuple[Placing, int]], limits: Limits, conditions: Conditions, *, shared: bool) -> None:
    first, index = heap[0]
    position = first.bet.placings[index][0]
    _, maximum = range_of(position, limits)
    if sum(placing.stakes[index] for placing, index in heap) <= maximum:
        return
    over = f"the maximum of {conditions.show(maximum)} on {position.text}"
    if shared:
        why, room = f"No bet, as players on one bankroll together pass {over}", 0
    else:
        why, room = f"Over {over}" + (" with the same bankroll's other bets" if heap[1:] else ""), maximum
    for placing, index in heap:
        plays = min(placing.stakes[index], room)
        if excess := placing.stakes[index] - plays:
            placing.notes.append(f"{why}: {conditions.show(excess)} is handed back.")
        placing.stakes[index] = plays
        room -= plays
