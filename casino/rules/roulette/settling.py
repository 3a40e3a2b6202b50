"""Settling the bets of one round, and the order in which they are paid."""

from collections.abc import Sequence

from casino.rules.roulette.game import Roulette
from casino.rules.roulette.outcome import CANCELLED, NO_SPIN, parse_outcome
from casino.rules.roulette.placing import Placing, apply_limits, place
from casino.rules.roulette.pricing import Placed, lacks_multipliers, odds_on, priced
from casino.rules.roulette.reading import parse_bet
from casino.rules.settlement import Conditions, Part, Settlement, Unreadable, Wager, rounding_notes

NO_LIMITS = Conditions()

_VOID = {NO_SPIN: "No spin: the bet stands for the next one.", CANCELLED: "Cancelled: the bet is returned."}
_STATION = 36


def settle_round(
    game: Roulette, wagers: Sequence[Wager], conditions: Conditions = NO_LIMITS
) -> list[Settlement | Unreadable]:
    """One answer for each wager, in the order placed. A wager that cannot be read spoils no other."""
    rows = [_read(game, wager, conditions) for wager in wagers]
    placings = [row for row in rows if isinstance(row, Placing)]
    if conditions.limits:
        apply_limits(game, placings, conditions.limits, conditions)
    if len(results := {placing.outcome.result for placing in placings}) > 1:
        for placing in placings:
            placing.notes.append(f"This round is recorded with {len(results)} different winning numbers.")
    return [_settled(game, row, conditions) if isinstance(row, Placing) else row for row in rows]


def settle(game: Roulette, wager: Wager, conditions: Conditions = NO_LIMITS) -> Settlement:
    """Settle a wager that stands alone, or raise `Unreadable`."""
    (answer,) = settle_round(game, [wager], conditions)
    if isinstance(answer, Unreadable):
        raise answer
    return answer


def order_of_paying(
    game: Roulette, wagers: Sequence[Wager], settlements: Sequence[Settlement | Unreadable]
) -> list[tuple[int, Part]]:
    """A round's winning parts as the dealer pays them, each with the index of its wager.

    Outside bets come first, then each complete bet as a whole, then the layout, top chip first.
    """
    queue = []
    for row, (wager, settlement) in enumerate(zip(wagers, settlements, strict=True)):
        if isinstance(settlement, Unreadable):
            continue
        complete = parse_bet(game, wager.bet).kind == "complete"
        for part in settlement.parts:
            if isinstance(part, Placed) and part.amount > 0:
                stage = (1, -row) if complete else (2 if part.position.inside else 0, 0)
                queue.append(((stage, part.position.rank, -row), row, part))
    return [(row, part) for _, row, part in sorted(queue, key=lambda entry: entry[0])]


def _read(game: Roulette, wager: Wager, conditions: Conditions) -> Placing | Settlement | Unreadable:
    try:
        bet, outcome = parse_bet(game, wager.bet), parse_outcome(game, wager.result, wager.multipliers)
    except Unreadable as fault:
        return fault.with_traceback(None)
    if wager.stake < 1:
        return Unreadable("A stake must be more than nothing.", "stake")
    if outcome.irregular:
        return Settlement(stake=wager.stake, played=0, irregular=outcome.irregular)
    if outcome.void:
        return Settlement(stake=wager.stake, played=0, notes=(_VOID[outcome.result],))
    return place(wager, bet, outcome, conditions)


def _settled(game: Roulette, placing: Placing, conditions: Conditions) -> Settlement:
    outcome, notes = placing.outcome, placing.notes
    won: list[Placed] = []
    lost: list[Placed] = []
    for (position, _), stake in zip(placing.bet.placings, placing.stakes, strict=True):
        if not stake:
            continue
        part = priced(position, stake, odds_on(game, position, outcome), conditions)
        (lost if part.amount < 0 else won).append(part)
        notes += _remarks(game, placing, part, conditions)
    if won and placing.bet.kind == "complete":
        notes.append(_stations(won, conditions))
    return Settlement(
        stake=placing.wager.stake, played=sum(placing.stakes), parts=(*won, *lost), notes=tuple(notes)
    )


def _remarks(game: Roulette, placing: Placing, part: Placed, conditions: Conditions) -> list[str]:
    outcome, odds, remarks = placing.outcome, part.odds, []
    if lacks_multipliers(game, part.position, outcome, placing.wager.multipliers):
        remarks.append(f"No multipliers are recorded, so {outcome.result} is settled without one.")
    if part.amount * odds.denominator != part.stake * odds.numerator:
        remarks += rounding_notes([part], conditions) or [conditions.rounding()]
    return remarks


def _stations(won: list[Placed], conditions: Conditions) -> str:
    """At the usual odds every station returns 36 pieces, so the dealer counts stations instead of adding."""
    show = conditions.show
    piece = min(part.stake // len(part.position.numbers) for part in won)
    usual = [part for part in won if part.stake + part.amount == _STATION * piece]
    sums = [f"{len(usual)} station{'s' * (len(usual) > 1)} × {_STATION} × {show(piece)}"] if usual else []
    sums += (f"{show(part.stake + part.amount)} on {part.position.text}" for part in won if part not in usual)
    staked, paid = sum(part.stake for part in won), sum(part.amount for part in won)
    return (
        f"{' + '.join(sums)} = {show(staked + paid)}, which includes the winning {show(staked)} of the bet."
    )
