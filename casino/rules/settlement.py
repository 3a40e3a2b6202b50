"""What every game shares: a wager as it was written down, the table's conditions, and what is due."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from casino.rules import money
from casino.rules.chips import Chips, chips_of
from casino.rules.limits import Limits

__all__ = ["Conditions", "Limits", "Part", "Settlement", "Terms", "Unreadable", "Wager", "show_odds"]

Terms = Literal["net", "returned", "paid"]


class Unreadable(ValueError):
    """Text that names no bet, result or hand of the game. `column` is the field of the wager at fault."""

    def __init__(self, message: str, column: str = "") -> None:
        super().__init__(message)
        self.column = column


@dataclass(frozen=True, slots=True, kw_only=True)
class Wager:
    """One row of a round log. Amounts are minor units; a game ignores the fields that are not its own."""

    stake: int
    player: str = ""
    bankroll: str = ""
    bet: str = ""
    result: str = ""
    multipliers: str = ""
    box: str = ""
    cards: str = ""
    dealer_cards: str = ""
    insurance: int = 0
    even_money: bool = False
    sevens: int = 0
    action: str = ""
    bought: str = ""
    # Card games: this player has had a bet under the minimum settled in an earlier round at this table.
    warned: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Conditions:
    """What a table adds to a game's rules: its limits, its chips and how it writes amounts.

    `chips` are the values that it pays in. A `smallest_chip` above 1 overrules the smallest of them.
    """

    limits: Limits | None = None
    smallest_chip: int = 1
    chips: tuple[int, ...] = ()
    decimals: int = 2
    number_format: str = "1,234.56"

    def __post_init__(self) -> None:
        object.__setattr__(self, "chips", tuple(sorted(set(self.chips))))
        if min((self.smallest_chip, *self.chips)) < 1:
            raise ValueError("The smallest chip is worth at least one minor unit.")
        if self.number_format not in money.NUMBER_FORMATS:
            raise ValueError(f"Choose a number format from {'; '.join(money.NUMBER_FORMATS)}.")

    @property
    def knows_a_chip(self) -> bool:
        return self.smallest_chip > 1 or bool(self.chips)

    @property
    def paid_in(self) -> Chips:
        return chips_of(self.chips, self.smallest_chip)

    def payout(self, stake: int, odds: Fraction | int) -> int:
        """The one rounding rule: a payout that the chips cannot make rounds down to one that they can.

        >>> Conditions(decimals=0).payout(5, Fraction(3, 2))
        7
        >>> Conditions(chips=(100, 250)).payout(1250, Fraction(3, 2))
        1850
        """
        exact = stake * odds.numerator // odds.denominator
        return self.paid_in.round_down(exact) if self.chips else exact - exact % self.smallest_chip

    def rounded_up(self, amount: int) -> int:
        """The next amount above this that the chips can make."""
        chips = self.paid_in
        higher = range(amount - amount % chips.step + chips.step, amount + chips.smallest + 1, chips.step)
        return next(filter(chips.can_make, higher))

    def rounding(self) -> str:
        """The rule as a table's sign gives it."""
        chips = self.paid_in
        if chips.step == chips.smallest:
            return f"Payouts round down to the nearest {self.show(chips.smallest)}."
        *lower, highest = map(self.show, chips.values)
        return f"Payouts round down to the most that chips of {', '.join(lower)} and {highest} can make."

    def show(self, amount: int) -> str:
        return money.show(amount, self.decimals, self.number_format, trim=True)


@dataclass(frozen=True, slots=True)
class Part:
    """One line of an explanation. `amount` is the player's gain on `stake`: negative for a loss.

    `odds` are those paid, to 1: -1 for a stake that is lost, 0 for one that stands off.
    """

    label: str
    stake: int
    odds: Fraction
    amount: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Settlement:
    """What is due on one wager.

    `stake` is all that the player put down, doubles, splits and insurance included, and `played` is how
    much of it was in play. `parts` stand in the order of paying. Where the play broke a rule, `irregular`
    names it and no amount is due.
    """

    stake: int
    played: int
    parts: tuple[Part, ...] = ()
    notes: tuple[str, ...] = ()
    irregular: str = ""

    @property
    def handed_back(self) -> int:
        return self.stake - self.played

    @property
    def net(self) -> int:
        """The player's gain or loss."""
        return sum(part.amount for part in self.parts)

    @property
    def returned(self) -> int:
        """All that comes back to the player, stake included."""
        return self.stake + self.net

    @property
    def paid(self) -> int:
        """Winnings alone: what leaves the float for the parts that won."""
        return sum(part.amount for part in self.parts if part.amount > 0)

    def due(self, terms: Terms) -> int:
        """The amount in the terms of a log's recorded column."""
        return self.net if terms == "net" else self.returned if terms == "returned" else self.paid


def rounding_notes(parts: Iterable[Part], conditions: Conditions) -> list[str]:
    """One for each part whose winnings, or whose half that comes back, the chips cannot make."""
    notes = []
    for part in parts if conditions.knows_a_chip else ():
        taken = part.stake if part.odds.numerator < 0 else 0
        exact, given = part.stake * part.odds.numerator // part.odds.denominator + taken, part.amount + taken
        # A cap, too, can make it less.
        if given < exact and given == conditions.payout(exact, 1):
            show = conditions.show
            notes.append(f"The chips cannot make {show(exact)}, so it rounds down to {show(given)}.")
    return notes


def show_odds(odds: Fraction | int) -> str:
    """
    >>> show_odds(Fraction(3, 2)), show_odds(35)
    ('3 to 2', '35 to 1')
    """
    return f"{odds.numerator} to {odds.denominator}"


NO_LIMITS = Conditions()
