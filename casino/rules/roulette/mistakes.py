"""The dealer's mistake behind a wrong payout: each common one is tried, to see which gives that amount."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from casino.rules.mistakes import only_one
from casino.rules.roulette.game import GAMES, Roulette
from casino.rules.roulette.layout import KINDS, OUTSIDE, ZEROS, around, positions
from casino.rules.roulette.notation import Outcome, drawn, parse_multipliers, parse_outcome
from casino.rules.roulette.settlement import HALF_LOST, LOST, RoulettePart, odds_on, priced, settle
from casino.rules.settlement import NO_LIMITS, Conditions, Part, Settlement, Terms, Wager

# What the dealer did, and the amount that would then have been recorded.
Mistakes = Iterator[tuple[str, int]]


def possible_slips(
    game: Roulette,
    wager: Wager,
    settlement: Settlement,
    recorded: int,
    terms: Terms = "net",
    conditions: Conditions = NO_LIMITS,
) -> list[str]:
    """Every usual mistake that gives just the recorded amount."""
    if settlement.irregular or recorded == settlement.due(terms):
        return []
    outcome = parse_outcome(game, wager.result, wager.multipliers)
    parts = [part for part in settlement.parts if isinstance(part, RoulettePart)]
    case = _Case(game, wager, settlement, terms, conditions, outcome, parts)
    checks = (_unplayed, _wrong_number, _wrong_odds, _stake, _miscounted, _overlooked, _zero)
    return list(
        dict.fromkeys(mistake for check in checks for mistake, gives in check(case) if gives == recorded)
    )


likely_slip = only_one(possible_slips)


@dataclass(frozen=True, slots=True)
class _Case:
    game: Roulette
    wager: Wager
    settlement: Settlement
    terms: Terms
    conditions: Conditions
    outcome: Outcome
    parts: list[RoulettePart]

    @property
    def won(self) -> list[RoulettePart]:
        return [part for part in self.parts if part.amount > 0]

    def off_by(self, amount: int) -> int:
        return self.settlement.due(self.terms) + amount

    def with_odds(self, part: RoulettePart, odds: Fraction | int) -> int:
        """The amount had this one part been settled at other odds."""
        amount = priced(part.position, part.stake, Fraction(odds), self.conditions).amount
        if self.terms == "paid":
            return self.off_by(max(amount, 0) - max(part.amount, 0))
        return self.off_by(amount - part.amount)

    def with_parts(self, *parts: Part) -> int:
        return replace(self.settlement, parts=parts).due(self.terms)

    def with_winner(self, pocket: str) -> int:
        game, conditions = self.game, self.conditions
        multipliers = parse_multipliers(game, self.wager.multipliers) if game.most_multiplied else ()
        outcome = Outcome(pocket, dict(multipliers).get(pocket, 0))
        return self.with_parts(
            *(priced(p.position, p.stake, odds_on(game, p.position, outcome), conditions) for p in self.parts)
        )


def _unplayed(case: _Case) -> Mistakes:
    back = case.settlement.handed_back
    if not back:
        return
    if case.outcome.void:
        if case.terms != "paid":
            yield "The bet was taken although the round had no result.", case.off_by(-back)
        return
    unlimited = settle(case.game, case.wager, replace(case.conditions, limits=None))
    if unlimited.played > case.settlement.played:
        yield "The maximum was ignored.", unlimited.due(case.terms)
    if case.terms != "paid" and unlimited.due(case.terms) != case.off_by(-back):
        yield f"The {case.conditions.show(back)} that did not play was not handed back.", case.off_by(-back)


def _wrong_number(case: _Case) -> Mistakes:
    """A dolly on the wrong number: a card that was discarded, or the winner's neighbour."""
    if not case.parts:
        return
    first, result = case.parts[0], case.outcome.result
    numbers = {number for part in case.parts for number in part.position.numbers}
    discarded = [card for card in drawn(case.game, case.wager.result) if card != result and card in numbers]
    for card in discarded:
        yield f"Paid on the wrong card: {card}, and the middle one wins.", case.with_winner(card)
    by_amount = defaultdict(list)
    # An outside bet has a neighbour of nearly every number, so that would explain nothing.
    for pocket, where in _next_to(case.game, result).items() if first.position.inside else ():
        if pocket in numbers:
            by_amount[case.with_winner(pocket)].append(f"{pocket} (beside {result} on the {where})")
    for amount, pockets in by_amount.items():
        yield f"Paid on the next number: {' or '.join(pockets)}.", amount
    if len(case.parts) == 1 and not (case.won or by_amount or discarded):
        yield "A losing bet was paid.", case.with_odds(first, case.game.odds(first.position.kind))


def _next_to(game: Roulette, pocket: str) -> dict[str, str]:
    splits = (p for p in positions(game.double_zero).values() if p.kind == "split" and pocket in p.numbers)
    found = {number: "layout" for split in splits for number in split.numbers}
    if not game.drawn_from_cards:
        found |= dict.fromkeys(around(pocket, 1, double_zero=game.double_zero), "wheel")
    del found[pocket]
    return found


def _wrong_odds(case: _Case) -> Mistakes:
    game = case.game
    kinds = [kind for kind in KINDS if kind != "top line" or game.double_zero]
    for part in case.won:
        kind = part.position.kind
        others = {game.odds(other) for other in kinds if (other not in OUTSIDE) == part.position.inside}
        # Where a house has changed the odds, the usual ones are the likeliest mistake.
        others.add(GAMES["roulette"].odds(kind))
        if kind == "straight" and case.outcome.multiplier:
            others.remove(game.straight)
            yield (
                f"The {case.outcome.multiplier}× multiplier was missed.",
                case.with_odds(part, game.straight),
            )
        elif case.outcome.multiplier and part.position.inside:
            mistake = f"The multiplier was paid on a {kind}, and it is for straights only."
            yield mistake, case.with_odds(part, case.outcome.multiplier - 1)
        for odds in sorted(others):
            mistake = f"Wrong odds: the {kind} was paid at {odds} to 1 instead of {part.odds} to 1."
            yield mistake, case.with_odds(part, odds)


def _stake(case: _Case) -> Mistakes:
    staked = sum(part.stake for part in case.won)
    yield "The stake was counted in with the winnings.", case.off_by(staked)
    if case.terms == "returned":
        yield "The winning stake was not returned.", case.off_by(-staked)
    if case.terms != "paid" and case.won:
        yield "The losing pieces were not taken.", case.with_parts(*case.won)


def _miscounted(case: _Case) -> Mistakes:
    for part in case.won:
        if part.position.inside:
            yield f"A {part.position.kind} was paid twice.", case.off_by(part.amount)
        if len(case.won) > 1:
            for odds in (0, LOST):
                yield f"A winning {part.position.kind} was missed.", case.with_odds(part, odds)


def _overlooked(case: _Case) -> Mistakes:
    if case.won:
        yield "A winning bet was not paid.", case.off_by(-case.settlement.paid)
    if case.terms == "paid" or not case.parts:
        return
    if case.won:
        cleared = (replace(part, amount=-part.stake) for part in case.parts)
        yield "A winning bet was cleared as a loser.", case.with_parts(*cleared)
    else:
        yield "A losing bet was not taken.", case.with_parts()


def _zero(case: _Case) -> Mistakes:
    if case.outcome.result not in ZEROS:
        return
    for part in case.parts:
        if part.odds == HALF_LOST:
            yield "Zero took the whole bet, and in this game it takes half.", case.with_odds(part, LOST)
        elif not part.position.inside:
            yield "Zero took half the bet, and here it takes all.", case.with_odds(part, HALF_LOST)
