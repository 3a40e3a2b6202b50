"""Seating bets at the boxes of any card game. The minimum is each player's, and the maximum each box's."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from casino.rules.settlement import Conditions, Unreadable, Wager

Bet = TypeVar("Bet")


class Limiter:
    """For one round. Give it the bets in the order placed, since the later ones are cut first."""

    def __init__(self, conditions: Conditions) -> None:
        self.conditions = conditions
        self._warned: set[str] = set()

    def played(self, wager: Wager, *, on_the_box: int) -> tuple[int, tuple[str, ...]]:
        """How much of the stake plays, on a box that already holds so much, and the notes that say why."""
        limits, show = self.conditions.limits, self.conditions.show
        if limits is None:
            return wager.stake, ()
        notes, player = [], wager.player.strip().casefold()
        if wager.stake < limits.minimum:
            under = f"{show(wager.stake)} is under the minimum of {show(limits.minimum)}"
            if wager.warned or player in self._warned:
                return 0, (f"{under}, and this player has been allowed that once: it is handed back.",)
            if player:
                self._warned.add(player)
            notes.append(f"{under}. It is settled this once: tell the player the minimum.")
        played = min(wager.stake, limits.maximum - on_the_box)
        if played < wager.stake:
            excess = show(wager.stake - played)
            notes.append(f"The box is over its maximum of {show(limits.maximum)}: {excess} is handed back.")
        return played, tuple(notes)


def seat_all(seat: Callable[[Wager], Bet], wagers: Sequence[Wager]) -> list[Bet | Unreadable]:
    """A row that cannot be read does not stop the others."""
    seated: list[Bet | Unreadable] = []
    for wager in wagers:
        try:
            seated.append(seat(wager))
        except Unreadable as unreadable:
            seated.append(unreadable)
    return seated


def box_named(text: str) -> str:
    """`01` and `1` are one box. Empty where none is named."""
    name = text.strip()
    return name.lstrip("0").casefold() or name
