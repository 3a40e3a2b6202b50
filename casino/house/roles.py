"""Roles, and the groups of them that rules are written in."""

from django.db import models
from django.utils.text import get_text_list


class Role(models.TextChoices):
    CASINO_MANAGER = "casino_manager", "Casino manager"
    DUTY_MANAGER = "duty_manager", "Duty manager"
    PIT_BOSS = "pit_boss", "Pit boss"
    INSPECTOR = "inspector", "Inspector"
    DEALER = "dealer", "Dealer"
    CHIPPER = "chipper", "Chipper"
    CASHIER = "cashier", "Cashier"
    SURVEILLANCE = "surveillance", "Surveillance"
    COUNT_TEAM = "count_team", "Count team"
    AUDITOR = "auditor", "Auditor"
    COMPLIANCE = "compliance_officer", "Compliance officer"
    # Someone from outside, such as a regulator's inspector. They hold no other role.
    VISITOR = "visitor", "Visitor"


Roles = frozenset[str]


def only(*roles: str) -> Roles:
    return frozenset(roles)


VISITORS = only(Role.VISITOR)
# All the staff. A visitor is let in only where a rule names `VISITORS`.
EVERYONE = only(*Role) - VISITORS
STAFF_ROLES = [role for role in Role if role in EVERYONE]
# An auditor reads everything and changes nothing.
WORKERS = EVERYONE - {Role.AUDITOR}
CASINO_MANAGERS = only(Role.CASINO_MANAGER)
MANAGERS = only(Role.CASINO_MANAGER, Role.DUTY_MANAGER)
PIT_STAFF = only(Role.PIT_BOSS, Role.INSPECTOR, Role.DEALER, Role.CHIPPER)
PIT_LEADERS = MANAGERS | {Role.PIT_BOSS}
PIT_DESK = PIT_LEADERS | {Role.INSPECTOR}
COMPLIANCE = only(Role.COMPLIANCE)
OVERSIGHT = MANAGERS | COMPLIANCE | {Role.SURVEILLANCE, Role.AUDITOR}
# Only a casino manager gives these roles, or resets the sign-in of someone who holds one.
SENIOR = MANAGERS | COMPLIANCE
# Those who may see the clicker, and so anything worked out from it.
FLOOR_READERS = OVERSIGHT | PIT_DESK
FLOAT_READERS = FLOOR_READERS | {Role.DEALER, Role.CASHIER}
# Those who may look a player up by name. What a player has bought is for the floor's readers alone.
PLAYER_READERS = FLOOR_READERS | {Role.CASHIER}
RESULT_READERS = OVERSIGHT | {Role.PIT_BOSS}
# They run the cash desk, and with those who oversee it they read its forms.
DESK_STAFF = MANAGERS | {Role.CASHIER}
DESK_READERS = OVERSIGHT | {Role.CASHIER}
SETUP_READERS = MANAGERS | {Role.AUDITOR}


def in_words(roles: Roles) -> str:
    """`casino manager, duty manager or pit boss`."""
    return str(get_text_list([role.label.lower() for role in Role if role in roles], "or"))
