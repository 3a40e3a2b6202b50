"""Reading a bet as a log or a person writes it."""

import re
import unicodedata
from functools import cache, lru_cache

from casino.rules.roulette import bets
from casino.rules.roulette.bets import Bet
from casino.rules.roulette.game import Roulette
from casino.rules.roulette.layout import WHEELS, Position, positions
from casino.rules.settlement import Unreadable

MAX_TEXT = 400

_OTHER_NAMES = {
    "voisins": "voisin, voisins du zero, voisins de zero, voison de zero, voisins 0, "
    "neighbours of zero, neighbours to zero, neighbours of 0, vision, voison de zero neighbours to zero",
    "tiers": "tier, tiers du cylindre, series 5/8, serie 5/8, tier series 5/8, the third",
    "orphelins": "orphans, orphelin",
    "jeu 0": "jeu zero, jeu0, zero game, zero spiel",
    "0": "zero",
    "00": "double zero",
    "0/1/2/3": "first four, first 4",
    "0/00/1/2/3": "top line, first five, first 5",
    "1-18": "low",
    "19-36": "high",
    "dozen 1": "1-12, 1st 12, 1st dozen, first dozen",
    "dozen 2": "13-24, 2nd 12, 2nd dozen, second dozen",
    "dozen 3": "25-36, 3rd 12, 3rd dozen, third dozen",
    "column 1": "1st column, first column",
    "column 2": "2nd column, second column",
    "column 3": "3rd column, third column",
}
_NAMES = {other: name for name, others in _OTHER_NAMES.items() for other in others.split(", ")}
_KIND_NAMES = {
    "straight": "straight up, straight",
    "split": "split, two number",
    "street": "street, three number",
    "corner": "corner, four number",
    "top line": "top line",
    "six line": "six line, sixline, line, double street, six number",
    "column": "column, row column",
    "dozen": "dozen, set",
    "even chance": "even chance, chances",
}
_KINDS = {name: kind for kind, names in _KIND_NAMES.items() for name in names.split(", ")}
_KIND = re.compile(rf"\b(?:in )?({'|'.join(_KINDS)})\b")
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
# Each pattern and what takes its place, in this order.
_REWRITES = (
    (r"[():]|\.(?![0-9])|\bbets?\b|\b(?:no\.?|(?<![a-z] )number|(?<=on )number) ?(?=[0-9])", " "),
    (r"(?<=[a-z])-(?=[a-z])| +", " "),
    (r" ?([-/+]) ?", r"\1"),
    (r"neighbou?rs?\b", "neighbours"),
    (r"(?<=[0-9]) to (?=[0-9])", "-"),
    (r"(?<=[0-9])(?:,? and | ?, ?)(?=[0-9]+\b(?! neighbours))", ", "),
    (r"^ ?the (?!third)", ""),
)
_NEIGHBOURS = re.compile(
    r"neighbours ([0-9]+)(?:\+([0-9]+))?"
    rf"|([0-9]+) (?:number )?and (?:the |([0-9]+|{'|'.join(_COUNTS)}) )?neighbours"
)
_COMPLETE = re.compile(r"complete (?:on )?([0-9]+)|([0-9]+) (?:complete|to the maximum)")
_INSIDE = re.compile(r"[0-9]+(?:-[0-9]+|(?:/[0-9]+)*|(?:, [0-9]+)*)")


def tidy(text: str, column: str) -> str:
    """Lower case, without accents or spare spaces."""
    if len(text) > MAX_TEXT:
        raise Unreadable(f"The {column} cannot be longer than {MAX_TEXT} characters.", column)
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", re.sub("[–—−]", "-", text)))
    return " ".join(text.lower().split())


def quoted(text: str) -> str:
    return f"“{text.strip()[:40]}”"


def read_pocket(text: str, double_zero: bool, column: str) -> str:
    pocket = text[1] if len(text) == 2 and text[0] == "0" != text[1] else text
    if pocket not in WHEELS[double_zero]:
        zeros = "0, 00" if double_zero else "0"
        raise Unreadable(
            f"{quoted(text)} is not a number of this game, which has {zeros} and 1 to 36.", column
        )
    return pocket


def parse_bet(game: Roulette, text: str) -> Bet:
    """Read a bet, or raise `Unreadable`. `str(bet)` reads back as the same bet."""
    return _parse(text, game.double_zero, game.announced_bets)


