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
AS_TEXT = "Format the column as Text and type it again."
_WHOLE_NUMBER = re.compile(r"([0-9]+)[.,]0{1,2}")
# A spreadsheet's errors, also in German, French and Spanish, and a column too narrow for its figure.
ERROR = re.compile(r"#(?:N/[AD]|NV|DIV/0!?|[¡¿]?[A-ZÑ_]+[!?]|NOT CALCULATED|#{2,})|Err:[0-9]{3}", re.I)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


class Figure(str):
    """A workbook's number, written with a point and no thousands separator."""

    # What its format draws beside the digits: a currency's sign, or zeros like `0000`.
    drawn = ""

    @property
    def padded(self) -> str:
        return self.zfill(self.drawn.count("0"))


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


def text_of(cell: str) -> str:
    """A spreadsheet may write the number 17 as `17.00`."""
    text = tidy(cell)
    return whole[1] if text.endswith("0") and (whole := _WHOLE_NUMBER.fullmatch(text)) else text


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


def address(row: int | str, column: int) -> str:
    """Rows count from 1, as in a record, and columns from 0.

    >>> address(7, 2), address(1, 26)
    ('C7', 'AA1')
    """
    letters, rest = "", column + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"
