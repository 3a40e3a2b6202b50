from decimal import Decimal

from office.cash_rules import operations as rules
from office.suspicions.operations import register
from tables.wins import operations as wins
from tests.compliance import desk
from tests.players.desk import Desk
from tests.records.scenes import scene

AT_ONCE = {"cash_rule", "cash_rule_end", "win_check", "win_answer", "suspicion", "suspicion_decision"}


@scene
def cash_rule(pit):
    terms = {"action": "identify", "currency": pit.house.currencies["USD"], "figure": Decimal(3000)}
    return rules.add_cash_rule, {**terms, "signer": pit.signer("601")}


@scene
def cash_rule_end(pit):
    rule = desk.add_rule(pit, "identify", 3000)
    return rules.end_cash_rule, {"rule": rule, "reason": "Repealed", "signer": pit.signer("601")}


@scene
def win_check(pit):
    chips = {"currency": pit.house.currencies["USD"], "amount": Decimal(4000)}
    return wins.ask_about_win, {"player": Desk(pit).add("Wong"), **chips}


@scene
def win_answer(pit):
    question = desk.ask(pit, Desk(pit).add("Wong"))
    return wins.answer_about_win, {"question": question, "outcome": "confirmed", "signer": pit.signer("601")}


@scene
def suspicion(pit):
    desk.hire_officer(pit)
    given = {"grounds": "Small notes, no play.", "player": Desk(pit).add("Wong"), "signer": pit.signer("601")}
    return register.report_suspicion, given


@scene
def suspicion_decision(pit):
    desk.hire_officer(pit)
    given = {
        "suspicion": desk.report(pit).pk,
        "outcome": "reported",
        "reasons": "No source.",
        "reference": "7",
    }
    return register.decide_on_suspicion, {**given, "signer": pit.signer(desk.OFFICER)}, desk.OFFICER
