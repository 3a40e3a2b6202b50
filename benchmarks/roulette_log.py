"""A believable roulette log, the same for the same seed."""

import csv
import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from pathlib import Path

from casino.rules import money, roulette
from casino.rules.settlement import Conditions, Limits, Wager

GAME = roulette.GAMES["roulette"]
LIMITS = "1-100"
WRONG = 0.002
_CHIPS = (50, 100, 100, 100, 200, 250, 500, 500, 1000, 2500)
_WEIGHTS = {
    "straight": 36, "split": 18, "corner": 10, "street": 4, "six line": 3, "even chance": 13, "dozen": 6,
    "column": 5, "section": 2, "neighbours": 2.5, "complete": 0.5,
}  # fmt: skip


def write(path: Path, rows: int, seed: int = 1) -> int:
    """Returns how many payouts were made wrong."""
    wrong = 0
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("round", "table", "time", "dealer", "player", "bet", "stake", "result", "net"))
        for *cells, is_wrong in islice(_rows(random.Random(seed)), rows):
            writer.writerow(cells)
            wrong += bool(is_wrong)
    return wrong


def _rows(chance: random.Random) -> Iterator[tuple[object, ...]]:
    kinds: dict[str, list[roulette.Bet]] = {kind: [] for kind in _WEIGHTS}
    for bet in roulette.every_bet(GAME):
        if "+" not in bet.text:
            kinds[bet.kind].append(bet)
    conditions, start = Conditions(limits=Limits.parse(LIMITS)), datetime(2026, 3, 1, tzinfo=UTC)
    for number in count(1):
        table, time = chance.randint(1, 12), start + timedelta(seconds=8 * number)
        where = (number, f"AR{table}", f"{time:%Y-%m-%d %H:%M:%S}", 300 + (table + number // 150) % 60)
        result = "no spin" if chance.random() < 0.003 else str(chance.randrange(37))
        players = chance.sample(range(number // 20, number // 20 + 80), chance.randint(1, 6))
        wagers = [wager for player in players for wager in _bets(chance, kinds, f"P{player:05}", result)]
        chance.shuffle(wagers)
        for wager, settled in zip(wagers, roulette.settle_round(GAME, wagers, conditions), strict=True):
            is_wrong = chance.random() < WRONG
            net = settled.net + is_wrong * chance.choice((wager.stake, -wager.stake))
            amounts = money.plain(wager.stake, 2), result, money.plain(net, 2)
            yield *where, wager.player, wager.bet, *amounts, is_wrong


def _bets(
    chance: random.Random, kinds: dict[str, list[roulette.Bet]], player: str, result: str
) -> Iterator[Wager]:
    chip = chance.choice(_CHIPS)
    for kind in chance.choices(list(_WEIGHTS), list(_WEIGHTS.values()), k=chance.randint(1, 8)):
        bet = chance.choice(kinds[kind])
        chips = 1 + int(chance.expovariate(0.6 if bet.placings[0][0].inside else 0.1))
        yield Wager(player=player, bet=bet.text, stake=chip * chips * bet.pieces, result=result)
