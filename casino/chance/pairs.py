"""Whether a player sits with one dealer more than their tables and hours explain.

Two things could have fallen out otherwise: which dealer was sent to the player's table, and which of their
usual tables and hours the player chose that night. Each has a test. They share the chance of a false lead.
Times are whole minutes from the start of the first gaming day. docs/reference/statistics.md has the method.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# For each sitting: the minutes that it could have had with a dealer, and their chances. Else it has none.
Draws = Sequence[tuple[Floats, Floats]]
Totals = tuple[Floats, Floats, Floats]

# The share of fair periods that may name any pair.
FALSE_LEADS = 0.01
# Each test's part of that. By the list, nights count as independent though lists repeat, so it gets little.
BY_LIST, BY_HABIT = 0.1, 0.9
FEWEST_MINUTES = 180
DAY, SLOT = 24 * 60, 20
# A dealer who is at no table for longer has gone home.
LONGEST_BREAK = 120
# How many slots of pure chance a dealer's habit of a table is mixed with.
TABLE_PRIOR = 6
# How many identical nights that habit is worth, beside who had the same slot on nights with a like list.
SLOT_PRIOR = 0.3
# Two nights' lists are compared over so many slots at a time.
COMPARED = 24
# Minutes are rounded to this, to work out a whole distribution.
STEP = 5
# A pair that is fewer standard deviations above what the list gives is not named: the list explains it.
NEAREST = 1


class Stint(NamedTuple):
    """A dealer at a table, up to but not including `end`."""

    table: int
    dealer: int
    start: int
    end: int


class Stay(NamedTuple):
    player: int
    table: int
    start: int
    end: int


class Pair(NamedTuple):
    dealer: int
    player: int
    minutes: int
    expected: float
    # All the player's minutes at which the dealer is known.
    played: int
    # Of so many minutes or more, in a fair period.
    chance: float


class Screening(NamedTuple):
    tested: int
    # The least likely first.
    leads: list[Pair]


class _Sitting(NamedTuple):
    """One player at one table on one day. Each turn is all that one dealer dealt them there."""

    parts: list[Stint]
    dealers: list[int]
    minutes: Floats
    # For each turn, each dealer's chance of having been the one to take it.
    chances: Floats


def screen(stints: Iterable[Stint], stays: Iterable[Stay]) -> Screening:
    """The pairs that stand out among all that are tested. No two stints at one table may overlap."""
    stints = sorted((each for each in stints if each.start < each.end), key=attrgetter("start"))
    if not (dealers := sorted({each.dealer for each in stints})):
        return Screening(0, [])
    column = {dealer: n for n, dealer in enumerate(dealers)}
    stints = [each._replace(dealer=column[each.dealer]) for each in stints]
    at_tables = by_table(stints)
    sittings = _sittings(at_tables, stays, _on_duty(stints, len(dealers)))
    tested, leads = sum(map(_testable, sittings.values())), []
    totals_of = cache(lambda table, dealer: _running_totals(at_tables[table], dealer))
    for player, own in sittings.items():
        played = int(sum(each.minutes.sum() for each in own))
        for dealer, minutes in _above_chance(own):
            by_list = [(each.minutes, each.chances[:, dealer]) for each in own]
            chance, expected = min(
                _test(dealer, own, by_list, BY_LIST),
                _test(dealer, own, _by_habit(dealer, own, totals_of), BY_HABIT),
            )
            if stands_out(chance, tested):
                leads.append(Pair(dealers[dealer], player, minutes, expected, played, chance))
    return Screening(tested, sorted(leads, key=attrgetter("chance")))


def stands_out(chance: float, tested: int) -> bool:
    return chance * tested <= FALSE_LEADS


def by_table(stints: Iterable[Stint]) -> dict[int, list[Stint]]:
    found = defaultdict(list)
    for stint in sorted(stints, key=attrgetter("start")):
        found[stint.table].append(stint)
    return dict(found)


def together(stints: Sequence[Stint], stay: Stay) -> Iterator[Stint]:
    """The parts of these stints, which are its table's in order, that fall within the stay."""
    for at in range(bisect_right(stints, stay.start, key=attrgetter("end")), len(stints)):
        table, dealer, start, end = stints[at]
        if start >= stay.end or stay.start >= stay.end:
            return
        yield Stint(table, dealer, max(start, stay.start), min(end, stay.end))


