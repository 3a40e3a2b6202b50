"""Settling a poker round: play that broke a rule, and what each ante and raise wins or loses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from itertools import chain

from casino.rules.boxes import seat_all
from casino.rules.cards import Card, show_cards
from casino.rules.poker.boxes import Bet, Purchase, Round
from casino.rules.poker.game import RAISE, Poker, RussianPoker
from casino.rules.poker.hands import HEIGHTS, Rank, Strength, second_combinations, strength, suits_matter
from casino.rules.settlement import NO_LIMITS, Conditions, Part, Settlement, Unreadable, Wager, rounding_notes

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
class PokerPart(Part):
    """A part with how it came about, from which a dealer's mistakes are worked out."""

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
        return strength(_with_bought_card(self.dealer)) if self.bought_a_card else self.dealt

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

    def parts(self) -> tuple[PokerPart, ...]:
        """What was bought is paid for at once. Then, as at every table, the dealer takes before paying."""
        prices = [self._part(_PRICES[each], self.bet.ante, LOST, Kind.PRICE) for each in self.bet.bought]
        bets = [*self._ante_and_raise(), *self._insurance()]
        return (*prices, *sorted(bets, key=lambda part: part.kind is not Kind.INSURANCE or part.odds > 0))

    def _ante_and_raise(self) -> Iterator[PokerPart]:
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

    def _winning_raise(self) -> PokerPart:
        label = f"The raise wins: {self._showdown()}"
        for second in self.combinations[1:]:
            added = " + ".join(str(self.game.odds(each.rank)) for each in self.combinations)
            also = f"a second {second.rank.label}" if second.rank is self.hand.rank else second
            label += f". It also holds {also}, so the odds are {added}"
        ranks = tuple(each.rank for each in self.combinations)
        raised = RAISE * self.bet.ante
        return PokerPart(label, raised, Fraction(self.odds), self.possible_win, Kind.RAISE, Ending.WON, ranks)

    def _showdown(self) -> str:
        if self.ending is Ending.EQUAL:
            return f"both have {self.hand}, card for card"
        verb, won = ("beats", "wins") if self.ending is Ending.WON else ("loses to", "loses")
        if str(self.hand) == str(self.against):
            return f"both have {self.hand}, and the player {won} on the other cards"
        return f"{self.hand} {verb} {self.against}"

    def _insurance(self) -> Iterator[PokerPart]:
        if not self.insurance:
            return
        if self.dealt.rank is Rank.NOTHING:
            result, odds = "wins", EVENS
        else:
            result, odds = ("loses", LOST) if self.ending is Ending.WON else ("stands off", STAND_OFF)
        yield self._part(f"Insurance {result}", self.insurance, odds, Kind.INSURANCE)

    def _part(self, label: str, stake: int, odds: int, kind: Kind) -> PokerPart:
        return PokerPart(label, stake, Fraction(odds), gain(stake, odds, self.conditions), kind, self.ending)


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
    fault = bet.fault or next(chain(_box_faults(game, bet), _deal_faults(game, table, needed)), "")
    if not fault and (lacking := next(_lacking_suits(play), None)):
        return lacking
    if fault := fault or next(_play_faults(play), ""):
        return Settlement(stake=stake, played=0, notes=bet.notes, irregular=fault)
    parts = play.parts()
    notes = (*bet.notes, *_notes(table, play), *rounding_notes(parts, play.conditions))
    return Settlement(stake=stake, played=sum(part.stake for part in parts), parts=parts, notes=notes)


def _box_faults(game: Poker, bet: Bet) -> Iterator[str]:
    """What can be told without ranking a hand."""
    bought, held = bet.bought, len(bet.cards)
    if not isinstance(game, RussianPoker):
        if bought:
            yield f"Nothing can be bought in {game.title}."
        if bet.wager.insurance:
            yield f"{game.title} has no insurance."
    elif Purchase.EXCHANGE in bought and Purchase.SIXTH in bought and not game.exchange_and_sixth:
        yield "A player buys an exchange or a sixth card, not both."
    if Purchase.SIXTH in bought and held not in (0, 6):
        yield f"A sixth card was bought, and the player has {_cards(held)}."
    if Purchase.SIXTH not in bought and held not in (0, 5):
        unless = ", unless a sixth is bought" * isinstance(game, RussianPoker)
        yield f"The player has {_cards(held)}. A hand is five{unless}."
    if not bet.raised and Purchase.DEALER_CARD in bought:
        yield "A folded hand cannot buy the dealer a card."
    if not bet.raised and bet.wager.insurance:
        yield "A folded hand cannot be insured."


def _deal_faults(game: Poker, table: Round, needed: int) -> Iterator[str]:
    """Faults in as many of the dealer's cards as the bet needs, or in the pack up to there."""
    held = len(table.dealer)
    if needed and (held < 5 or held > 5 + isinstance(game, RussianPoker)):
        yield f"The dealer has {_cards(held)}. A hand is five."
    if needed > held:
        yield "A card was bought for the dealer, who has only five. The bought one is written sixth."
    if twice := table.surplus(needed):
        yield twice


def _play_faults(play: Play) -> Iterator[str]:
    if play.bought_a_card and play.dealt.rank is not Rank.NOTHING:
        yield f"A card was bought for a dealer who already qualified, with {play.dealt}."
    if play.bet.wager.insurance and play.hand.rank < Rank.THREE_OF_A_KIND:
        yield f"Only three of a kind or better may be insured, and the player has {play.hand}."


def _cards(count: int) -> str:
    return f"{count} card{'s' * (count != 1)}"


def _lacking_suits(play: Play) -> Iterator[Unreadable]:
    if not play.bet.raised:
        return
    yield from _could_be_a_flush(play.dealer[:5], "dealer_cards")
    if play.bought_a_card:
        yield from _could_be_a_flush(_with_bought_card(play.dealer), "dealer_cards")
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
    if later := next(_deal_faults(play.game, table, shown), ""):
        yield f"{later} This bet was already decided."


def gain(stake: int, odds: int, conditions: Conditions) -> int:
    return -stake if odds == LOST else conditions.payout(stake, odds)


def capped(game: Poker, win: int, conditions: Conditions) -> int:
    return (
        min(win, conditions.payout(game.payout_cap * 10**conditions.decimals, 1)) if game.payout_cap else win
    )


def _with_bought_card(dealer: tuple[Card, ...]) -> tuple[Card, ...]:
    """The dealer's hand once the bought card, which is written sixth, has taken the highest one's place."""
    highest = max(range(5), key=lambda place: HEIGHTS[dealer[place].rank])
    return dealer[:highest] + dealer[highest + 1 : 6]
