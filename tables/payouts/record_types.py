from casino.house.roles import FLOOR_READERS, PIT_DESK, Role
from casino.records.record_types import RecordType
from casino.records.slots import SignatureSlot
from tables.payouts.models import CheckedBet, CheckedPart, CheckedRound

# A check that is not saved tells nothing about the house's money, so a dealer may practise on it.
CHECK_USERS = FLOOR_READERS | {Role.DEALER}
# The pit reads saved checks, so surveillance saves none: its findings are closed to the pit.
CHECKER = SignatureSlot("checker", "Checked by", PIT_DESK, approval=True)


class CheckedRoundType(RecordType):
    code = "checked_round"
    title = "Payout check"
    register = "Payout checks"
    readers = FLOOR_READERS
    body = CheckedRound
    lines = (CheckedBet, CheckedPart)
    parts = {"colour": "Colour to hand over", "chips": "Chips to hand over"}
    amount_label = "Winnings due"
    slots = (CHECKER,)
    has_blank = False
    instead_of_void = None
