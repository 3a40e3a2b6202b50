"""Settling a roulette round: what is in play once limits apply, what it wins, and the order of paying."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from casino.rules.roulette.bets import Bet, limits_of, range_of
from casino.rules.roulette.game import Roulette
from casino.rules.roulette.layout import ZEROS, Kind, Position
from casino.rules.roulette.notation import CANCELLED, MAX_TEXT, NO_SPIN, Outcome, parse_bet, parse_outcome
from casino.rules.settlement import (
    NO_LIMITS,
    Conditions,
    Limits,
    Part,
    Settlement,
    Unreadable,
    Wager,
    rounding_notes,
)

_VOID_NOTES = {
    NO_SPIN: "No spin: the bet stands for the next one.",
    CANCELLED: "Cancelled: the bet is returned.",
}
_STATION = 36
LOST = Fraction(-1)
HALF_LOST = Fraction(-1, 2)
_whole = lru_cache(maxsize=1024)(Fraction)


@dataclass(frozen=True, slots=True)
class RoulettePart(Part):
    """A part that knows where on the layout it stood."""

    position: Position


@dataclass(slots=True)
class _PlacedBet:
    """One wager on its way to being settled. `stakes` has what plays on each of the bet's positions."""

    wager: Wager
    bet: Bet
    outcome: Outcome
    stakes: list[int]
    notes: list[str]


def settle_round(
    game: Roulette, wagers: Sequence[Wager], conditions: Conditions = NO_LIMITS
) -> list[Settlement | Unreadable]:
    """One answer for each wager, in the order placed. A wager that cannot be read spoils no other."""
    rows = [_read(game, wager, conditions) for wager in wagers]
    placed_bets = [row for row in rows if isinstance(row, _PlacedBet)]
    if conditions.limits:
        _apply_limits(game, placed_bets, conditions.limits, conditions)
    if len(results := {placed.outcome.result for placed in placed_bets}) > 1:
        for placed in placed_bets:
            placed.notes.append(f"This round is recorded with {len(results)} different winning numbers.")
    return [_settled(game, row, conditions) if isinstance(row, _PlacedBet) else row for row in rows]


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
            if isinstance(part, RoulettePart) and part.amount > 0:
                stage = (1, -row) if complete else (2 if part.position.inside else 0, 0)
                queue.append(((stage, part.position.rank, -row), row, part))
    return [(row, part) for _, row, part in sorted(queue, key=lambda entry: entry[0])]


def _read(game: Roulette, wager: Wager, conditions: Conditions) -> _PlacedBet | Settlement | Unreadable:
    try:
        bet, outcome = parse_bet(game, wager.bet), parse_outcome(game, wager.result, wager.multipliers)
    except Unreadable as fault:
        return fault.with_traceback(None)
    if wager.stake < 1:
        return Unreadable("A stake must be more than nothing.", "stake")
    if outcome.irregular:
        return Settlement(stake=wager.stake, played=0, irregular=outcome.irregular)
    if outcome.void:
        return Settlement(stake=wager.stake, played=0, notes=(_VOID_NOTES[outcome.result],))
    return _place(wager, bet, outcome, conditions)


def _place(wager: Wager, bet: Bet, outcome: Outcome, conditions: Conditions) -> _PlacedBet:
    if not bet.announced:
        return _PlacedBet(wager, bet, outcome, [wager.stake], [])
    piece = conditions.paid_in.piece(wager.stake, bet.pieces)
    notes = []
    if odd := wager.stake - piece * bet.pieces:
        show = conditions.show
        notes.append(
            f"{show(wager.stake)} does not divide into {bet.pieces} piece{'s' * (bet.pieces > 1)}: "
            f"{show(wager.stake - odd)} plays and {show(odd)} is handed back."
        )
    return _PlacedBet(wager, bet, outcome, [piece * count for _, count in bet.placings], notes)


