from collections.abc import Mapping
from typing import Any

from django.urls import reverse
from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Day, Staff
from casino.house.roles import MANAGERS, PIT_STAFF, STAFF_ROLES, Role
from casino.records.issuing import check_unclaimed
from casino.web.fields import AmountField, CurrencyField, NearDateField, RateField, StaffField
from casino.web.submissions import PageOptions, Submission
from floats.ledger.queries import ONE_DAY, desk_day
from floats.tips import operations, queries
from floats.tips.serializers import TipPointsSerializer


class PointsSubmission(Submission):
    """Give a role, or one person, their points for tips from a gaming day on."""

    code, path, title, button = "tip-points", "setup/tip-points", "Points for tips", "Save"
    operation, Output = operations.set_tip_points, TipPointsSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        role = serializers.ChoiceField(
            [(role.value, role.label) for role in STAFF_ROLES], label="For a role", required=False
        )
        staff = StaffField(PIT_STAFF, label="Or for one person", required=False)
        points = RateField(allow_null=True, help_text="For each hour worked. Blank goes back to the usual.")
        since = NearDateField(
            label="From the gaming day", required=False, help_text="By default, the present one."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(choices={"role": [(r.value, r.label) for r in Role if r in PIT_STAFF | MANAGERS]})

    def after(self, answer: Any) -> str | None:
        return reverse("tips")


class ShareOutSubmission(Submission):
    """Share a period's tips by hours and points. A manager and a witness sign."""

    code, path, title, button = "tip-share-out", "tip-share-outs", "Share out tips", "Work out the shares"
    operation = operations.share_tips
    subject = ("currency",)
    acts_on = ()

    class Input(serializers.Serializer):
        currency = CurrencyField()
        since = NearDateField(
            label="First day", required=False, help_text="By default, the first not yet shared."
        )
        until = NearDateField(label="Last day")
        unit = AmountField(
            label="Round each share down to", required=False, help_text="The rest is carried forward."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        currency = given["currency"]
        check_unclaimed(operations.claim_for(currency))
        since, unfinished = queries.first_unshared_day(currency), Day.objects.filter(signed_off=None)
        first_open = unfinished.filter(date__gte=since).values_list("date", flat=True).first()
        until = max(since, min(filter(None, [first_open, desk_day(timezone.now())])) - ONE_DAY)
        return PageOptions(
            facts=[
                (
                    "Pool up to the last day",
                    f"{currency} {currency.show(queries.pool_until(until, currency))}",
                )
            ],
            currency=currency,
            initial={"since": since, "until": until, "unit": currency.plain(operations.usual_unit(currency))},
        )
