import csv
from decimal import Decimal
from itertools import groupby
from pathlib import Path

import pytest

from casino.rules import games
from casino.rules.settlement import Conditions, Limits, Wager

CASES = Path(__file__).parents[2] / "cases"


def cents(text):
    return int(Decimal(text) * 100)


@pytest.mark.parametrize(
    ("file", "game", "limits", "terms"),
    [
        ("roulette", "roulette", None, "returned"),
        ("roulette", "live-roulette", None, "returned"),
        ("roulette-limits-1-25", "roulette", Limits.parse("1-25"), "net"),
        ("ultra-roulette", "ultra-roulette", None, "net"),
        ("card-roulette", "card-roulette", None, "net"),
    ],
)
def test_every_worked_case_is_settled_as_written(file, game, limits, terms):
    rows = list(csv.DictReader((CASES / f"{file}.csv").read_text().splitlines()))
    due = []
    for _, together in groupby(rows, key=lambda row: row["round"]):
        wagers = [
            Wager(
                stake=cents(row["stake"]),
                **{key: row[key] for key in ("player", "bet", "result", "multipliers") if key in row},
            )
            for row in together
        ]
        due += (
            s.due(terms) for s in games.settle_round(games.GAMES[game], wagers, Conditions(limits=limits))
        )
    assert due
    assert due == [cents(row[terms]) for row in rows]