def _apply_limits(
    game: Roulette, placed_bets: Sequence[_PlacedBet], limits: Limits, conditions: Conditions
) -> None:
    """Cut the stakes to the table's maximum, later bets first, and note what is under its minimum."""
    # Each unnamed player is a different one, so the row's number stands in for the name.
    players: list[str | int] = [_name(placed.wager.player) or row for row, placed in enumerate(placed_bets)]
    named = {
        who: name for who, p in zip(players, placed_bets, strict=True) if (name := _name(p.wager.bankroll))
    }
    by_position: dict[tuple[str | int, str], list[tuple[int, int]]] = defaultdict(list)
    for row, placed in enumerate(placed_bets):
        _note_minimum(placed, limits, conditions)
        bankroll = _name(placed.wager.bankroll) or named.get(players[row]) or players[row]
        for index, (position, _) in enumerate(placed.bet.placings):
            if placed.stakes[index]:
                by_position[bankroll, position.text].append((row, index))
    for on_position in by_position.values():
        shared = game.shared_bets_are_no_bets and len({players[row] for row, _ in on_position}) > 1
        _cut_to_maximum(
            [(placed_bets[row], index) for row, index in on_position], limits, conditions, shared=shared
        )


def _name(text: str) -> str:
    return text.strip().casefold()


def _note_minimum(placed: _PlacedBet, limits: Limits, conditions: Conditions) -> None:
    least, _ = limits_of(placed.bet, limits)
    if 0 < sum(placed.stakes) < least:
        placed.notes.append(f"Under the minimum of {conditions.show(least)}: settled as placed.")


def _cut_to_maximum(
    on_position: list[tuple[_PlacedBet, int]], limits: Limits, conditions: Conditions, *, shared: bool
) -> None:
    first, index = on_position[0]
    position = first.bet.placings[index][0]
    _, maximum = range_of(position, limits)
    if sum(placed.stakes[index] for placed, index in on_position) <= maximum:
        return
    over = f"the maximum of {conditions.show(maximum)} on {position.text}"
    if shared:
        why, room = f"No bet, as players on one bankroll together pass {over}", 0
    else:
        why, room = (
            f"Over {over}" + (" with the same bankroll's other bets" if on_position[1:] else ""),
            maximum,
        )
    for placed, index in on_position:
        plays = min(placed.stakes[index], room)
        if excess := placed.stakes[index] - plays:
            placed.notes.append(f"{why}: {conditions.show(excess)} is handed back.")
        placed.stakes[index] = plays
        room -= plays


def _settled(game: Roulette, placed: _PlacedBet, conditions: Conditions) -> Settlement:
    outcome, notes = placed.outcome, placed.notes
    won: list[RoulettePart] = []
    lost: list[RoulettePart] = []
    for (position, _), stake in zip(placed.bet.placings, placed.stakes, strict=True):
        if not stake:
            continue
        part = priced(position, stake, odds_on(game, position, outcome), conditions)
        (lost if part.amount < 0 else won).append(part)
        notes += _remarks(game, placed, part, conditions)
    if won and placed.bet.kind == "complete":
        notes.append(_stations(won, conditions))
    return Settlement(
        stake=placed.wager.stake, played=sum(placed.stakes), parts=(*won, *lost), notes=tuple(notes)
    )


def odds_on(game: Roulette, position: Position, outcome: Outcome) -> Fraction:
    """The player's gain for each unit on a position."""
    if outcome.result in position.numbers:
        if outcome.multiplier and position.kind == "straight":
            return _whole(outcome.multiplier - 1)
        return _whole(game.odds(position.kind))
    if game.zero_takes_half and position.kind == "even chance" and outcome.result in ZEROS:
        return HALF_LOST
    return LOST


def priced(position: Position, stake: int, odds: Fraction, conditions: Conditions) -> RoulettePart:
    # Of a stake that is partly lost, it is the share that comes back that rounds down to a chip.
    if odds is LOST:
        amount = -stake
    elif odds.numerator < 0:
        amount = conditions.payout(stake, 1 + odds) - stake
    else:
        amount = conditions.payout(stake, odds)
    return RoulettePart(position.label, stake, odds, amount, position)


def _lacks_multipliers(game: Roulette, position: Position, outcome: Outcome, multipliers: str) -> bool:
    """Whether a winning straight has to be settled without knowing if it carried a multiplier."""
    return bool(game.most_multiplied) and position.text == outcome.result and not multipliers.strip()


def _remarks(game: Roulette, placed: _PlacedBet, part: RoulettePart, conditions: Conditions) -> list[str]:
    outcome, odds, remarks = placed.outcome, part.odds, []
    if _lacks_multipliers(game, part.position, outcome, placed.wager.multipliers):
        remarks.append(f"No multipliers are recorded, so {outcome.result} is settled without one.")
    if part.amount * odds.denominator != part.stake * odds.numerator:
        remarks += rounding_notes([part], conditions) or [conditions.rounding()]
    return remarks


