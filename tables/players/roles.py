"""Who does what with players."""

from casino.house.models import Staff
from casino.house.roles import (
    COMPLIANCE,
    DESK_STAFF,
    FLOOR_READERS,
    PIT_LEADERS,
    PLAYER_READERS,
    SENIOR,
    Role,
)
from casino.records.slots import SignatureSlot

BOOK_KEEPERS = PLAYER_READERS - {Role.AUDITOR}
AT_THE_CASH_DESK = PIT_LEADERS | {Role.CASHIER}
# A pit boss takes identity details at the table, and has no need to read them again.
IDENTITY_TAKERS = AT_THE_CASH_DESK | COMPLIANCE
IDENTITY_READERS = SENIOR | {Role.CASHIER, Role.AUDITOR}
# On a desk form that reaches a figure to identify. A cashier signs it once details are held.
IDENTITY_CHECK = SignatureSlot("identity_check", "Identity checked by", DESK_STAFF, approval=True)


def sees_tables(staff: Staff) -> bool:
    """A cashier accepts the soft count, and so sees only the cash desk's side of the cash log."""
    return staff.holds(FLOOR_READERS)
