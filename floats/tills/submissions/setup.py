"""The cash desk's settings."""

from collections.abc import Mapping
from typing import Any

from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Staff
from casino.web.fields import AmountField, CurrencyField, RateField
from casino.web.submissions import PageOptions, Submission
from floats.tills.models import MAX_NAME, DeskLimits, Method, Till
from floats.tills.operations import setup
from floats.tills.queries.tills import limits_of
from floats.tills.serializers import (
    DeskLimitsSerializer,
    MethodField,
    MethodSerializer,
    TillField,
    TillSerializer,
)

FEE_HELP = "What the provider charges the house on each payment."


class DeskSetting(Submission):
    button = "Save"
    acts_on = ()

    def after(self, answer: Any) -> str | None:
        return reverse("desk-settings")


class AddTill(DeskSetting):
    """Add a till. It starts empty and closed. Every house has the tills `Main` and `Safe`."""

    code, path, title = "add-till", "setup/tills", "Add a till"
    operation, Output = setup.add_till, TillSerializer

    class Input(serializers.Serializer):
        name = serializers.CharField(max_length=MAX_NAME, help_text="It never changes.")


class ChangeTill(DeskSetting):
    """Switch a till off, once it is empty and closed, or on again."""

    code, path, title = "change-till", "setup/till-changes", "Change a till"
    operation, Output = setup.change_till, TillSerializer
    subject = ("till",)
    edits = Till

    class Input(serializers.Serializer):
        till = TillField()
        active = serializers.BooleanField(label="In use")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(initial={"active": given["till"].active})


class AddMethod(DeskSetting):
    """Add a way to pay other than cash. It has an account of its own."""

    code, path, title = "add-method", "setup/payment-methods", "Add a method of payment"
    operation, Output = setup.add_method, MethodSerializer

    class Input(serializers.Serializer):
        name = serializers.CharField(max_length=MAX_NAME, help_text="It never changes.")
        kind = serializers.ChoiceField(Method.Kind.choices)
        provider = serializers.CharField(
            max_length=MAX_NAME,
            required=False,
            allow_blank=True,
            help_text="A reference is taken once from each provider. By default, the method’s name.",
        )
        fee_percent = RateField(label="Fee, %", required=False, help_text=FEE_HELP)


class ChangeMethod(DeskSetting):
    """Change a method's fee, or switch it off. What is left out stays as it is."""

    code, path, title = "change-method", "setup/payment-method-changes", "Change a method of payment"
    operation, Output = setup.change_method, MethodSerializer
    subject = ("method",)
    edits = Method

    class Input(serializers.Serializer):
        method = MethodField()
        fee_percent = RateField(label="Fee, %", required=False, help_text=FEE_HELP)
        active = serializers.BooleanField(label="In use", required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            initial={"fee_percent": given["method"].fee_percent, "active": given["method"].active}
        )


class SetDeskLimits(DeskSetting):
    """Set the sum above which a manager signs at the desk, and how far a count may be out."""

    code, path, title = "desk-limits", "setup/desk-limits", "Cash desk limits"
    operation, Output = setup.set_desk_limits, DeskLimitsSerializer
    subject = ("currency",)
    edits = DeskLimits

    class Input(serializers.Serializer):
        currency = CurrencyField()
        manager_above = AmountField(
            label="A manager signs above",
            allow_null=True,
            help_text="A buy-in, cash-out, exchange or front money. Blank for never.",
        )
        tolerance = AmountField(
            label="A count may be out by",
            required=False,
            help_text="Beyond this, over or short is an exception.",
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        currency = given["currency"]
        return PageOptions(currency=currency, initial=dict(DeskLimitsSerializer(limits_of(currency)).data))
