from collections.abc import Mapping, Sequence
from typing import Any

from django.urls import reverse
from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Staff, long_date
from casino.web.fields import CurrencyField, NearDateField, RateField
from casino.web.submissions import PageOptions, Submission
from floats.ledger.queries import desk_day
from floats.tax import operations, queries
from floats.tax.models import TaxRule
from floats.tax.serializers import MAX_BANDS, BandsField, TaxRuleSerializer


class TaxRuleSubmission(Submission):
    """Enter a gaming tax. Given a tax's name again, it holds from `since` until any later rule."""

    code, path, title, button = "tax-rule", "setup/tax-rules", "Tax rule", "Save"
    operation, Output = operations.set_tax_rule, TaxRuleSerializer
    subject = ("currency",)
    acts_on = ()

    class Input(serializers.Serializer):
        currency = CurrencyField()
        name = serializers.CharField(max_length=40, help_text="To change a tax, give its name again.")
        period = serializers.ChoiceField(TaxRule.Period.choices, label="A return for each")
        since = NearDateField(
            label="First day", help_text="Of its first period. Weeks begin on that weekday."
        )
        rate = RateField(label="Rate, %", help_text="On all the win, or on all above the bands.")
        days_to_pay = serializers.IntegerField(label="Days to pay", help_text="After a period’s last day.")
        deducts_adjustments = serializers.BooleanField(
            label="Disputes and colours paid at the desk are deducted", required=False
        )
        carries_losses = serializers.BooleanField(label="Losses are carried forward", required=False)
        all_currencies = serializers.BooleanField(
            label="Tables in other currencies count, at the book rates", default=True
        )
        bands = BandsField(
            required=False, max_length=MAX_BANDS, help_text="Leave these blank for a flat rate."
        )
        until = NearDateField(
            label="Last day", required=False, help_text="Only for a tax that has been abolished."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            facts=[("Pitbook knows no country’s rates", "Take them from your own law or licence.")],
            currency=given["currency"],
            folded={"bands", "until"},
        )

    def after(self, answer: Any) -> str | None:
        return reverse("tax")


class TaxReturnSubmission(Submission):
    """Make a tax's next return, or the amendment that a correction has made due. A manager signs it."""

    code, path, title, button = "tax-return", "tax-returns", "Tax return", "Go on to sign"
    operation = operations.make_tax_return
    subject = ("tax",)
    acts_on = ()

    class Input(serializers.Serializer):
        tax = serializers.CharField(max_length=40, help_text="Its name.")

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [(each, each) for each in queries.rules_by_name()]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        standing = operations.next_due(given["tax"], desk_day(timezone.now()))
        period, currency = standing.period, standing.period.rule.currency
        return PageOptions(
            heading=f"{period.rule}: {'amendment' if standing.made else 'return'}",
            facts=[
                ("Period", str(period)),
                ("To pay", f"{currency} {currency.show(standing.to_pay or 0)}"),
                ("Due on", long_date(period.due_on)),
            ],
            warnings=["Pitbook files nothing. Print the signed return, and file it yourself."],
        )
