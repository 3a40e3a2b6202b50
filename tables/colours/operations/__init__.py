from tables.colours.operations.owed import name_payee, redeem_colour, top_up_colour
from tables.colours.operations.play import cash_in, mark_up, re_mark
from tables.colours.operations.settings import set_colour_limits, set_colours

__all__ = [
    "cash_in",
    "mark_up",
    "name_payee",
    "re_mark",
    "redeem_colour",
    "set_colour_limits",
    "set_colours",
    "top_up_colour",
]
