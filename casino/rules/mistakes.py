"""What the games share in naming the mistake that would explain a wrong payout."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import ParamSpec

from casino.rules.settlement import Conditions, Part, Settlement, Terms, Unreadable, Wager

# A mistake, the parts that it touches, and what it would have made of them.
Mistake = tuple[str, tuple[Part, ...], tuple[int, ...]]
Settle = Callable[[list[Wager], Conditions], list[Settlement | Unreadable]]
P = ParamSpec("P")


def only_one(possible_slips: Callable[P, list[str]]) -> Callable[P, str | None]:
    """Makes a game's `likely_slip` from its `possible_slips`."""

    def likely_slip(*arguments: P.args, **options: P.kwargs) -> str | None:
        """The dealer's mistake that gives exactly `recorded`. None if no common one does, or several do."""
        mistakes = possible_slips(*arguments, **options)
        return mistakes[0] if len(mistakes) == 1 else None

    return likely_slip


def mistakes_giving(
    mistakes: Iterable[Mistake],
    settle: Settle,
    wager: Wager,
    settlement: Settlement,
    recorded: int,
    terms: Terms,
    conditions: Conditions,
) -> list[str]:
    """Those of a game's `mistakes`, and of the ones that any game has, that give exactly `recorded`."""
    due = settlement.due(terms)
    if settlement.irregular or recorded == due:
        return []
    found = list(_of_any_game(settle, wager, settlement, terms, conditions))
    for mistake, parts, amounts in mistakes:
        if terms != "paid":
            found.append((mistake, due - sum(part.amount for part in parts) + sum(amounts)))
        elif min(amounts) >= 0:
            # Winnings alone cannot tell a bet that was taken from one that was only not paid.
            found.append((mistake, due - sum(max(part.amount, 0) for part in parts) + sum(amounts)))
    return list(dict.fromkeys(mistake for mistake, amount in found if amount == recorded))


def _of_any_game(
    settle: Settle, wager: Wager, settlement: Settlement, terms: Terms, conditions: Conditions
) -> Iterator[tuple[str, int]]:
    if settlement.net > 0 and terms == "returned":
        yield "The stake was left out.", settlement.net
    elif settlement.net > 0:
        yield "The stake was counted in.", settlement.returned
    if settlement.handed_back and conditions.limits:
        [unlimited] = settle([wager], replace(conditions, limits=None))
        if isinstance(unlimited, Settlement) and unlimited.played > settlement.played:
            under = wager.stake < conditions.limits.minimum and not settlement.played
            yield f"The {'minimum' if under else 'maximum'} was ignored.", unlimited.due(terms)
