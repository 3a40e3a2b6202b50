"""Roles and their groups, written out from the procedures and not read from the code."""

CM, DM, PB, IN, DE = "casino_manager", "duty_manager", "pit_boss", "inspector", "dealer"
CH, CA, SU, CT, AU = "chipper", "cashier", "surveillance", "count_team", "auditor"
CO, VI = "compliance_officer", "visitor"

PUBLIC = None
MANAGERS = {CM, DM}
# All the staff. A visitor is not one of them.
EVERYONE = {CM, DM, PB, IN, DE, CH, CA, SU, CT, AU, CO}
WORKERS = EVERYONE - {AU}
LEADERS = MANAGERS | {PB}
DESK = LEADERS | {IN}
OVERSIGHT = MANAGERS | {SU, AU, CO}
RESULTS = OVERSIGHT | {PB}
FLOATS = RESULTS | {IN, DE, CA}
SETUP = MANAGERS | {AU}
