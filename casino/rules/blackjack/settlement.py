"""Settling a blackjack round: what each bet wins and loses, in the order in which it is taken and paid."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

from casino.rules.blackjack import faults, sevens
from casino.rules.blackjack.boxes import Bet, Round
from casino.rules.blackjack.game import INSURANCE_ODDS, Blackjack
from casino.rules.blackjack.hands import Hand, has_blackjack, is_blackjack, total, value
from casino.rules.boxes import seat_all
from casino.rules.cards import Card
from casino.rules.settlement import NO_LIMITS, Conditions, Part, Settlement, Unreadable, Wager, rounding_notes

LOST, HALF_LOST, STAND_OFF, EVENS = Fraction(-1), Fraction(-1, 2), Fraction(0), Fraction(1)


class Kind(Enum):
    """In the order of paying: what is settled at the box comes before what waits for the dealer."""

    EVEN_MONEY = auto()
    SURRENDER = auto()
    TOO_MANY = auto()
    INSURANCE_LOST = auto()
    BLACKJACK = auto()
    SHOWDOWN = auto()
    INSURANCE_WON = auto()


@dataclass(frozen=True, slots=True)
class BlackjackPart(Part):
    """A part with how it came about, from which a dealer's mistakes are worked out."""

    kind: Kind
    doubled: bool = False
    total: int = 0


@dataclass(frozen=True, slots=True)
class Play:
    """One bet with all that decides it. `bet` and `insurance` are what is in play once limits are applied."""

    game: Blackjack
    conditions: Conditions
    hands: tuple[Hand, ...]
    dealer: tuple[Card, ...]
    bet: int
    insurance: int
    even_money: bool

    @property
    def dealer_blackjack(self) -> bool:
        return is_blackjack(self.dealer[:2])

    @property
    def stakes(self) -> int:
        """How many times the bet was put down: once a hand, and again for a double."""
        return sum(1 + hand.doubled for hand in self.hands if hand.backed)

    @property
    def ended_by_hole_card(self) -> bool:
        """A hole card's blackjack ends the round before any double or split, so those are handed back."""
        return self.game.hole_card and self.dealer_blackjack and self.stakes > 1

    def dealer_cards_needed(self) -> int | None:
        """How many of the dealer's cards decide this bet. None is the whole hand."""
        threat = bool(self.dealer) and value(self.dealer[0]) in (1, 10)
        to_see_blackjack = 2 if threat else 1
        needed: int | None
        if self.even_money:
            needed = 1
        elif has_blackjack(self.hands):
            needed = to_see_blackjack
        elif self.hands[0].surrendered:
            needed = to_see_blackjack if self.game.surrender == "late" else 1
        elif all(hand.total > 21 for hand in self.hands if hand.backed):
            needed = 0
        else:
            needed = 2 if self.dealer_blackjack else None
        return needed if needed is None or not self.insurance else 2

    def parts(self) -> tuple[BlackjackPart, ...]:
        if self.ended_by_hole_card:
            label = "The original bet loses to the dealer's blackjack"
            parts = [self._part(label, self.bet, LOST, Kind.SHOWDOWN)]
        else:
            parts = [self._hand(number, hand) for number, hand in enumerate(self.hands, 1) if hand.backed]
        if self.insurance and self.dealer_blackjack:
            parts.append(self._part("Insurance wins", self.insurance, INSURANCE_ODDS, Kind.INSURANCE_WON))
        elif self.insurance:
            parts.append(self._part("Insurance loses", self.insurance, LOST, Kind.INSURANCE_LOST))
        return _in_order_of_paying(parts)

    def _hand(self, number: int, hand: Hand) -> BlackjackPart:
        label, odds, kind = self._result(hand)
        label += ", doubled" * hand.doubled
        label = f"Hand {number}: {label}" if len(self.hands) > 1 else label[0].upper() + label[1:]
        stake = self.bet * (1 + hand.doubled)
        return BlackjackPart(
            label, stake, odds, gain(stake, odds, self.conditions), kind, hand.doubled, hand.total
        )

    def _result(self, hand: Hand) -> tuple[str, Fraction, Kind]:
        if self.even_money:
            return "blackjack takes even money", EVENS, Kind.EVEN_MONEY
        if has_blackjack(self.hands):
            if self.dealer_blackjack:
                return "blackjack stands off with the dealer's", STAND_OFF, Kind.BLACKJACK
            return "blackjack", Fraction(self.game.blackjack_odds), Kind.BLACKJACK
        if hand.surrendered and not (self.game.surrender == "late" and self.dealer_blackjack):
            return f"{hand.total} is surrendered for half", HALF_LOST, Kind.SURRENDER
        if hand.total > 21:
            return f"{hand.total} is too many", LOST, Kind.TOO_MANY
        if self.dealer_blackjack:
            return f"{hand.total} loses to the dealer's blackjack", LOST, Kind.SHOWDOWN
        return *_showdown(hand.total, total(self.dealer)), Kind.SHOWDOWN

    def _part(self, label: str, stake: int, odds: Fraction, kind: Kind) -> BlackjackPart:
        return BlackjackPart(label, stake, odds, gain(stake, odds, self.conditions), kind)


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


def gain(stake: int, odds: Fraction, conditions: Conditions) -> int:
    """Whatever leaves the float rounds down: winnings, and the half that comes back from a surrender."""
    if odds >= 0:
        return conditions.payout(stake, odds)
    return conditions.payout(stake, 1 + odds) - stake


def rounded_up(part: Part, conditions: Conditions) -> int:
    """The gain, had what leaves the float been rounded up to the chips."""
    taken = part.stake if part.odds < 0 else 0
    return conditions.rounded_up(part.amount + taken) - taken


def _showdown(player: int, dealer: int) -> tuple[str, Fraction]:
    if dealer > 21:
        return f"{player} wins, as the dealer's {dealer} is too many", EVENS
    if player == dealer:
        return f"{player} stands off with {dealer}", STAND_OFF
    return (f"{player} beats {dealer}", EVENS) if player > dealer else (f"{player} loses to {dealer}", LOST)


def _in_order_of_paying(parts: Sequence[BlackjackPart]) -> tuple[BlackjackPart, ...]:
    # Hands are played from the dealer's left and paid from the dealer's right: the last is paid first.
    def place(numbered: tuple[int, BlackjackPart]) -> tuple[int, int]:
        number, part = numbered
        return part.kind.value, -number if part.kind is Kind.SHOWDOWN else number

    return tuple(part for _, part in sorted(enumerate(parts), key=place))
