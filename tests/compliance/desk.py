"""Plays the compliance officer's forms through the operations, in few words."""

from decimal import Decimal

from casino.house.roles import Role
from office.cash_rules.operations import add_cash_rule, adopt_starting_set
from office.suspicions.operations.register import decide_on_suspicion, report_suspicion
from tables.wins.operations import answer_about_win, ask_about_win

OFFICER = "751"


def hire_officer(pit, number=OFFICER, *roles):
    return pit.house.add_person(number, Role.COMPLIANCE, *roles)


def add_rule(pit, action, figure, currency="USD", **terms):
    given = {"action": action, "currency": pit.house.currencies[currency], "figure": Decimal(figure)}
    return add_cash_rule(pit.act("601"), signer=pit.signer("601"), **given, **terms)


def adopt(pit, code, **terms):
    return adopt_starting_set(pit.act("601"), starting_set=code, signer=pit.signer("601"), **terms)


def ask(pit, player, amount=4000, by="401"):
    usd = pit.house.currencies["USD"]
    return ask_about_win(pit.act(by), player=player, currency=usd, amount=Decimal(amount))


def answer(pit, question, outcome="confirmed", by="101"):
    return answer_about_win(pit.act(by), question=question, outcome=outcome, signer=pit.signer(by))


def report(pit, grounds="Asked how to stay under the figure.", by="401", **more):
    return report_suspicion(pit.act(by), grounds=grounds, signer=pit.signer(by), **more)


def decide(pit, suspicion, outcome="reported", by=OFFICER, reasons="It fits no source of funds.", **more):
    given = {"reference": "FIU-7"} if outcome == "reported" else {}
    given |= {"suspicion": suspicion.pk, "outcome": outcome, "reasons": reasons, **more}
    return decide_on_suspicion(pit.act(by), signer=pit.signer(by), **given)
