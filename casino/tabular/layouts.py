"""What a reader declares of its file, and what the user may choose about reading one."""

import codecs
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from casino.tabular.dates import DAY_FIRST, MONTH_FIRST
from casino.tabular.sheets import Bounds, Unusable

COUNT, LEAVE_OUT, IGNORE = "count", "leave_out", "ignore"
MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}
OPTIONS = {"decimal_mark": tuple(MARKS), "date_order": (DAY_FIRST, MONTH_FIRST)}
# The encodings that spreadsheets save.
ENCODINGS = {
    "ascii": "ASCII", "utf-8": "UTF-8", "utf-8-sig": "UTF-8 with BOM", "utf-16": "UTF-16", "utf-32": "UTF-32",
    "utf-16-le": "UTF-16 LE", "utf-16-be": "UTF-16 BE", "cp1252": "Western European", "cp1257": "Baltic",
    "cp1250": "Central European", "cp1251": "Cyrillic", "cp1253": "Greek", "cp1254": "Turkish",
    "cp1255": "Hebrew", "cp1256": "Arabic", "cp874": "Thai", "cp932": "Japanese", "cp949": "Korean",
    "gb18030": "Simplified Chinese", "big5hkscs": "Traditional Chinese",
}  # fmt: skip
OPTIONS |= dict.fromkeys(("hidden_rows", "sum_rows"), (COUNT, LEAVE_OUT))
# Python also has codecs that are no character set, such as `unicode_escape`.
_CHARACTER_SET = re.compile(r"ascii|utf-(?!7)|cp|iso|mac|koi|gb|big5|euc|shift|tis")


@dataclass(frozen=True, kw_only=True)
class Layout:
    # What the file should hold, for messages: "a round log".
    content: str
    # Each column's name, and its headings as `bare` gives them, likeliest first.
    columns: Mapping[str, Sequence[str]]
    # A header has all the columns of any one of these, and whatever `also` adds in words.
    needs: Sequence[Sequence[str]]
    also: str = ""
    amounts: Sequence[str] = ()
    dates: Sequence[str] = ()
    # Columns where the word "total", among others, marks a row of totals.
    labels: Sequence[str] = ()
    # A row that passes the test of any of these columns names something real, so it is no sum or note.
    real: Mapping[str, Callable[[str], object]] = field(default_factory=dict)
    bounds: Bounds = field(default_factory=Bounds)
    most_rows: int | None = None


@dataclass(frozen=True, kw_only=True)
class Choices:
    """Whatever is left blank is taken from the file, and asked if the file leaves it open."""

    sheet: str = ""
    encoding: str = ""
    decimal_mark: str = ""
    date_order: str = ""
    # 0 for a file that has none.
    header_row: int | None = None
    # Like `stake=Einsatz`, `stake=D` or `ignore=Notes`.
    columns: Sequence[str] = ()
    hidden_rows: str = ""
    # Rows that name nothing real, and equal the sum of their neighbours.
    sum_rows: str = ""

    def __post_init__(self) -> None:
        for name, options in OPTIONS.items():
            if getattr(self, name) not in ("", *options):
                raise Unusable(f"The {name.replace('_', ' ')} can be {options[0]} or {options[1]}.", name)
        with suppress(LookupError, ValueError):
            if _CHARACTER_SET.match(codecs.lookup(self.encoding or "ascii").name):
                return
        raise Unusable(f"No encoding is called “{self.encoding[:40]}”. Try utf-8 or cp1252.", "encoding")
