"""The cash desk asks the pit to confirm a win, and the pit answers. Neither holds a payment up."""

from decimal import Decimal

from casino.house.models import Currency
from casino.house.queries import positive
from casino.house.roles import DESK_STAFF, PIT_LEADERS
from casino.records import notices, players
from casino.records.issuing import NO_SHIFT, issue
from casino.records.models import Record
from casino.records.operations import OperationContext, Signer, operation
from casino.records.players import Someone
from casino.refusals import Invalid, Refused
from tables.floor.models import Table
from tables.wins import queries
from tables.wins.models import WinAnswer, WinCheck
from tables.wins.record_types import PIT, WinAnswerType, WinCheckType

WIN_CHECK = "win_check"


@operation(DESK_STAFF)
def ask_about_win(
    ctx: OperationContext, *, player: Someone, currency: Currency, amount: Decimal, table: Table | None = None
) -> Record:
    chips, person = positive(amount, currency), players.named(player, at="the cash desk")
    source = f" from {table}" if table else ""
    record = issue(
        ctx,
        WinCheckType,
        NO_SHIFT,
        summary=f"Did {person} take these chips{source or ' from the tables'}?",
        body=WinCheck(player=person, claimed_at=table),
        currency=currency,
        amount=chips,
    )
    text = (
        f"{person} is at the cash desk with {currency} {currency.show(chips)} in chips{source}. Is it a win?"
    )
    notices.alert(WIN_CHECK, text, to=PIT_LEADERS, record=record)
    return record


@operation(PIT.roles)
def answer_about_win(
    ctx: OperationContext, *, question: Record, outcome: str, signer: Signer, remarks: str = ""
) -> Record:
    """Whoever asked is told."""
    asked = check_unanswered(question)
    if signer.staff == question.author:
        raise Refused(f"{signer.staff} asked this. Someone from the pit answers it.", field="signer")
    body = WinAnswer(
        question=question, player=asked.player, outcome=WinAnswer.Outcome(outcome), remarks=remarks.strip()
    )
    summary = f"{question}, {asked.player}: {body.get_outcome_display().lower()}"
    record = issue(ctx, WinAnswerType, NO_SHIFT, summary=summary, body=body, signer=signer)
    for alert in notices.open_notices().filter(kind=WIN_CHECK, record=question):
        notices.end(alert, by=signer.staff)
    notices.alert(WIN_CHECK, f"{summary}. {body.remarks}".strip(), to=question.author, record=record)
    return record


def check_unanswered(question: Record) -> WinCheck:
    if (asked := queries.questions().filter(record=question).first()) is None:
        raise Invalid("That is not a win check. Choose one under Wins to confirm.", field="question")
    if answer := queries.answer_to(question):
        raise Refused(f"{answer.record.author_name} has already answered {question}.")
    return asked