@lru_cache(maxsize=4096)
def _parse(text: str, double_zero: bool, announced_bets: bool) -> Bet:
    words = tidy(text, "bet")
    if not words:
        raise Unreadable("No bet is given.", "bet")
    if re.fullmatch("[0-9]+,0+", words):
        # It is how a spreadsheet with decimal commas shows a whole number.
        raise Unreadable(f"{quoted(text)} could be one number or a split. Write it like 2 or 0/2.", "bet")
    for pattern, replacement in _REWRITES:
        words = re.sub(pattern, replacement, words).strip()
    if re.search(r"\brow\b(?! column)", words):
        raise Unreadable(f"{quoted(text)} could be a street or a column. Write 4/5/6 or column 2.", "bet")
    words = _NAMES.get(words, words)
    if position := positions(double_zero).get(words) or _position(words, double_zero):
        return bets.plain(position)
    bet = _announced(words)
    if not bet:
        examples = "17, 14/17, 13-18, red, dozen 2" + (", voisins, neighbours 5" if announced_bets else "")
        raise Unreadable(f"{quoted(text)} is not a bet. Write it like {examples} or column 1.", "bet")
    if not announced_bets:
        raise Unreadable(f"{quoted(text)} is an announced bet, and this game takes none.", "bet")
    return bet


def _position(words: str, double_zero: bool) -> Position | None:
    """The kind of bet may be named before or after its numbers, and must agree with them."""
    kinds, rest = [_KINDS[name] for name in _KIND.findall(words)], _KIND.sub("|", words).strip("| ")
    if kinds and kinds[0] in ("column", "dozen") and re.fullmatch("[123]|1st|2nd|3rd", rest):
        rest = f"{kinds[0]} {rest[0]}"
    text = _NAMES.get(rest, rest)
    position = positions(double_zero).get(text) or _inside(text, double_zero, named=bool(kinds))
    for kind in kinds:
        if position and kind != position.kind:
            raise Unreadable(f"{quoted(rest)} is {_a(position.kind)}, not {_a(kind)}.", "bet")
    return position


def _a(kind: str) -> str:
    return f"an {kind}" if kind == "even chance" else f"a {kind}"


def _inside(figures: str, double_zero: bool, *, named: bool) -> Position | None:
    if not _INSIDE.fullmatch(figures):
        return None
    numbers = [read_pocket(figure, double_zero, "bet") for figure in re.findall("[0-9]+", figures)]
    if "-" in figures:
        numbers = [numbers[0], *map(str, range(int(numbers[0]) + 1, int(numbers[1]) + 1))]
        if len(numbers) == 1:
            raise Unreadable(f"{quoted(figures)} is not a run of numbers. Write it like 13-18.", "bet")
    ends = "/" in figures or (named and "," in figures)
    position = _by_numbers(double_zero, ends=ends).get(tuple(sorted(numbers)))
    if not position:
        raise Unreadable(f"{quoted(figures)} is not a bet: no one chip covers just those numbers.", "bet")
    if (
        not named
        and figures in ("0-2", "0-3")
        and (split := figures.replace("-", "/")) in positions(double_zero)
    ):
        # Every other run whose ends touch is just that split.
        raise Unreadable(f"{quoted(figures)} could be {split} or {position.text}. Write one of those.", "bet")
    return position


@cache
def _by_numbers(double_zero: bool, *, ends: bool) -> dict[tuple[str, ...], Position]:
    """With `ends`, a corner away from zero is also found by its lowest and highest numbers."""
    inside = [position for position in positions(double_zero).values() if position.inside]
    corners = [p for p in inside if ends and p.kind == "corner" and "0" not in p.numbers]
    by_ends = {tuple(sorted(corner.numbers[::3])): corner for corner in corners}
    return by_ends | {tuple(sorted(position.numbers)): position for position in inside}


def _announced(words: str) -> Bet | None:
    if words in bets.SECTIONS:
        return bets.section(words)
    if found := _COMPLETE.fullmatch(words):
        return bets.complete(read_pocket(found[1] or found[2], False, "bet"))
    if found := _NEIGHBOURS.fullmatch(words):
        count = found[2] or found[4] or bets.USUAL_NEIGHBOURS
        reach = _COUNTS.index(count) + 1 if count in _COUNTS else int(count)
        if reach > bets.MOST_NEIGHBOURS:
            raise Unreadable(f"A bet takes 0 to {bets.MOST_NEIGHBOURS} neighbours on each side.", "bet")
        return bets.neighbours(read_pocket(found[1] or found[3], False, "bet"), reach)
    return None
