from casino.house.roles import PLAYER_READERS
from casino.records.record_types import NoteType
from casino.records.slots import OFFICER
from tables.players.models import CashRule, CashRuleEnd


class RuleFormType(NoteType):
    register = "Cash rules"
    readers = PLAYER_READERS
    slots = (OFFICER,)


class CashRuleType(RuleFormType):
    code = "cash_rule"
    title = "Cash rule"
    body = CashRule
    amount_label = "Figure"
    instead_of_void = "End it, under Cash rules."


class CashRuleEndType(RuleFormType):
    code = "cash_rule_end"
    title = "End of a cash rule"
    body = CashRuleEnd
    instead_of_void = "Add the rule again."
