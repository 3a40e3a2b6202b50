"""One way to read a table, as people and their spreadsheets save it, and one to write it. No Django.

A reader declares a `Layout`, asks an `Importer` for its `Table`, and says what it makes of each `SheetRow`.
"""

from casino.tabular.header import Header
from casino.tabular.importer import Importer
from casino.tabular.layouts import Choices, Layout
from casino.tabular.report import Report
from casino.tabular.sheets import (
    MEGABYTE,
    Bounds,
    Date,
    Figure,
    RawRow,
    Sheet,
    SheetRow,
    Unusable,
    address,
    bare,
    is_date,
    text_of,
    tidy,
)
from casino.tabular.table import LeaveOut, Table

__all__ = [
    "MEGABYTE", "Bounds", "Choices", "Date", "Figure", "Header", "Importer", "Layout", "LeaveOut", "RawRow",
    "Report", "Sheet", "SheetRow", "Table", "Unusable", "address", "bare", "is_date", "text_of",
    "tidy",
]  # fmt: skip
