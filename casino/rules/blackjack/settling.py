"""Settle a round's bets together."""

from collections.abc import Sequence

from casino.rules.blackjack import faults, sevens
from casino.rules.blackjack.boxes import Bet, Round
from casino.rules.blackjack.game import Blackjack
from casino.rules.blackjack.paying import Play
from casino.rules.seating import seat_all
from casino.rules.settlement import Conditions, Part, Settlement, Unreadable, Wager, rounding_notes

NO_LIMITS = Conditions()


def settle_round(
    game: Blackjack, wagers: Sequence[Wager], conditions: Conditions = NO_LIMITS
) -> list[Settlement | Unreadable]:
    """One answer for each wager, in order. A bad row is returned as its Unreadable, never raised.

    >>> [due] = settle_round(Blackjack(), [Wager(stake=1000, cards="A K", dealer_cards="7")])
    >>> due.net
    1500
    """
    table = Round(game, conditions)
    seated = seat_all(table.seat, wagers)
    return [bet if isinstance(bet, Unreadable) else _settle(table, bet) for bet in seated]


def _settle(table: Round, bet: Bet) -> Settlement | Unreadable:
    wager = bet.wager
    insurance = min(wager.insurance, bet.played // 2)
    play = Play(
        table.game, table.conditions, bet.hands, table.dealer, bet.played, insurance, wager.even_money
    )
    stake = wager.stake + bet.played * (play.stakes - 1) + wager.insurance + wager.sevens
    if not bet.played:
        return Settlement(stake=stake, played=0, notes=bet.notes)
    needed = play.dealer_cards_needed()
    if needed != 0 and not table.dealer:
        message = "The dealer's cards are missing. Write them in the order dealt, like T 7."
        return Unreadable(message, "dealer_cards")
    fault = (
        bet.fault
        or faults.player_fault(table.game, wager, bet.hands, table.dealer)
        or _dealer_fault(table, needed)
    )
    if fault:
        return Settlement(stake=stake, played=0, notes=bet.notes, irregular=fault)
    parts: tuple[Part, ...] = play.parts()
    notes = (*bet.notes, *_insurance_notes(play, wager), *_play_notes(table, play, needed))
    if wager.sevens:
        try:
            # It is decided by the box's own cards, so it is settled before the hand is.
            parts = (sevens.settle(table.game, wager.sevens, bet.hands, table.conditions), *parts)
        except Unreadable as unreadable:
            return unreadable
        notes = (*notes, *sevens.notes(table.game, bet.hands))
    notes = (*notes, *rounding_notes(parts, table.conditions))
    return Settlement(stake=stake, played=sum(part.stake for part in parts), parts=parts, notes=notes)


def _dealer_fault(table: Round, needed: int | None) -> str:
    """A fault in as many of the dealer's cards as the bet needs, or in the shoe up to there."""
    game, dealer = table.game, table.dealer
    if needed is None:
        return faults.overdrawn(game, dealer) or faults.underdrawn(game, dealer) or table.surplus(len(dealer))
    return faults.underdrawn(game, dealer) if len(dealer) < needed else table.surplus(needed)


def _insurance_notes(play: Play, wager: Wager) -> list[str]:
    limits, show = play.conditions.limits, play.conditions.show
    notes = []
    if play.insurance < wager.insurance:
        notes.append(
            f"Insurance is half the bet at most: {show(wager.insurance - play.insurance)} is handed back."
        )
    if limits and 0 < 2 * wager.insurance < limits.minimum:
        notes.append(
            f"Insurance of {show(wager.insurance)} is under half the minimum. It is settled as placed."
        )
    return notes


def _play_notes(table: Round, play: Play, needed: int | None) -> list[str]:
    notes = []
    if play.ended_by_hole_card:
        notes.append("Play went on though the hole card made blackjack. Doubles and splits are handed back.")
    if needed is not None and (later := _later_fault(table)):
        notes.append(f"{later} This bet was already decided.")
    return notes


def _later_fault(table: Round) -> str:
    # With no hand left to beat, a dealer rightly stops at one card or two. A third commits to the hand.
    if len(table.dealer) > 2:
        return _dealer_fault(table, None)
    return table.surplus(len(table.dealer))
