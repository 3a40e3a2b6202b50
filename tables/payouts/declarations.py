from casino.house.roles import FLOOR_READERS, PIT_DESK, Role
from casino.records.places import Place
from casino.records.registry import Form
from tables.payouts.models import CheckedBet, CheckedPart, CheckedRound

# A check that is not saved tells nothing about the house's money, so a dealer may practise on it.
CHECK_USERS = FLOOR_READERS | {Role.DEALER}
# The pit reads saved checks, so surveillance saves none: its findings are closed to the pit.
CHECKER = Place("checker", "Checked by", PIT_DESK, approval=True)


class CheckedRoundForm(Form):
    code = "checked_round"
    title = "Payout check"
    register = "Payout checks"
    readers = FLOOR_READERS
    body = CheckedRound
    lines = (CheckedBet, CheckedPart)
    parts = {"colour": "Colour to hand over", "chips": "Chips to hand over"}
    amount_label = "Winnings due"
    places = (CHECKER,)
    has_blank = False
    instead_of_void = None
