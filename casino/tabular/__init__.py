"""The one reader of CSV files and workbooks, as people and their spreadsheets save them. No Django."""

from casino.tabular.amounts import Amounts, mark_shown
from casino.tabular.cells import Date, Figure, address, bare, is_date, tidy
from casino.tabular.reading import open_sheets
from casino.tabular.sheets import Bounds, Broken, Record, Sheet, Unusable

__all__ = [
    "Amounts",
    "Bounds",
    "Broken",
    "Date",
    "Figure",
    "Record",
    "Sheet",
    "Unusable",
    "address",
    "bare",
    "is_date",
    "mark_shown",
    "open_sheets",
    "tidy",
]
