"""Reading bets, results and multipliers as a log or a person writes them."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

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
NO_SPIN = "no spin"
CANCELLED = "cancelled"
_VOID = {
    "no spin": NO_SPIN,
    "no-spin": NO_SPIN,
    "nospin": NO_SPIN,
    "cancelled": CANCELLED,
    "canceled": CANCELLED,
}
_MULTIPLIER = re.compile(r"([0-9]{1,2})x([0-9]{1,6})")


class Outcome(NamedTuple):
    """`result` is a pocket, "no spin" or "cancelled". `multiplier` is the winning number's, or 0."""

    result: str
    multiplier: int = 0
    irregular: str = ""

    @property
    def void(self) -> bool:
        return self.result in (NO_SPIN, CANCELLED)


def parse_bet(game: Roulette, text: str) -> Bet:
    """Read a bet, or raise `Unreadable`. `str(bet)` reads back as the same bet."""
    return _parse_bet(text, game.double_zero, game.announced_bets)


def parse_outcome(game: Roulette, result: str, multipliers: str = "") -> Outcome:
    """Read a result, with the multipliers if the game has them, or raise `Unreadable`."""
    outcome = _parse_result(game, result)
    if not (game.most_multiplied and multipliers) or outcome.void or outcome.irregular:
        return outcome
    return _multiplied(game, outcome.result, multipliers)


def parse_multipliers(game: Roulette, text: str) -> tuple[tuple[str, int], ...]:
    """Read `17x100 5x50` as (pocket, multiplier) pairs, without judging them by the game's range."""
    pairs = []
    for word in (
        re.sub(" ?[x×] ?", "x", tidy(text, "multipliers")).replace(",", " ").replace(";", " ").split()
    ):
        found = _MULTIPLIER.fullmatch(word)
        if not found:
            message = f"{quoted(text)} is not clear as multipliers. Write them like 17x100 5x50."
            raise Unreadable(message, "multipliers")
        pairs.append((read_pocket(found[1], game.double_zero, "multipliers"), int(found[2])))
    return tuple(pairs)


def drawn(game: Roulette, text: str) -> list[str]:
    """The numbers in a result: one, or the three cards."""
    shape = r"[0-9]+(?:(?:,? [0-9]+){2})?" if game.drawn_from_cards else "[0-9]+"
    if not re.fullmatch(shape, words := tidy(text, "result")):
        cause = f"{quoted(text)} is not a result." if words else "No result is given."
        cards = " the three cards," if game.drawn_from_cards else ""
        raise Unreadable(f"{cause} Give the winning number,{cards} “no spin” or “cancelled”.", "result")
    return [read_pocket(word, game.double_zero, "result") for word in words.replace(",", "").split()]


def read_pocket(text: str, double_zero: bool, column: str) -> str:
    pocket = text[1] if len(text) == 2 and text[0] == "0" != text[1] else text
    if pocket not in WHEELS[double_zero]:
        zeros = "0, 00" if double_zero else "0"
        raise Unreadable(
            f"{quoted(text)} is not a number of this game, which has {zeros} and 1 to 36.", column
        )
    return pocket


def tidy(text: str, column: str) -> str:
    """Lower case, without accents or spare spaces."""
    if len(text) > MAX_TEXT:
        raise Unreadable(f"The {column} cannot be longer than {MAX_TEXT} characters.", column)
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", re.sub("[–—−]", "-", text)))
    return " ".join(text.lower().split())


def quoted(text: str) -> str:
    return f"“{text.strip()[:40]}”"


@lru_cache(maxsize=4096)
def _parse_bet(text: str, double_zero: bool, announced_bets: bool) -> Bet:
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


@lru_cache(maxsize=4096)
def _parse_result(game: Roulette, text: str) -> Outcome:
    if void := _VOID.get(tidy(text, "result")):
        return Outcome(void)
    numbers = drawn(game, text)
    fault = (
        "One card was drawn twice, and the pack has one of each." if len({*numbers}) < len(numbers) else ""
    )
    return Outcome(numbers[len(numbers) // 2], irregular=fault)


@lru_cache(maxsize=1024)
def _multiplied(game: Roulette, pocket: str, text: str) -> Outcome:
    pairs = parse_multipliers(game, text)
    return Outcome(pocket, dict(pairs).get(pocket, 0), _broken_rule(game, pairs))


def _broken_rule(game: Roulette, pairs: tuple[tuple[str, int], ...]) -> str:
    if len(dict(pairs)) < len(pairs):
        return "One number carries two multipliers."
    if len(pairs) > game.most_multiplied:
        return f"{len(pairs)} numbers carry a multiplier, and the most is {game.most_multiplied}."
    low, high = game.lowest_multiplier, game.highest_multiplier
    for pocket, multiplier in pairs:
        if not low <= multiplier <= high:
            return f"{pocket} carries {multiplier}×, and multipliers run from {low}× to {high}×."
    return ""