def _slots(stint: Stint) -> slice:
    return slice(stint.start // SLOT, -(-stint.end // SLOT))


def _sittings(
    at_tables: Mapping[int, Sequence[Stint]], stays: Iterable[Stay], on_duty: Floats
) -> dict[int, list[_Sitting]]:
    parts: dict[int, dict[tuple[int, int], list[Stint]]] = defaultdict(lambda: defaultdict(list))
    for stay in stays:
        for part in together(at_tables.get(stay.table, ()), stay):
            parts[stay.table][stay.player, stay.start // DAY].append(part)
    found, alike = defaultdict(list), _likeness(at_tables.values(), len(on_duty))
    for table, own in parts.items():
        summed = np.pad(_chances_at(at_tables[table], on_duty, alike).cumsum(axis=0), ((1, 0), (0, 0)))
        for (player, _), some in own.items():
            found[player].append(_sitting(some, summed))
    return found


def _sitting(parts: list[Stint], summed: Floats) -> _Sitting:
    """`summed` is the running total of the table's chances, slot by slot."""
    turns = defaultdict(list)
    for part in parts:
        turns[part.dealer].append(part)
    minutes, chances = [], []
    for turn in turns.values():
        spans = list(map(_slots, turn))
        minutes.append(sum(part.end - part.start for part in turn))
        total = sum(summed[span.stop] - summed[span.start] for span in spans)
        chances.append(total / sum(span.stop - span.start for span in spans))
    each = np.array(chances).clip(min=0)
    # Nobody takes two turns.
    return _Sitting(parts, list(turns), np.array(minutes, dtype=float), each / each.sum(axis=0).clip(min=1))


def _on_duty(stints: Sequence[Stint], dealers: int) -> Floats:
    """By slot and dealer: 1 from a night's first stint to its last."""
    days = -(-max(each.end for each in stints) // DAY)
    on_duty, last_seen = np.zeros((days * DAY // SLOT, dealers)), dict[int, int]()
    for stint in stints:
        left = last_seen.get(stint.dealer, stint.start)
        since = min(left, stint.start) if stint.start - left <= LONGEST_BREAK else stint.start
        on_duty[_slots(stint._replace(start=since)), stint.dealer] = 1
        last_seen[stint.dealer] = max(left, stint.end)
    return on_duty


def _likeness(tables: Iterable[Sequence[Stint]], slots: int) -> Floats:
    """For each part of the day and two different days: the share of slots with the same dealer."""
    days, parts = slots * SLOT // DAY, DAY // SLOT // COMPARED
    same, both = np.zeros((2, parts, days, days))
    for stints in tables:
        dealer = np.zeros(slots, dtype=int)
        for stint in stints:
            dealer[_slots(stint)] = stint.dealer + 1
        by_part = dealer.reshape(days, parts, COMPARED).transpose(1, 0, 2)
        one, other = by_part[:, :, None], by_part[:, None]
        is_open = (one > 0) & (other > 0)
        same += (is_open & (one == other)).sum(axis=3)
        both += is_open.sum(axis=3)
    alike: Floats = same / both.clip(min=1) * (1 - np.eye(days))
    return alike


def _chances_at(stints: Sequence[Stint], on_duty: Floats, alike: Floats) -> Floats:
    """By slot: each dealer's chance of being at this table, by who was there on the other days.

    The same crew is given the same list, so days with a like list count for most.
    """
    (parts, days, _), dealt = alike.shape, np.zeros_like(on_duty)
    for stint in stints:
        dealt[_slots(stint), stint.dealer] = 1
    dealt, able = _shares(dealt), on_duty * dealt.any(axis=1, keepdims=True)
    seen, due = (_on_other_days(each, days) for each in (dealt, _shares(able)))
    by_habit = _shares(able * (seen + TABLE_PRIOR) / (due + TABLE_PRIOR))
    in_that_slot = (alike @ dealt.reshape(days, parts, -1).transpose(1, 0, 2)).transpose(1, 0, 2)
    return _shares(able * in_that_slot.reshape(dealt.shape) + SLOT_PRIOR * by_habit)


def _on_other_days(by_slot: Floats, days: int) -> Floats:
    """For each slot, the sum of all the slots of every other day."""
    daily = by_slot.reshape(days, -1, by_slot.shape[1]).sum(axis=1)
    others: Floats = (daily.sum(axis=0) - daily).repeat(DAY // SLOT, axis=0)
    return others


def _shares(weights: Floats) -> Floats:
    totals = weights.sum(axis=1, keepdims=True)
    shares: Floats = weights / np.where(totals > 0, totals, 1)
    return shares


def _testable(sittings: Sequence[_Sitting]) -> int:
    """How many dealers could have dealt this player enough to be named."""
    most = sum((each.minutes[:, None] * (each.chances > 0)).max(axis=0) for each in sittings)
    return int(np.count_nonzero(most >= FEWEST_MINUTES))


def _above_chance(sittings: Sequence[_Sitting]) -> list[tuple[int, int]]:
    """The dealers who are worth testing, each with their minutes."""
    minutes = np.concatenate([each.minutes for each in sittings])
    chances = np.concatenate([each.chances for each in sittings])
    dealers = [dealer for each in sittings for dealer in each.dealers]
    seen, expected = np.bincount(dealers, minutes, chances.shape[1]), minutes @ chances
    variance = minutes**2 @ chances - sum((each.minutes @ each.chances) ** 2 for each in sittings)
    is_high = (seen >= FEWEST_MINUTES) & (seen - expected > NEAREST * np.sqrt(variance.clip(min=0)))
    return [(int(dealer), int(seen[dealer])) for dealer in np.flatnonzero(is_high)]


def _by_habit(dealer: int, sittings: Sequence[_Sitting], totals_of: Callable[[int, int], Totals]) -> Draws:
    """Each sitting keeps its night and length, and takes a table and a start from among the player's own."""
    tables = Counter[int]()
    for each in sittings:
        tables[each.parts[0].table] += each.minutes.sum()
    starts = np.array([min(part.start for part in each.parts) for each in sittings])
    totals = [totals_of(table, dealer) for table in tables]
    weights, draws = np.array(list(tables.values()), dtype=float)[:, None], []
    for each, start in zip(sittings, starts, strict=True):
        shifts = starts % DAY - start % DAY
        ends = np.array([(part.start, part.end) for part in each.parts]) + shifts[:, None, None]
        dealt, theirs = (
            np.array([np.diff(np.interp(ends, times, own[n])).sum(axis=(1, 2)) for times, *own in totals])
            for n in (0, 1)
        )
        # Where the table was shut for part of the time, that choice counts for less.
        chances = weights * dealt
        minutes = each.minutes.sum() * theirs / dealt.clip(min=1)
        draws.append((minutes.ravel(), chances.ravel() / chances.sum()))
    return draws


def _running_totals(stints: Sequence[Stint], dealer: int) -> Totals:
    """Each start and end at a table, with the minutes dealt there by then: by anyone, and by this dealer."""
    times = np.array([(each.start, each.end) for each in stints], dtype=float)
    gains = np.pad(np.diff(times), ((0, 0), (1, 0)))
    is_theirs = np.array([[each.dealer == dealer] for each in stints])
    return times.ravel(), gains.cumsum(), (gains * is_theirs).cumsum()


def _test(dealer: int, sittings: Sequence[_Sitting], draws: Draws, share: float) -> tuple[float, float]:
    """The chance of as many minutes as were seen, over this test's share, and the minutes to be expected."""
    seen = sum(round(s.minutes[s.dealers.index(dealer)] / STEP) for s in sittings if dealer in s.dealers)
    spread = np.ones(1)
    for minutes, chances in draws:
        one = np.bincount(np.rint(minutes / STEP).astype(int), chances)
        one[0] += max(1 - chances.sum(), 0)
        spread = np.convolve(spread, one)
    return float(spread[seen:].sum() / share), float(sum(minutes @ chances for minutes, chances in draws))
