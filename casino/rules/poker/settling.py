"""Settle a poker round's bets together."""

from collections.abc import Iterator, Sequence
from itertools import chain

from casino.rules.cards import Card, show_cards
from casino.rules.poker import faults
from casino.rules.poker.boxes import Round
from casino.rules.poker.game import RAISE, Poker
from casino.rules.poker.hands import suits_matter
from casino.rules.poker.paying import Ending, Play, replaced
from casino.rules.seating import seat_all
from casino.rules.settlement import Conditions, Settlement, Unreadable, Wager, rounding_notes

NO_LIMITS = Conditions()


def settle_round(
    game: Poker, wagers: Sequence[Wager], conditions: Conditions = NO_LIMITS
) -> list[Settlement | Unreadable]:
    """One answer for each wager, in order. A bad row is returned as its Unreadable, never raised.

    >>> from casino.rules.poker.game import CaribbeanStud
    >>> bet = Wager(stake=10, action="raise", cards="Ah 2d 3c 4s 5h", dealer_cards="9c 9d Kh 7s 2c")
    >>> [due] = settle_round(CaribbeanStud(), [bet])
    >>> due.net
    90
    """
    table = Round(conditions)
    seated = seat_all(table.seat, wagers)
    return [
        bet if isinstance(bet, Unreadable) else _settle(table, Play(game, conditions, bet, table.dealer))
        for bet in seated
    ]


def _settle(table: Round, play: Play) -> Settlement | Unreadable:
    game, bet = play.game, play.bet
    stake = bet.wager.stake + bet.ante * (RAISE * bet.raised + len(bet.bought)) + bet.wager.insurance
    if not bet.ante:
        return Settlement(stake=stake, played=0, notes=bet.notes)
    needed = (5 + play.bought_a_card) * bet.raised
    if needed and not table.dealer:
        return Unreadable("The dealer's cards are missing. Write them like As Kd 9c 5d 2c.", "dealer_cards")
    fault = bet.fault or next(
        chain(faults.at_the_box(game, bet), faults.in_the_deal(game, table, needed)), ""
    )
    if not fault and (lacking := next(_lacking_suits(play), None)):
        return lacking
    if fault := fault or next(faults.in_the_play(play), ""):
        return Settlement(stake=stake, played=0, notes=bet.notes, irregular=fault)
    parts = play.parts()
    notes = (*bet.notes, *_notes(table, play), *rounding_notes(parts, play.conditions))
    return Settlement(stake=stake, played=sum(part.stake for part in parts), parts=parts, notes=notes)


def _lacking_suits(play: Play) -> Iterator[Unreadable]:
    if not play.bet.raised:
        return
    yield from _could_be_a_flush(play.dealer[:5], "dealer_cards")
    if play.bought_a_card:
        yield from _could_be_a_flush(replaced(play.dealer), "dealer_cards")
    if play.ending is not Ending.NO_HAND or play.bet.wager.insurance:
        yield from _could_be_a_flush(play.bet.cards, "cards")


def _could_be_a_flush(cards: Sequence[Card], column: str) -> Iterator[Unreadable]:
    if suits_matter(cards):
        yield Unreadable(
            f"{show_cards(cards)} could be a flush. Give each card its suit, like Ah Td.", column
        )


def _notes(table: Round, play: Play) -> Iterator[str]:
    show = play.conditions.show
    if play.ending is Ending.WON and play.possible_win < play.uncapped_win:
        yield f"The raise would win {show(play.uncapped_win)}, and is capped at {show(play.possible_win)}."
    if excess := play.bet.wager.insurance - play.insurance:
        yield f"Insurance is at most what the raise can win: {show(excess)} is handed back."
    if len(table.dealer) == 6 and not table.card_was_bought and play.bet.raised:
        yield "The dealer has a sixth card that no row of this round bought. The first five count."
    # A dealer need not show a hand that nobody has raised against.
    shown = len(table.dealer) * (len(table.dealer) >= 5)
    if later := next(faults.in_the_deal(play.game, table, shown), ""):
        yield f"{later} This bet was already decided."
