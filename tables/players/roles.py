"""Who does what with players."""

from casino.house.roles import MANAGERS, PIT_LEADERS, PLAYER_READERS, Role

BOOK_KEEPERS = PLAYER_READERS - {Role.AUDITOR}
AT_THE_CASH_DESK = PIT_LEADERS | {Role.CASHIER}
# A pit boss takes identity details at the table, and has no need to read them again.
IDENTITY_TAKERS = AT_THE_CASH_DESK
IDENTITY_READERS = MANAGERS | {Role.CASHIER, Role.AUDITOR}
