"""Where each bet lies on the drawn layout and racetrack, which are of one width."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import cos, pi, sin
from statistics import fmean
from typing import Any

from casino.rules import roulette
from casino.rules.roulette import Position, Roulette

WIDTH = 712
_END, _CELL, _ROW, _OUTSIDE, _LINE = 44, 52, 68, 48, 20
_FOOT = 3 * _ROW
_CHANCES = ("1-18", "even", "red", "black", "odd", "19-36")
_DOZENS = ("1st 12", "2nd 12", "3rd 12")
# The racetrack: the radii of its ends, and the pockets along each straight, the first of which is 24.
_OUTER, _INNER, _ALONG = 76, 32, 15
_STEP = (WIDTH - 2 * _OUTER) / _ALONG


@dataclass(frozen=True)
class Spot:
    """Something to tap. One without `text` lies on a line, and is not drawn."""

    bet: str
    label: str
    outline: str
    x: int
    y: int
    text: str = ""
    tone: str = "line"
    number: str = ""


@lru_cache(maxsize=16)
def drawing(game: Roulette) -> dict[str, Any]:
    """The spots, and for the page's script what each bet puts where and covers."""
    bets = roulette.every_bet(game)
    spots = [_spot(bet.placings[0][0], game.double_zero) for bet in bets if not bet.announced]
    return {
        # Lines go last, so that they lie over the boxes beside them.
        "layout": sorted(spots, key=lambda spot: (not spot.text, not spot.number, spot.x, -spot.y)),
        "racetrack": [*_pockets(roulette.wheel(game)), *_sections()] if game.announced_bets else [],
        "bets": {bet.text: _packed(bet) for bet in bets},
    }


def _packed(bet: roulette.Bet) -> str:
    """`0/2/3*2,4/7|0,2,3,4,7`: its pieces, then its numbers if they differ. Objects would take 100 kB."""
    pieces = [position.text + f"*{count}" * (count > 1) for position, count in bet.placings]
    if sorted(pieces) == sorted(bet.numbers):
        return ",".join(bet.numbers)
    return f"{','.join(pieces)}|{','.join(bet.numbers)}"


def _spot(position: Position, double_zero: bool) -> Spot:
    bet = position.text
    if position.kind == "straight":
        return _box(position, *_cell(bet, double_zero), text=bet, tone=roulette.colour(bet), number=bet)
    if position.kind == "column":
        top = (3 - int(bet[-1])) * _ROW
        return _box(position, WIDTH - _END, top, _END, _ROW, text=f"Col {bet[-1]}", tone="outside small")
    if position.kind == "dozen":
        n = int(bet[-1]) - 1
        return _box(
            position, _END + 4 * n * _CELL, _FOOT, 4 * _CELL, _OUTSIDE, text=_DOZENS[n], tone="outside"
        )
    if position.kind == "even chance":
        left, tone = _END + 2 * _CHANCES.index(bet) * _CELL, bet if bet in ("red", "black") else ""
        text = bet.capitalize().replace("-", "–")
        return _box(position, left, _FOOT + _OUTSIDE, 2 * _CELL, _OUTSIDE, text=text, tone=f"outside {tone}")
    x, y, width, height = _on_a_line(position, double_zero)
    return _box(position, x - width / 2, y - height / 2, width, height)


def _cell(number: str, double_zero: bool) -> tuple[float, float, float, float]:
    if int(number):
        street, column = divmod(int(number) - 1, 3)
        return _END + street * _CELL, (2 - column) * _ROW, _CELL, _ROW
    height = _FOOT / (1 + double_zero)
    return 0, 0 if number == "00" else _FOOT - height, _END, height


