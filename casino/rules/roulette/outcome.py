"""How a round ended: the winning number and its multiplier, or why there is none."""

import re
from functools import lru_cache
from typing import NamedTuple

from casino.rules.roulette.game import Roulette
from casino.rules.roulette.reading import quoted, read_pocket, tidy
from casino.rules.settlement import Unreadable

NO_SPIN = "no spin"
CANCELLED = "cancelled"

_VOID = {
    "no spin": NO_SPIN,
    "no-spin": NO_SPIN,
    "nospin": NO_SPIN,
    "cancelled": CANCELLED,
    "canceled": CANCELLED,
}
_MULTIPLIER = re.compile(r"([0-9]{1,2})x([0-9]{1,6})")


class Outcome(NamedTuple):
    """`result` is a pocket, "no spin" or "cancelled". `multiplier` is the winning number's, or 0."""

    result: str
    multiplier: int = 0
    irregular: str = ""

    @property
    def void(self) -> bool:
        return self.result in (NO_SPIN, CANCELLED)


def parse_outcome(game: Roulette, result: str, multipliers: str = "") -> Outcome:
    """Read a result, with the multipliers if the game has them, or raise `Unreadable`."""
    outcome = _parse_result(game, result)
    if not (game.most_multiplied and multipliers) or outcome.void or outcome.irregular:
        return outcome
    return _multiplied(game, outcome.result, multipliers)


def parse_multipliers(game: Roulette, text: str) -> tuple[tuple[str, int], ...]:
    """Read `17x100 5x50` as (pocket, multiplier) pairs, without judging them by the game's range."""
    pairs = []
    for word in (
        re.sub(" ?[x×] ?", "x", tidy(text, "multipliers")).replace(",", " ").replace(";", " ").split()
    ):
        found = _MULTIPLIER.fullmatch(word)
        if not found:
            message = f"{quoted(text)} is not clear as multipliers. Write them like 17x100 5x50."
            raise Unreadable(message, "multipliers")
        pairs.append((read_pocket(found[1], game.double_zero, "multipliers"), int(found[2])))
    return tuple(pairs)


def drawn(game: Roulette, text: str) -> list[str]:
    """The numbers in a result: one, or the three cards."""
    shape = r"[0-9]+(?:(?:,? [0-9]+){2})?" if game.drawn_from_cards else "[0-9]+"
    if not re.fullmatch(shape, words := tidy(text, "result")):
        cause = f"{quoted(text)} is not a result." if words else "No result is given."
        cards = " the three cards," if game.drawn_from_cards else ""
        raise Unreadable(f"{cause} Give the winning number,{cards} “no spin” or “cancelled”.", "result")
    return [read_pocket(word, game.double_zero, "result") for word in words.replace(",", "").split()]


@lru_cache(maxsize=4096)
def _parse_result(game: Roulette, text: str) -> Outcome:
    if void := _VOID.get(tidy(text, "result")):
        return Outcome(void)
    numbers = drawn(game, text)
    fault = (
        "One card was drawn twice, and the pack has one of each." if len({*numbers}) < len(numbers) else ""
    )
    return Outcome(numbers[len(numbers) // 2], irregular=fault)


@lru_cache(maxsize=1024)
def _multiplied(game: Roulette, pocket: str, text: str) -> Outcome:
    pairs = parse_multipliers(game, text)
    return Outcome(pocket, dict(pairs).get(pocket, 0), _broken_rule(game, pairs))


def _broken_rule(game: Roulette, pairs: tuple[tuple[str, int], ...]) -> str:
    if len(dict(pairs)) < len(pairs):
        return "One number carries two multipliers."
    if len(pairs) > game.most_multiplied:
        return f"{len(pairs)} numbers carry a multiplier, and the most is {game.most_multiplied}."
    low, high = game.lowest_multiplier, game.highest_multiplier
    for pocket, multiplier in pairs:
        if not low <= multiplier <= high:
            return f"{pocket} carries {multiplier}×, and multipliers run from {low}× to {high}×."
    return ""
