"""What one bet wins and loses, part by part, in the order in which the dealer takes and pays."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

from casino.rules.blackjack.game import INSURANCE_ODDS, Blackjack
from casino.rules.blackjack.hands import Hand, has_blackjack, is_blackjack, total, value
from casino.rules.cards import Card
from casino.rules.settlement import Conditions, Part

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
class Outcome(Part):
    """A part that remembers how it came about, from which slips are worked out."""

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

    def parts(self) -> tuple[Outcome, ...]:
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

    def _hand(self, number: int, hand: Hand) -> Outcome:
        label, odds, kind = self._result(hand)
        label += ", doubled" * hand.doubled
        label = f"Hand {number}: {label}" if len(self.hands) > 1 else label[0].upper() + label[1:]
        stake = self.bet * (1 + hand.doubled)
        return Outcome(label, stake, odds, gain(stake, odds, self.conditions), kind, hand.doubled, hand.total)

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

    def _part(self, label: str, stake: int, odds: Fraction, kind: Kind) -> Outcome:
        return Outcome(label, stake, odds, gain(stake, odds, self.conditions), kind)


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


def _in_order_of_paying(parts: Sequence[Outcome]) -> tuple[Outcome, ...]:
    # Hands are played from the dealer's left and paid from the dealer's right: the last is paid first.
    def place(numbered: tuple[int, Outcome]) -> tuple[int, int]:
        number, part = numbered
        return part.kind.value, -number if part.kind is Kind.SHOWDOWN else number

    return tuple(part for _, part in sorted(enumerate(parts), key=place))