def _on_a_line(position: Position, double_zero: bool) -> tuple[float, float, float, float]:
    """The middle and the size of a bet that stands where its numbers meet."""
    cells = [_cell(number, double_zero) for number in position.numbers if int(number)]
    if not cells:
        return _END / 2, _FOOT / 2, _END - _LINE, _LINE
    x, y = fmean(left + _CELL / 2 for left, *_ in cells), fmean(top + _ROW / 2 for _, top, *_ in cells)
    streets, columns = len({cell[0] for cell in cells}), len({cell[1] for cell in cells})
    y = _FOOT if columns == 3 else y
    if len(cells) == len(position.numbers):
        return x, y, _LINE if streets == 2 else _CELL - _LINE, _LINE if columns > 1 else _ROW - _LINE
    # With two zeros, five bets share the edge of 2.
    if double_zero and "2" in position.numbers and columns < 3:
        return _END, y + _ROW / 4 * {"0/2": 1, "00/2": -1}.get(position.text, 0), _LINE, _ROW / 4
    return _END, y, _LINE, _LINE if columns > 1 else _ROW - _LINE


def _box(position: Position, left: float, top: float, width: float, height: float, **looks: str) -> Spot:
    outline = f"M{left:g} {top:g}h{width:g}v{height:g}h{-width:g}z"
    return Spot(
        position.text, position.label, outline, round(left + width / 2), round(top + height / 2), **looks
    )


def _pockets(wheel: tuple[str, ...]) -> Iterator[Spot]:
    first = wheel.index("24")
    for pocket, number in enumerate(wheel[first:] + wheel[:first]):
        turns = pocket in range(_ALONG, _ALONG + 3) or pocket >= 2 * _ALONG + 3
        out, back = (f"A{r} {r} 0 0 {way} " if turns else "L" for r, way in ((_OUTER, 1), (_INNER, 0)))
        a, b, c, d = (
            "{:.1f} {:.1f}".format(*_on_track(pocket + step, radius))
            for step, radius in ((0, _OUTER), (1, _OUTER), (1, _INNER), (0, _INNER))
        )
        x, y = map(round, _on_track(pocket + 0.5, (_OUTER + _INNER) / 2))
        label, outline = f"{number} and neighbours", f"M{a}{out}{b}L{c}{back}{d}z"
        yield Spot(f"neighbours {number}", label, outline, x, y, number, roulette.colour(number), number)


def _on_track(pocket: float, radius: float) -> tuple[float, float]:
    """Clockwise: the top straight, three pockets round zero's end, the bottom straight, and four back."""
    if pocket <= _ALONG:
        return _OUTER + pocket * _STEP, _OUTER - radius
    if pocket <= _ALONG + 3:
        angle = pi * (pocket - _ALONG) / 3
        return WIDTH - _OUTER + radius * sin(angle), _OUTER - radius * cos(angle)
    if pocket <= 2 * _ALONG + 3:
        return WIDTH - _OUTER - (pocket - _ALONG - 3) * _STEP, _OUTER + radius
    angle = pi * (pocket - 2 * _ALONG - 3) / 4
    return _OUTER - radius * sin(angle), _OUTER + radius * cos(angle)


def _sections() -> Iterator[Spot]:
    top, foot, end = _OUTER - _INNER, _OUTER + _INNER, f"A{_INNER} {_INNER} 0 0 1"
    x = [round(_OUTER + pocket * _STEP) for pocket in range(_ALONG + 1)]
    outlines = {
        "tiers": (f"M{x[0]} {top}H{x[3]}L{x[5]} {foot}H{x[0]}{end} {x[0]} {top}z", x[0] + 55),
        "orphelins": (f"M{x[3]} {top}H{x[8]}V{foot}H{x[5]}z", x[6]),
        "voisins": (f"M{x[8]} {top}H{x[13]}V{foot}H{x[8]}z", (x[8] + x[13]) // 2),
        "jeu 0": (f"M{x[13]} {top}H{x[15]}{end} {x[15]} {foot}H{x[13]}z", x[14] + 12),
    }
    for name, (outline, middle) in outlines.items():
        yield Spot(name, name.capitalize(), outline, middle, _OUTER, name.capitalize(), "outside")
