from decimal import Decimal

from tables.colours import queries
from tables.colours.operations import debts, markers
from tests.colours.wheel import Wheel
from tests.records.scenes import scene

AT_ONCE = {"colour_mark_up", "colour_re_mark", "colour_cash_in", "colour_top_up", "colour_redemption"}


@scene
def colour_mark_up(pit):
    pit.open("AR1")
    return markers.mark_up, {"table": "AR1", "colour": "red", "value": Decimal(5), "amount": Decimal(200)}


@scene
def colour_re_mark(pit):
    pit.open("AR1")
    Wheel(pit).mark("red", 1)
    return markers.re_mark, {"table": "AR1", "colour": "red", "value": Decimal(5), "pieces": 40}


@scene
def colour_cash_in(pit):
    pit.open("AR1")
    Wheel(pit).mark("red", 5)
    return markers.cash_in, {"table": "AR1", "colour": "red", "pieces": 37, "short": 3}


@scene
def colour_top_up(pit):
    pit.open("AR1")
    Wheel(pit).leave_short("red", 5, 3)
    return debts.top_up_colour, {"table": "AR1", "colour": "red"}


@scene
def colour_redemption(pit):
    pit.open("AR1")
    Wheel(pit).leave_short("red", 5, 3)
    return debts.redeem_colour, {"debt": queries.owed().get(), "pieces": 2, "way": "desk"}
