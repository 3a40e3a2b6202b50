"""A cell is its text. Those that a workbook holds as a number or a date say so by their type."""

import re
import unicodedata

_MONTH = (
    "(?:jan|feb|f[eé]v|m[aä]r|mrz|apr|a[vb]r|ma[yigj]|mei|ju[nli]|giu|lug|aug|ago|ao[uû]"
    r"|se[pt]|o[ckut]t|nov|d[eéi][cz]|ene|gen)[^\W\d]{0,6}\.?"
)
_DATE = re.compile(
    rf"\d\d?(?:[-/ ]|\. ?){_MONTH}(?:[-/ ]\d+)?|{_MONTH}[-/ ]\d\d?(?:,? \d{{4}})?"
    r"|(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?\.\d\d?\.\d\d)(?:[ T].*)?"
    r"|\d\d?月\d\d?日",
    re.I,
)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


class Figure(str):
    """A workbook's number, written with a point and no thousands separator."""


class Date(str):
    """A workbook's date or time, written year first."""


def tidy(cell: str) -> str:
    """Without what cannot be seen, or the `="…"` and `'` that keep a spreadsheet from changing text."""
    if type(cell) is not str:
        return cell
    text = (cell if cell.isascii() else cell.translate(_INVISIBLE)).strip()
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1].strip()
    return text.removeprefix("'")


def bare(heading: str) -> str:
    """
    >>> bare(" Dealer_Cards "), bare("Staff #")
    ('dealercards', 'staffno')
    """
    plain = unicodedata.normalize("NFKC", heading[:300]).casefold().replace("#", "no")
    return "".join(filter(str.isalnum, plain))


def is_date(cell: str) -> bool:
    """Whether this is a date, or how a spreadsheet writes one. `1/2/23` is left out: it may be a list."""
    return isinstance(cell, Date) or bool(_DATE.fullmatch(cell))


def address(row: int, column: int) -> str:
    """Rows count from 1, as in a record, and columns from 0.

    >>> address(7, 2), address(1, 26)
    ('C7', 'AA1')
    """
    letters, rest = "", column + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"
