"""The layout and its odds, stated afresh from the felt, to hold the library against."""

from fractions import Fraction

from casino.rules import roulette
from casino.rules.settlement import Conditions, Limits, Wager

ROULETTE, HALF, LIVE, ULTRA, CARDS = (
    roulette.GAMES[name]
    for name in ("roulette", "roulette-half", "live-roulette", "ultra-roulette", "card-roulette")
)
WHOLE = Conditions(decimals=0)
ONE_TO_25 = Conditions(limits=Limits(1, 25), decimals=0)

NUMBERS = range(1, 37)
# Odd numbers are red in 1-10 and 19-28, and even ones in 11-18 and 29-36.
RED = {n for n in NUMBERS if n % 2 == (n <= 10 or 19 <= n <= 28)}
EVEN_CHANCES = {
    "red": RED,
    "black": set(NUMBERS) - RED,
    "odd": {n for n in NUMBERS if n % 2},
    "even": {n for n in NUMBERS if not n % 2},
    "1-18": {n for n in NUMBERS if n <= 18},
    "19-36": {n for n in NUMBERS if n > 18},
}
TWELVES = {f"dozen {k}": {n for n in NUMBERS if (n + 11) // 12 == k} for k in (1, 2, 3)}
TWELVES |= {f"column {k}": {n for n in NUMBERS if n % 3 == k % 3} for k in (1, 2, 3)}
ODDS = {1: 35, 2: 17, 3: 11, 4: 8, 5: 6, 6: 5, 12: 2, 18: 1}


def pockets(game):
    return [str(n) for n in range(37)] + ["00"] * (game is CARDS)


def layout(game):
    """Each bet as it may be written, with the pockets that it covers."""
    inside = [[n] for n in range(37)]
    inside += [[n, n + 1] for n in NUMBERS if n % 3] + [[n, n + 3] for n in range(1, 34)]
    inside += [[n, n + 1, n + 2] for n in range(1, 35, 3)]
    inside += [[n, n + 1, n + 3, n + 4] for n in range(1, 33) if n % 3]
    inside += [range(n, n + 6) for n in range(1, 32, 3)]
    texts = ["/".join(map(str, numbers)) for numbers in inside] + ["0/1", "0/2", "0/1/2"]
    if game is CARDS:
        texts += ["00", "0/00", "00/2", "00/3", "0/00/2", "00/2/3", "0/00/1/2/3"]
    else:
        texts += ["0/3", "0/2/3", "0/1/2/3"]
    outside = {text: set(map(str, numbers)) for text, numbers in (EVEN_CHANCES | TWELVES).items()}
    return {text: set(text.split("/")) for text in texts} | outside


def gain(game, covered, pocket):
    if pocket in covered:
        return 30 if game is ULTRA and len(covered) == 1 else ODDS[len(covered)]
    return Fraction(-1, 2) if game is HALF and pocket == "0" and len(covered) == 18 else -1


def wager(bet, stake, result, **more):
    return Wager(bet=bet, stake=stake, result=str(result), **more)


def settle(bet, stake, result, *, game=ROULETTE, at=WHOLE, **more):
    return roulette.settle(game, wager(bet, stake, result, **more), at)
