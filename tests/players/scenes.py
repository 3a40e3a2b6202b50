from decimal import Decimal

from casino.records.players import NewPlayer
from floats.tills.operations import deals
from tables.players.operations import bars, cash, play
from tests.pit import DAY
from tests.players.desk import Desk
from tests.records.scenes import scene

AT_ONCE = {"rating", "cash_out", "desk_buy_in", "cash_filing", "seating"}


def _at_the_desk(pit):
    pit.start_day()
    return {"player": NewPlayer("Wong"), "currency": pit.house.currencies["USD"], "amount": Decimal(12_000)}


@scene
def seating(pit):
    pit.open("AR1")
    return play.sit_down, {"table": "AR1", "player": Desk(pit).add("Wong"), "chips_in": Decimal(500)}


@scene
def exclusion_void(pit):
    wong = Desk(pit).bar(NewPlayer("Wong"), "self_excluded")
    return bars.void_exclusion, {"player": wong, "reason": "His brother", "signer": pit.signer("601")}


@scene
def rating(pit):
    pit.open("AR1")
    wong = Desk(pit).add("Wong")
    pit.click("AR1", 500, player=wong)
    return play.rate, {"table": "AR1", "player": wong, "chips_out": Decimal(700), "average_bet": Decimal(25)}


@scene
def cash_out(pit):
    return deals.cash_out, _at_the_desk(pit)


@scene
def desk_buy_in(pit):
    return deals.desk_buy_in, _at_the_desk(pit)


@scene
def cash_filing(pit):
    wong = Desk(pit).add("Wong")
    Desk(pit).cash_out(wong, 12_000)
    figures = {"cash_in": Decimal(0), "cash_out": Decimal(12_000), "reference": "R-1"}
    return cash.mark_filed, {"player": wong, "day": DAY, "currency": pit.house.currencies["USD"], **figures}
