from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, cast

from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Currency, Staff, entries_of, long_date
from casino.house.queries import clock_day
from casino.records.models import Record
from casino.records.queries import in_gaming_days
from casino.refusals import Invalid
from casino.web.fields import AmountField, CurrencyField, PlayerField, ReasonField, RecordField, SignerField
from casino.web.submissions import PageOptions, Submission
from tables.floor.serializers import TableField
from tables.players.queries.play import lately_left, plays
from tables.players.submissions import as_choices
from tables.wins import operations
from tables.wins.models import WinAnswer
from tables.wins.record_types import PIT


class WinCheckSubmission(Submission):
    """Ask the pit whether a player won the chips that they have brought to the cash desk."""

    code, path, title, button = "win-check", "win-checks", "Confirm a win", "Ask the pit"
    operation = operations.ask_about_win
    subject = ("currency",)
    acts_on = ()
    usual = None

    class Input(serializers.Serializer):
        currency = CurrencyField()
        player = PlayerField()
        amount = AmountField(label="Chips brought")
        table = TableField(label="They say it is from", required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        currency = given["currency"]
        return PageOptions(currency=currency, choices={"player": as_choices(lately_left(currency))})

    def after(self, answer: Record) -> str | None:
        return reverse("win-checks")


class WinAnswerSubmission(Submission):
    """Answer the cash desk about a win."""

    code, path, title, button = "win-answer", "win-answers", "Answer on a win", "Sign and answer"
    operation = operations.answer_about_win
    subject = ("question",)
    acts_on = ()

    class Input(serializers.Serializer):
        question = RecordField()
        outcome = serializers.ChoiceField(WinAnswer.Outcome.choices, label="Answer")
        remarks = ReasonField(
            required=False, help_text="The cashier reads this, so give nothing from the clicker."
        )
        signer = SignerField(PIT.roles, label=PIT.label)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        raise Invalid("Choose it under Players, Wins to confirm.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        asked = operations.check_unanswered(given["question"])
        record, currency = asked.record, cast(Currency, asked.record.currency)
        facts = [(record.summary, f"{currency} {currency.show(record.amount or 0)}")]
        since = clock_day(record.happened_at) - timedelta(days=1)
        for play in plays(entries_of(asked.player.main_id) & in_gaming_days(since)):
            show, left = play.currency.show, sum(each.chips_out or 0 for each in play.ratings)
            chips = show(left) if play.ratings else "no chips noted"
            text = f"Bought {play.currency} {show(play.bought)}, and left with {chips}"
            facts.append((f"{', '.join(play.tables)}, {long_date(play.day)}", text))
        return PageOptions(
            player=asked.player, facts=facts if facts[1:] else [*facts, ("Play", "None is noted")]
        )
