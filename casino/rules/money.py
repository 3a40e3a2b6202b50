"""Amounts as whole numbers of minor units, and how a house writes and reads them."""

import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

# A thousand such amounts still add up inside a 64-bit column.
MAX_MINOR = 10**15
MAX_PIECES = 1_000_000
STACK = 20

# A house names its number format by example: (thousands separator, decimal mark).
NUMBER_FORMATS = {
    "1,234.56": (",", "."),
    "1.234,56": (".", ","),
    "1 234,56": ("\u00a0", ","),
    "1 234.56": ("\u00a0", "."),
    "1'234.56": ("'", "."),
}


class BadAmount(ValueError):
    """Text or a figure that is no exact amount."""


def to_minor(amount: Decimal | int, decimals: int) -> int:
    """Never rounds: an amount finer than the currency is refused."""
    amount = Decimal(amount)
    if not amount.is_finite() or amount.copy_abs() > MAX_MINOR // 10**decimals:
        raise BadAmount(f"That is beyond the largest amount, {MAX_MINOR // 10**decimals:,}.")
    exact = amount.quantize(Decimal(1).scaleb(-decimals))
    if exact != amount:
        raise BadAmount(f"{amount} has more decimals than this currency, which has {decimals or 'none'}.")
    return int(exact.scaleb(decimals))


def to_major(minor: int, decimals: int) -> Decimal:
    return Decimal(minor).scaleb(-decimals)


def plain(minor: int, decimals: int) -> str:
    """For programs: `-413.50`."""
    return f"{to_major(minor, decimals):f}"


def show(minor: int, decimals: int, number_format: str = "1,234.56", *, trim: bool = False) -> str:
    """For people: `−4,312.50`. With `trim`, as a chip is marked: `25`, but `2.50`."""
    separator, mark = NUMBER_FORMATS[number_format]
    whole, fraction = divmod(abs(minor), 10**decimals)
    text = f"{whole:,}".replace(",", separator)
    if decimals and (fraction or not trim):
        text += f"{mark}{fraction:0{decimals}d}"
    return f"−{text}" if minor < 0 else text


def read(text: str, number_format: str = "1,234.56", *, decimals: int = 2) -> Decimal:
    """Read a typed amount by the house's format. Anything that could mean two amounts is refused."""
    separator, mark = NUMBER_FORMATS[number_format]
    typed = re.sub(r"\s+", " ", text.strip()).replace("−", "-").replace("’", "'")
    groups = f"[ {re.escape(separator)}]"
    whole = rf"[0-9]{{1,20}}|[1-9][0-9]{{0,2}}(?:{groups}[0-9]{{3}}){{1,6}}"
    found = re.fullmatch(rf"(-?)({whole})(?:{re.escape(mark)}([0-9]{{1,6}}))?", typed)
    # One or two digits after either mark can only be decimals, whatever the house's format.
    found = found or re.fullmatch(r"(-?)([0-9]{1,20})[.,]([0-9]{1,2})", typed)
    if not found:
        raise BadAmount(f"“{text[:40]}” is not clear as an amount. Write it like {number_format}.")
    sign, digits, fraction = found.groups()
    if fraction and len(fraction) == 3 != decimals and len(digits) <= 3 and int(digits):
        # `1.250` in a house that writes 1,234.56 is far more likely a foreign thousand than 1.25.
        raise BadAmount(f"“{text}” could mean two amounts. Write it like {number_format}.")
    return Decimal(f"{sign}{re.sub('[^0-9]', '', digits)}{'.' + fraction if fraction else ''}")


def variance(difference: int, decimals: int, number_format: str = "1,234.56") -> str:
    """Found less expected, in the one wording used everywhere: `short 5,000` or `over 5,000`."""
    if not difference:
        return "exact"
    return f"{'over' if difference > 0 else 'short'} {show(abs(difference), decimals, number_format)}"


def total(pieces: Mapping[int, int]) -> int:
    """The worth of a count of pieces by value."""
    return sum(value * count for value, count in pieces.items())


def difference(found: Mapping[int, int], expected: Mapping[int, int]) -> dict[int, int]:
    """Found less expected, for each value that differs, largest value first."""
    gaps = {v: found.get(v, 0) - expected.get(v, 0) for v in sorted({*found, *expected}, reverse=True)}
    return {value: gap for value, gap in gaps.items() if gap}


def combined(*counts: Mapping[int, int]) -> dict[int, int]:
    values = sorted({value for count in counts for value in count}, reverse=True)
    return {value: sum(count.get(value, 0) for count in counts) for value in values}


def rounded(amount: Fraction) -> int:
    """To the nearest minor unit, halves away from zero."""
    return int(amount + Fraction(1 if amount >= 0 else -1, 2))


def percent_of(minor: int, percent: Decimal) -> int:
    return rounded(minor * Fraction(percent) / 100)


def hold(win: int | None, drop: int | None) -> Decimal | None:
    """Win as a percentage of drop, to one decimal, halves away from zero. None without a drop."""
    if win is None or not drop:
        return None
    tenths = (2000 * abs(win) + drop) // (2 * drop)
    return Decimal(tenths if win >= 0 else -tenths).scaleb(-1)
