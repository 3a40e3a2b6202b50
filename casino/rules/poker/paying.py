"""What one ante and its raise win and lose, part by part, in the order in which the dealer takes and pays."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property

from casino.rules.cards import Card
from casino.rules.poker.boxes import Bet
from casino.rules.poker.game import RAISE, Poker, RussianPoker
from casino.rules.poker.hands import HEIGHTS, Rank, Strength, second_combinations, strength
from casino.rules.poker.reading import Purchase
from casino.rules.settlement import Conditions, Part

LOST, STAND_OFF, EVENS = -1, 0, 1
_PRICES = {
    Purchase.EXCHANGE: "The exchange costs an ante",
    Purchase.SIXTH: "The sixth card costs an ante",
    Purchase.DEALER_CARD: "The dealer's card costs an ante",
}


class Kind(Enum):
    PRICE = auto()
    ANTE = auto()
    RAISE = auto()
    INSURANCE = auto()


class Ending(Enum):
    FOLDED = auto()
    NO_HAND = auto()
    WON = auto()
    EQUAL = auto()
    LOST = auto()


@dataclass(frozen=True, slots=True)
class Outcome(Part):
    """A part that remembers how it came about, from which slips are worked out."""

    kind: Kind
    ending: Ending
    # The classes that a winning raise is paid for.
    ranks: tuple[Rank, ...] = ()


@dataclass(frozen=True)
class Play:
    """One lawful bet, against the dealer's cards as they were written."""

    game: Poker
    conditions: Conditions
    bet: Bet
    dealer: tuple[Card, ...]

    @cached_property
    def hand(self) -> Strength:
        return strength(self.bet.cards)

    @cached_property
    def dealt(self) -> Strength:
        """The dealer's first five cards."""
        return strength(self.dealer[:5])

    @property
    def bought_a_card(self) -> bool:
        return Purchase.DEALER_CARD in self.bet.bought

    @cached_property
    def against(self) -> Strength:
        return strength(replaced(self.dealer)) if self.bought_a_card else self.dealt

    @cached_property
    def ending(self) -> Ending:
        if not self.bet.raised:
            return Ending.FOLDED
        if self.against.rank is Rank.NOTHING:
            return Ending.NO_HAND
        if self.hand == self.against:
            return Ending.EQUAL
        return Ending.WON if self.hand > self.against else Ending.LOST

    @cached_property
    def combinations(self) -> tuple[Strength, ...]:
        """What the hand is paid for, should it win."""
        seconds = second_combinations(self.bet.cards) if isinstance(self.game, RussianPoker) else []
        return (self.hand, *seconds[:1])

    @property
    def odds(self) -> int:
        return sum(self.game.odds(combination.rank) for combination in self.combinations)

    @property
    def uncapped_win(self) -> int:
        return self.conditions.payout(RAISE * self.bet.ante, self.odds)

    @property
    def possible_win(self) -> int:
        return capped(self.game, self.uncapped_win, self.conditions)

    @property
    def insurance(self) -> int:
        return self.bet.wager.insurance and min(self.bet.wager.insurance, self.possible_win)

    def parts(self) -> tuple[Outcome, ...]:
        """What was bought is paid for at once. Then, as at every table, the dealer takes before paying."""
        prices = [self._part(_PRICES[each], self.bet.ante, LOST, Kind.PRICE) for each in self.bet.bought]
        bets = [*self._ante_and_raise(), *self._insurance()]
        return (*prices, *sorted(bets, key=lambda part: part.kind is not Kind.INSURANCE or part.odds > 0))

    def _ante_and_raise(self) -> Iterator[Outcome]:
        ante, raised, ending = self.bet.ante, RAISE * self.bet.ante, self.ending
        if ending is Ending.FOLDED:
            yield self._part("The hand is folded, and the ante loses", ante, LOST, Kind.ANTE)
        elif ending is Ending.NO_HAND:
            still, result = ("still ", "stands off") if self.bought_a_card else ("", "wins")
            label = f"The ante {result}: the dealer {still}does not qualify, with {self.against}"
            yield self._part(label, ante, STAND_OFF if self.bought_a_card else EVENS, Kind.ANTE)
            yield self._part("The raise stands off", raised, STAND_OFF, Kind.RAISE)
        elif ending is Ending.WON:
            yield self._winning_raise()
            result, odds = (
                ("stands off", STAND_OFF) if isinstance(self.game, RussianPoker) else ("wins", EVENS)
            )
            yield self._part(f"The ante {result}", ante, odds, Kind.ANTE)
        else:
            result, odds = ("stands off", STAND_OFF) if ending is Ending.EQUAL else ("loses", LOST)
            yield self._part(f"The raise {result}: {self._showdown()}", raised, odds, Kind.RAISE)
            yield self._part(f"The ante {result}", ante, odds, Kind.ANTE)

    def _winning_raise(self) -> Outcome:
        label = f"The raise wins: {self._showdown()}"
        for second in self.combinations[1:]:
            added = " + ".join(str(self.game.odds(each.rank)) for each in self.combinations)
            also = f"a second {second.rank.label}" if second.rank is self.hand.rank else second
            label += f". It also holds {also}, so the odds are {added}"
        ranks = tuple(each.rank for each in self.combinations)
        raised = RAISE * self.bet.ante
        return Outcome(label, raised, Fraction(self.odds), self.possible_win, Kind.RAISE, Ending.WON, ranks)

    def _showdown(self) -> str:
        if self.ending is Ending.EQUAL:
            return f"both have {self.hand}, card for card"
        verb, won = ("beats", "wins") if self.ending is Ending.WON else ("loses to", "loses")
        if str(self.hand) == str(self.against):
            return f"both have {self.hand}, and the player {won} on the other cards"
        return f"{self.hand} {verb} {self.against}"

    def _insurance(self) -> Iterator[Outcome]:
        if not self.insurance:
            return
        if self.dealt.rank is Rank.NOTHING:
            result, odds = "wins", EVENS
        else:
            result, odds = ("loses", LOST) if self.ending is Ending.WON else ("stands off", STAND_OFF)
        yield self._part(f"Insurance {result}", self.insurance, odds, Kind.INSURANCE)

    def _part(self, label: str, stake: int, odds: int, kind: Kind) -> Outcome:
        return Outcome(label, stake, Fraction(odds), gain(stake, odds, self.conditions), kind, self.ending)


def gain(stake: int, odds: int, conditions: Conditions) -> int:
    return -stake if odds == LOST else conditions.payout(stake, odds)


def capped(game: Poker, win: int, conditions: Conditions) -> int:
    return (
        min(win, conditions.payout(game.payout_cap * 10**conditions.decimals, 1)) if game.payout_cap else win
    )


def replaced(dealer: tuple[Card, ...]) -> tuple[Card, ...]:
    """The dealer's hand once the bought card, which is written sixth, has taken the highest one's place."""
    highest = max(range(5), key=lambda place: HEIGHTS[dealer[place].rank])
    return dealer[:highest] + dealer[highest + 1 : 6]
