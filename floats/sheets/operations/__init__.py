from floats.sheets.operations.closing import write_closing
from floats.sheets.operations.corrections import correct_count
from floats.sheets.operations.counts import count_shift, open_table
from floats.sheets.operations.desk import exchange, issue_float, return_float

__all__ = [
    "correct_count",
    "count_shift",
    "exchange",
    "issue_float",
    "open_table",
    "return_float",
    "write_closing",
]
