"""Who does what with players."""

from casino.house.models import Staff
from casino.house.roles import FLOOR_READERS, MANAGERS, PIT_LEADERS, PLAYER_READERS, Role

BOOK_KEEPERS = PLAYER_READERS - {Role.AUDITOR}
AT_THE_CASH_DESK = PIT_LEADERS | {Role.CASHIER}
# A pit boss takes identity details at the table, and has no need to read them again.
IDENTITY_TAKERS = AT_THE_CASH_DESK
IDENTITY_READERS = MANAGERS | {Role.CASHIER, Role.AUDITOR}


def sees_tables(staff: Staff) -> bool:
    """A cashier accepts the soft count, and so sees only the cash desk's side of the cash log."""
    return staff.holds(FLOOR_READERS)
