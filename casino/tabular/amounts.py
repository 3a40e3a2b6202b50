"""Amounts as spreadsheets write them: `1.250,00 €`, `($7.50)`, `−10`. What could mean two is refused."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from casino.rules.money import BadAmount, to_minor
from casino.tabular.currencies import SIGN
from casino.tabular.sheets import Figure, is_date, tidy

_CURRENCY = f"{SIGN}|[A-Z]{{3}}"
_SIMPLE = re.compile(r"(-?[0-9]{1,9})(?:\.([0-9]{1,2}))?")
_SHAPE = re.compile(
    rf"(?P<before>[-+( ]*)(?P<first>{_CURRENCY})?(?P<between>[-+( ]*)"
    r"(?P<digits>[.,]?[0-9](?:[0-9., ']*[0-9])?)(?:[.,]-(?= |$))?(?P<power>[eE][-+]?[0-9]{1,2})?"
    rf"(?P<after>[-) ]*)(?P<last>{_CURRENCY})?(?P<end>[-) ]*)"
)
# How an accounting format draws zero.
_DASH = re.compile(rf"(?:{_CURRENCY})? ?- ?(?:{_CURRENCY})?")
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
_LOOKALIKES = str.maketrans("−–—‐’", "----'")
# Thousands come in threes, or in India's twos before the last three.
_WHOLE = r"[0-9]*|[1-9][0-9]{{0,2}}(?P<group>[{0} '])(?:(?:[0-9]{{3}}(?P=group))*|(?:[0-9]{{2}},)+)[0-9]{{3}}"
_BY_MARK = {
    mark: re.compile(rf"(?P<whole>{_WHOLE.format(other)})(?:[{mark}](?P<fraction>[0-9]+))?")
    for mark, other in (".,", ",.")
}
_LONGEST = 60
# Far below any minor unit: what is left over when a program adds binary fractions.
_NOISE = Decimal("1e-9")


class Ambiguous(BadAmount):
    """Stating the decimal mark would settle it."""


class Amounts:
    """Reads the amounts of one file into minor units.

    `stated` is the decimal mark that the user named, `shown` the one that the file's other amounts use, and
    `usual` the house's.
    """

    def __init__(self, *, stated: str | None = None, shown: str | None = None, usual: str | None = None):
        self.stated, self.shown, self.note = stated, shown or usual, ""
        self._whose = "as in the rest of the file" if shown else "as the house writes them"

    def read(self, cell: str, decimals: int) -> tuple[int, str]:
        """The amount, and the currency sign that it carried.

        >>> Amounts().read("(1.250,50 €)", 2)
        (-125050, '€')
        """
        if isinstance(cell, Figure):
            number, _, sign = cell.partition(" ")
            return _minor(Decimal(number), decimals), sign
        if (simple := _SIMPLE.fullmatch(cell)) and self.stated != "," and len(simple[2] or "") <= decimals:
            return int(simple[1] + (simple[2] or "").ljust(decimals, "0")), ""
        text = _plain(cell)
        if _DASH.fullmatch(text):
            return 0, text.strip("- ")
        if is_date(cell) or is_date(text):
            raise BadAmount(f"A spreadsheet has turned this amount into the date {cell[:30]}. Type it again.")
        shape = _SHAPE.fullmatch(text)
        signs = "".join(shape.group("before", "between", "after", "end")).replace(" ", "") if shape else ""
        readings = _readings(shape["digits"]) if shape else {}
        if not shape or not readings or signs not in _SIGNS or (shape["first"] and shape["last"]):
            raise BadAmount(f"“{cell[:40]}” is not an amount. Write it like 1250.50.")
        if shape["power"]:
            # No thousands are marked before an exponent, so the smaller reading is the one meant.
            amount = _raised(min(readings.values()), int(shape["power"][1:]), text)
        else:
            amount = self._choose(readings, text, decimals)
        return _SIGNS[signs] * _minor(amount, decimals), shape["first"] or shape["last"] or ""

    def _choose(self, readings: dict[str, Decimal], text: str, decimals: int) -> Decimal:
        if self.stated:
            if self.stated not in readings:
                raise BadAmount(f"“{text}” does not have “{self.stated}” as its decimal mark.")
            return readings[self.stated]
        low, high = min(readings.values()), max(readings.values())
        if low == high:
            return low
        # Three decimals are believed only of a currency that has three.
        if self.shown and (readings[self.shown] == high or decimals == 3):
            self.note = f"Amounts are read with “{self.shown}” as the decimal mark, {self._whose}."
            return readings[self.shown]
        raise Ambiguous(
            f"“{text}” is ambiguous: it could mean {high:f} or {low.normalize():f}. "
            "Write it without a thousands separator, or state the file's decimal mark."
        )


def mark_shown(cells: Iterable[str]) -> str | None:
    """The decimal mark of these amounts, if some can be read in one way only and all of those agree."""
    marks: set[str] = set()
    for cell in cells:
        shape = None if isinstance(cell, Figure) else _SHAPE.fullmatch(_plain(cell))
        if shape and len(readings := _readings(shape["digits"])) == 1:
            marks.update(readings)
    return marks.pop() if len(marks) == 1 else None


def _plain(cell: str) -> str:
    text = " ".join(tidy(cell).split())
    # Only spaces and wide forms are folded: `10²` must not become 102.
    text = "".join(unicodedata.normalize("NFKC", c) if c >= "\uff00" else c for c in text[: _LONGEST + 1])
    return text.translate(_LOOKALIKES) if len(text) <= _LONGEST else ""


def _readings(digits: str) -> dict[str, Decimal]:
    """What the digits mean under each decimal mark that fits them."""
    return {
        mark: Decimal(f"0{re.sub('[^0-9]', '', found['whole'])}.{found['fraction'] or ''}")
        for mark, pattern in _BY_MARK.items()
        if (found := pattern.fullmatch(digits))
    }


def _raised(amount: Decimal, power: int, text: str) -> Decimal:
    raised = amount.scaleb(power)
    if int(raised.as_tuple().exponent) > 0:
        raise BadAmount(f"A spreadsheet has shortened this amount to {text}. Write out all its digits.")
    return raised


def _minor(amount: Decimal, decimals: int) -> int:
    if amount.is_finite() and amount.adjusted() < 16 and abs(amount - round(amount, decimals)) < _NOISE:
        amount = round(amount, decimals)
    return to_minor(amount, decimals)
