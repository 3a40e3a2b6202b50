"""Currencies, their chips, plaques and notes, and floats."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from casino.house.models import Currency, Denomination, Float, Staff
from casino.records.operations import OperationContext
from casino.refusals import Invalid
from casino.web.api.house import CurrencySerializer, FloatSerializer
from casino.web.fields import AmountField, CurrencyField, FloatField, PiecesField, as_given
from casino.web.submissions import PageOptions
from office.setup import presets, queries
from office.setup.operations import chips
from office.setup.serializers import DenominationField, NumberedDenominationSerializer
from office.setup.submissions.base import SetupSubmission, switch

FIGURES = ("log_from", "flag_above")


def _colour() -> serializers.CharField:
    return serializers.CharField(
        max_length=7,
        required=False,
        allow_blank=True,
        style={"input_type": "color"},
        help_text="Of a chip or a plaque. Screens draw it in this colour.",
    )


class AddCurrency(SetupSubmission):
    """Add a currency with no chips or notes yet. Its code and decimals never change."""

    code, path, title = "add-currency", "setup/currencies", "Add a currency by hand"
    operation, Output, listed_on = chips.add_currency, CurrencySerializer, "setup-chips"
    acts_on = ()

    class Input(serializers.Serializer):
        code = serializers.CharField(max_length=3, help_text="Three letters, like NGN. It never changes.")
        decimals = serializers.IntegerField(
            min_value=0,
            max_value=chips.MAX_DECIMALS,
            help_text="2 if amounts have cents, 0 if they are always whole. It never changes.",
        )
        log_from = AmountField(
            label="Cash log starts at",
            required=False,
            allow_null=True,
            help_text="A player's cash in a day. Your law's figure, or about what USD 3,000 is worth.",
        )
        flag_above = AmountField(
            label="A report is due above",
            required=False,
            allow_null=True,
            help_text="Your law's figure, or about what USD 10,000 is worth.",
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(initial={"decimals": 2}, needed=set(FIGURES))

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Currency:
        """A page sends a figure that is blank. A program may leave it out."""
        currency = data["code"].upper()
        blank = [name for name in FIGURES if name in data and data[name] is None]
        if blank and currency not in presets.PRESETS:
            raise Invalid(f"{currency} has no starting figures for the cash log. Give this.", field=blank[0])
        return chips.add_currency(ctx, **data)


class AddPresetCurrency(SetupSubmission):
    """Add a common currency with its usual chips, plaques and notes."""

    code, path, title = "add-preset-currency", "setup/preset-currencies", "Add a currency"
    operation, Output, listed_on = chips.add_preset_currency, CurrencySerializer, "setup-chips"
    acts_on = ()

    class Input(serializers.Serializer):
        code = serializers.ChoiceField(
            presets.CHOICES, label="Currency", help_text="It comes with its usual chips, plaques and notes."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        had = set(Currency.objects.values_list("code", flat=True))
        return PageOptions(choices={"code": [choice for choice in presets.CHOICES if choice[0] not in had]})


class AddDenomination(SetupSubmission):
    """Add a chip, a plaque or a note to a currency."""

    code, path, title = "add-denomination", "setup/denominations", "Add a chip, plaque or note"
    operation, Output, listed_on = chips.add_denomination, NumberedDenominationSerializer, "setup-chips"
    subject = ("currency",)
    acts_on = ()

    class Input(serializers.Serializer):
        currency = CurrencyField()
        kind = serializers.ChoiceField(Denomination.Kind.choices)
        value = AmountField()
        colour = _colour()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            currency=given["currency"], initial={"kind": Denomination.Kind.CHIP, "colour": presets.BLUE}
        )


class ChangeDenomination(SetupSubmission):
    """Recolour a chip or plaque, or switch a value off. Its `id` is in `denominations`."""

    code, path, title = "change-denomination", "setup/denomination-changes", "Change a chip, plaque or note"
    operation, Output, listed_on = chips.change_denomination, NumberedDenominationSerializer, "setup-chips"
    subject = ("denomination",)
    edits = Denomination

    class Input(serializers.Serializer):
        denomination = DenominationField()
        colour = _colour()
        active = switch("In use", "Switched off, it is no longer offered on forms.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        row = given["denomination"]
        return PageOptions(
            heading=str(row),
            initial={"colour": row.colour or presets.BLUE, "active": row.active},
            omit={"colour"} if row.kind == Denomination.Kind.NOTE else set(),
        )


class AddFloat(SetupSubmission):
    """Add a numbered float with its par."""

    code, path, title = "add-float", "setup/floats", "Add a float"
    operation, Output, listed_on = chips.add_float, FloatSerializer, "setup-floats"
    subject = ("currency",)
    acts_on = ()

    class Input(serializers.Serializer):
        currency = CurrencyField()
        number = serializers.CharField(max_length=20, required=False)
        par = PiecesField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(currency=given["currency"], initial={"number": queries.next_float_number()})


class ChangeFloat(SetupSubmission):
    """Change a float's par, or switch it off. A par is given whole: a value left out has none."""

    code, path, title = "change-float", "setup/float-changes", "Change a float"
    operation, Output, listed_on = chips.change_float, FloatSerializer, "setup-floats"
    subject = ("float",)
    edits = Float

    class Input(serializers.Serializer):
        float = FloatField()
        par = PiecesField(
            required=False, help_text="The float reaches a new par at its next closing exchange."
        )
        active = switch("In use")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        row = given["float"]
        par = as_given(row.par(), row.currency.decimals)
        return PageOptions(
            heading=str(row), currency=row.currency, initial={"par": par, "active": row.active}
        )