def _stations(won: list[RoulettePart], conditions: Conditions) -> str:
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


class PlainRate(NamedTuple):
    """A stake on `position` nets `odds` times itself: -1 when it is lost."""

    odds: int
    position: str
    kind: Kind


def plain_rate(game: Roulette, bet: str, result: str, multipliers: str = "") -> PlainRate | None:
    """The short way for a bet on one position that simply wins or loses, before limits and rounding.

    None means that there is more to say, and `settle_round` will say it.
    """
    if len(bet) > MAX_TEXT or len(result) > MAX_TEXT:
        return None
    if game.most_multiplied and multipliers:
        return _rate(game, bet, result, multipliers)
    return _remembered_rate(game, bet, result)


def _rate(game: Roulette, text: str, result: str, multipliers: str = "") -> PlainRate | None:
    try:
        bet, outcome = parse_bet(game, text), parse_outcome(game, result, multipliers)
    except Unreadable:
        return None
    if bet.announced or outcome.void or outcome.irregular:
        return None
    position = bet.placings[0][0]
    odds = odds_on(game, position, outcome)
    if odds is HALF_LOST or _lacks_multipliers(game, position, outcome, multipliers):
        return None
    return PlainRate(odds.numerator, position.text, position.kind)


_remembered_rate = lru_cache(maxsize=16384)(_rate)


def in_colour(
    game: Roulette, wagers: Sequence[Wager], conditions: Conditions, value: int = 0
) -> list[Settlement | Unreadable] | None:
    """The round paid in pieces of a colour whose value the chips cannot make. None if no bet needs that.

    Without the colour's `value`, only a stake that the chips cannot make is taken to be in one.
    """
    # A game's own smallest chip is a rule of the house, which holds for colours too.
    if conditions.smallest_chip > 1 or not conditions.chips:
        return None
    pieces = [_colour_piece(game, wager, conditions, value) for wager in wagers]
    if not any(pieces):
        return None
    # One player's colour pays no other bet.
    rounds = {
        piece: settle_round(game, wagers, _with_chip(conditions, value or piece) if piece else conditions)
        for piece in set(pieces)
    }
    return [rounds[piece][place] for place, piece in enumerate(pieces)]


def _with_chip(conditions: Conditions, value: int) -> Conditions:
    return replace(conditions, chips=(*conditions.chips, value))


def _colour_piece(game: Roulette, wager: Wager, conditions: Conditions, value: int) -> int:
    """What each piece of the bet is worth, or nothing if it needs no colour."""
    try:
        bet = parse_bet(game, wager.bet)
    except Unreadable:
        return 0
    can_make = conditions.paid_in.can_make
    piece, odd = divmod(max(wager.stake, 0), bet.pieces if bet.announced else 1)
    is_in_colour = not piece % value if value else not can_make(wager.stake)
    return piece if is_in_colour and not odd and not can_make(piece) else 0


def in_whole_units(
    game: Roulette, wagers: Sequence[Wager], conditions: Conditions
) -> list[Settlement | Unreadable] | None:
    """The round with its announced bets in pieces of whole units, as a dealer may rightly place them.

    None where a chip is known, or where it would make no difference.
    """
    if conditions.knows_a_chip:
        return None
    odd = [_left_over(game, wager, 10**conditions.decimals) for wager in wagers]
    if not any(odd):
        return None
    placed = [replace(wager, stake=wager.stake - back) for wager, back in zip(wagers, odd, strict=True)]
    return [
        _handing_back(answer, back, conditions) if back and isinstance(answer, Settlement) else answer
        for answer, back in zip(settle_round(game, placed, conditions), odd, strict=True)
    ]


def _left_over(game: Roulette, wager: Wager, unit: int) -> int:
    try:
        bet = parse_bet(game, wager.bet)
    except Unreadable:
        return 0
    # Under one unit a piece nothing would play, and a winner left unpaid would pass for correct.
    return wager.stake % (unit * bet.pieces) if bet.announced and wager.stake > unit * bet.pieces else 0


def _handing_back(settled: Settlement, back: int, conditions: Conditions) -> Settlement:
    note = (
        "No chip is known, and this was paid in pieces of whole units: "
        f"{conditions.show(settled.stake)} plays and {conditions.show(back)} is handed back."
    )
    notes = (note, *settled.notes) if settled.played else settled.notes
    return replace(settled, stake=settled.stake + back, notes=notes)
