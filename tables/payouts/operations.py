"""Saving a checked round."""

from datetime import datetime

from casino.house.models import Staff
from casino.house.roles import Role
from casino.records.issuing import issue
from casino.records.models import Line, Record
from casino.records.operations import OperationContext, Signer, operation
from casino.refusals import Invalid, Refused
from tables.floor.models import Table
from tables.floor.queries import current_scope
from tables.payouts import checking, queries
from tables.payouts.checking import Answer, Round
from tables.payouts.models import CheckedBet, CheckedPart, CheckedRound
from tables.payouts.record_types import CHECKER, CheckedRoundType


@operation(CHECKER.roles)
def save_round(
    ctx: OperationContext,
    *,
    table: Table,
    played: Round,
    dealer: Staff,
    signer: Signer,
    rules: int | None = None,
    at: datetime | None = None,
) -> Record:
    """The answer is worked out again, by the rules in force `at`. `rules` names those the signer saw."""
    in_force = queries.require_rules(table, at)
    if rules not in (None, in_force.row.pk):
        raise Refused(f"The rules or limits of {table} have changed. Check the round again.", field="rules")
    if not dealer.holds(frozenset({Role.DEALER})):
        raise Invalid(f"{dealer} is not a dealer. Name the one who paid.", field="dealer")
    if dealer == signer.staff:
        raise Invalid("Nobody checks their own payout. Someone else must sign.", field="signer")
    answer = checking.check(in_force, played)
    chips = answer.chips
    colour = {chips.colour_value: chips.colour_pieces} if chips.colour_pieces else {}
    return issue(
        ctx,
        CheckedRoundType,
        current_scope(table),
        summary=f"Payout by {dealer} at {table}: {verdict_in_words(answer).lower()}",
        body=_body(answer, played, dealer),
        lines=_lines(answer),
        pieces={"colour": colour, "chips": dict(chips.pieces)},
        currency=table.currency,
        amount=None if answer.whole.irregular else answer.whole.paid,
        signer=signer,
    )


def verdict_in_words(answer: Answer) -> str:
    if answer.difference:
        return f"{answer.verdict.label} by {answer.rules.currency.face(abs(answer.difference))}"
    return answer.verdict.value.capitalize()


def _body(answer: Answer, played: Round, dealer: Staff) -> CheckedRound:
    whole = answer.whole
    return CheckedRound(
        rules=answer.rules.row,
        dealer=dealer,
        dealer_name=str(dealer),
        result=played.result,
        multipliers=played.multipliers,
        dealer_cards=played.dealer_cards,
        terms=answer.terms,
        due=answer.due,
        recorded=answer.recorded,
        returned=None if whole.irregular else whole.returned,
        handed_back=None if whole.irregular else whole.handed_back or None,
        verdict=answer.verdict.value,
        slip=answer.slip,
        notes=whole.irregular or "\n".join(whole.notes),
    )


def _lines(answer: Answer) -> list[Line]:
    bets = [
        CheckedBet(
            bet=wager.bet,
            box=wager.box,
            cards=wager.cards,
            stake=wager.stake,
            insurance=wager.insurance or None,
            even_money=wager.even_money or None,
            sevens=wager.sevens or None,
            action=wager.action or None,
            bought=wager.bought or None,
        )
        for wager in answer.wagers
    ]
    parts = [
        CheckedPart(label=part.label, stake=part.stake, odds=checking.odds_in_words(part), amount=part.amount)
        for part in answer.whole.parts
    ]
    return [*bets, *parts]
