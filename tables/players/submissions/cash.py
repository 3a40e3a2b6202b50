from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.urls import reverse
from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Currency, Staff, long_date
from casino.house.queries import clock_day
from casino.records.models import Record, Status, in_effect
from casino.records.record_types import body_of
from casino.refusals import Invalid
from casino.web.fields import (
    AmountField,
    CurrencyField,
    KnownPlayerField,
    PlayerField,
    ReasonField,
    RecordField,
)
from casino.web.submissions import PageOptions, Submission
from tables.players import queries
from tables.players.models import DeskDeal, Rating, Thresholds
from tables.players.operations import cash
from tables.players.serializers import ThresholdsSerializer
from tables.players.settings import Limits
from tables.players.submissions.base import page_about

MOST_OFFERED = 6


class DeskDealSubmission(Submission):
    button = "Save"
    subject = ("currency",)
    carried = ("replaces",)
    on_paper = True
    acts_on = ()
    may_answer_receipt = True

    class Input(serializers.Serializer):
        currency = CurrencyField()
        player = PlayerField()
        amount = AmountField()
        means = serializers.ChoiceField(DeskDeal.Means.choices, label="Paid in", default=DeskDeal.Means.CASH)
        replaces = RecordField(required=False, help_text="One in effect to correct.")
        reason = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        currency = given["currency"]
        if "replaces" not in given:
            return PageOptions(currency=currency, choices={"player": _just_left(currency)}, omit={"reason"})
        record = given["replaces"]
        was = cash.corrected_deal(record, self.operation.name)
        return PageOptions(
            heading=f"Correct {record}",
            facts=[("Was", record.summary), ("Signed by", "a manager and a witness")],
            currency=currency,
            initial={
                "player": was.player_id,
                "means": was.means,
                "amount": record.currency.plain(record.amount),
            }
            if record.currency == currency
            else {"player": was.player_id, "means": was.means},
            needed={"reason"},
            omit={"paper_number", "happened_at"},
        )

    def after(self, answer: Record) -> str | None:
        """The log, where the cashier sees at once whether identity details are needed."""
        if answer.status != Status.IN_EFFECT:
            return None
        return f"{reverse('cash-log')}?day={body_of(answer, DeskDeal).cash_day}"


def _just_left(currency: Currency) -> list[tuple[int, str]]:
    """Those who have lately left a table are the likeliest to come to the window."""
    since = timezone.now() - timedelta(hours=2)
    latest = Rating.objects.filter(in_effect(through="record"), record__currency=currency).order_by("-pk")
    ratings = latest.select_related("record", "player")[:MOST_OFFERED]
    people = {r.player.main_id: r.player for r in ratings if r.record.happened_at >= since}
    return [(player.pk, str(player)) for player in people.values()]


class CashOutSubmission(DeskDealSubmission):
    """The cash desk pays a player for chips or plaques. Only cash counts in the cash log."""

    code, path, title = "cash-out", "cash-outs", "Cash-out"
    operation = cash.cash_out


class DeskBuyInSubmission(DeskDealSubmission):
    """The cash desk sells chips or plaques, never to a self-excluded player. Only cash is in the cash log."""

    code, path, title = "desk-buy-in", "desk-buy-ins", "Buy-in at the cash desk"
    operation = cash.desk_buy_in


class FilingSubmission(Submission):
    """Mark a report as filed by a person. Pitbook itself files nothing."""

    code, path, title, button = "cash-filing", "cash-filings", "Report filed", "Mark filed"
    operation = cash.mark_filed
    subject = ("player", "day", "currency")
    acts_on = ()

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        day = serializers.DateField(help_text="The clock's gaming day, as in the cash log.")
        currency = CurrencyField()
        cash_in = AmountField(label="Cash in, as reported")
        cash_out = AmountField(label="Cash out, as reported")
        reference = serializers.CharField(
            max_length=80, help_text="The authority's receipt, or your own file number."
        )

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        raise Invalid("Choose the report under Reports due, in the cash log.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        row = cash.to_report(given["player"], given["day"], given["currency"])
        facts = [("Gaming day", long_date(row.day)), ("In the log", row.figures or "Nothing now")]
        page = page_about(given["player"], heading=f"Report filed · {row.person}", facts=facts)
        page.warnings.append("Pitbook sends nothing to any authority. Mark this once you have filed it.")
        if lacks := queries.lacks(row, queries.identities([row.person])):
            page.warnings.append(f"The identity details held lack: {queries.details_in_words(lacks)}.")
        page.currency = row.currency
        page.initial = {name: row.currency.plain(getattr(row, name)) for name in ("cash_in", "cash_out")}
        return page

    def after(self, answer: Record) -> str | None:
        return reverse("cash-log")


class ThresholdsSubmission(Submission):
    """Set a currency's thresholds from the present gaming day on. Null switches one off."""

    code, path, title, button = "cash-thresholds", "setup/cash-thresholds", "Cash log thresholds", "Save"
    operation = cash.set_thresholds
    subject = ("currency",)
    Output = ThresholdsSerializer
    edits = Thresholds

    class Input(serializers.Serializer):
        currency = CurrencyField()
        log_from = AmountField(help_text="A day's cash in, or cash out, of this much or more is logged.")
        flag_above = AmountField(allow_null=True, help_text="More than this is flagged. Blank for never.")
        days_to_file = serializers.IntegerField(
            allow_null=True, help_text="After this, a report is overdue. Blank for never."
        )
        large_from = AmountField(
            label="Large player from", allow_null=True, help_text="Bought, won or lost. Blank for none."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        today = clock_day(timezone.now())
        present = next(each for each in Limits().all_on(today) if each.currency == given["currency"])
        return PageOptions(
            currency=given["currency"],
            facts=[("Applies from", f"{long_date(today)}. Earlier days keep their thresholds.")],
            initial=dict(ThresholdsSerializer(present).data),
        )
