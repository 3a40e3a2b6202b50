"""What the bets of one round share: the dealer's hand, the boxes, their limits and the shoe."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from casino.rules.blackjack.game import BOXES, PLAYERS_A_BOX, Blackjack
from casino.rules.blackjack.hands import Hand, parse_hands, show_hands, value
from casino.rules.boxes import Limiter, box_named
from casino.rules.cards import Card, parse_cards, show_cards, surplus
from casino.rules.settlement import Conditions, Unreadable, Wager


@dataclass(slots=True)
class Box:
    hands: tuple[Hand, ...]
    fault: str = ""
    staked: int = 0
    players: set[Hashable] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class Bet:
    """A wager that has been read and seated. `played` is how much of its original stake is in play."""

    wager: Wager
    hands: tuple[Hand, ...]
    played: int
    notes: tuple[str, ...]
    fault: str


class Round:
    """Seats wagers in the order given, which is the order in which limits cut them."""

    def __init__(self, game: Blackjack, conditions: Conditions) -> None:
        self.game = game
        self.conditions = conditions
        self.dealer: tuple[Card, ...] = ()
        self._boxes: dict[Hashable, Box] = {}
        self._places: set[Hashable] = set()
        self._limiter = Limiter(conditions)
        self._surpluses: dict[int, str] = {}

    def seat(self, wager: Wager) -> Bet:
        _check_amounts(wager)
        hands = parse_hands(wager.cards)
        dealer = self._dealer_with(parse_cards(wager.dealer_cards, "dealer_cards"))
        box = self._box(wager.box.strip(), hands)
        self.dealer = dealer
        player = wager.player.strip().casefold()
        fault = box.fault
        if len(box.players) == PLAYERS_A_BOX and player not in box.players:
            fault = fault or f"A box takes {PLAYERS_A_BOX} players at most, and this is one more."
        else:
            box.players.add(player or object())
        played, notes = (wager.stake, ()) if fault else self._limiter.played(wager, on_the_box=box.staked)
        box.staked += 0 if fault else played
        return Bet(wager, hands, played, notes, fault)

    def surplus(self, dealer_cards: int) -> str:
        """Too many of one card among every box's and so many of the dealer's. Ask once all are seated."""
        if dealer_cards not in self._surpluses:
            cards = [card for box in self._boxes.values() for hand in box.hands for card in hand.cards]
            cards += self.dealer[:dealer_cards]
            unsuited_few = len(cards) <= 4 * self.game.decks and not any(card.suit for card in cards)
            found = "" if unsuited_few else surplus(cards, self.game.decks, any_ten=True)
            self._surpluses[dealer_cards] = found
        return self._surpluses[dealer_cards]

    def _dealer_with(self, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        """A row may stop at the cards that its bet needed, so the round's hand is the longest given."""
        if not _agree(cards, self.dealer):
            raise Unreadable(
                f"An earlier row of this round gives the dealer {show_cards(self.dealer)}. "
                "Correct the cards or the round.",
                "dealer_cards",
            )
        return cards if len(cards) > len(self.dealer) else self.dealer

    def _box(self, name: str, hands: tuple[Hand, ...]) -> Box:
        key = box_named(name) or object()
        box = self._boxes.get(key)
        if box is None:
            # Rows that name no box may be players behind, so only different cards prove another box.
            place = key if name else tuple(hand.cards for hand in hands)
            crowded = len(self._places) == BOXES and place not in self._places
            if not crowded:
                self._places.add(place)
            fault = f"The table has {BOXES} boxes, and this is one more." * crowded
            box = self._boxes[key] = Box(hands, fault)
        elif not _same_cards(box.hands, hands):
            raise Unreadable(
                f"An earlier row gives box {name[:20]} the cards {show_hands(box.hands)}. Players on one "
                "box share its cards: put a split hand that this player had no money on in brackets.",
                "cards",
            )
        return box


def _check_amounts(wager: Wager) -> None:
    if wager.stake <= 0:
        raise Unreadable("A stake must be more than nothing.", "stake")
    if wager.insurance < 0:
        raise Unreadable("Insurance cannot be negative. Give its amount, or “even money”.", "insurance")
    if wager.sevens < 0:
        raise Unreadable("A Super Sevens stake cannot be negative.", "sevens")


def _agree(cards: Sequence[Card], others: Sequence[Card]) -> bool:
    """As far as both go. One row may give a suit that another leaves out, or T for a king."""
    return all(
        one == other if one.suit and other.suit else value(one) == value(other)
        for one, other in zip(cards, others, strict=False)
    )


def _same_cards(hands: Sequence[Hand], others: Sequence[Hand]) -> bool:
    return len(hands) == len(others) and all(
        len(one.cards) == len(other.cards) and _agree(one.cards, other.cards)
        for one, other in zip(hands, others, strict=True)
    )
