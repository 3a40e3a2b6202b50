from office.setup.operations.games import confirm_pay_table
from tests.whole.roles import EVERYONE, MANAGERS

SUBMISSIONS = [("confirm-pay-table", "setup/pay-table-confirmations", MANAGERS)]
PAGES = {}
API = {"confirmed-pay-tables/": EVERYONE}


def dress(tour):
    confirm_pay_table(tour.pit.house.act, built_in="russian-poker")


def subjects(tour):
    return {"confirm-pay-table": {"built_in": "pontoon"}}
