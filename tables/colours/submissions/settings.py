from collections.abc import Mapping, Sequence
from typing import Any

from rest_framework import serializers

from casino.house.models import Staff
from casino.web.fields import AmountField, CurrencyField
from casino.web.submissions import PageOptions, Submission
from tables.colours import operations
from tables.colours.models import ColourLimits, ColourSet
from tables.colours.operations.settings import LIMITS, check_may_change
from tables.colours.palette import MOST_COLOURS, PARS, Colour
from tables.colours.serializers import ColourLimitsSerializer, ColourSetSerializer
from tables.colours.terms import limits_of, set_of
from tables.floor.models import Game, Table
from tables.floor.serializers import TableField


class ColoursSubmission(Submission):
    """Choose a closed roulette table's colours, and their par."""

    code, path, title, button = "table-colours", "colour-set-changes", "A table's colours", "Save"
    operation = operations.set_colours
    subject = ("table",)
    Output = ColourSetSerializer
    edits = ColourSet

    class Input(serializers.Serializer):
        table = TableField()
        colours = serializers.MultipleChoiceField(
            choices=Colour.choices, help_text=f"Up to {MOST_COLOURS}. With none, it plays cash chips only."
        )
        par = serializers.ChoiceField(PARS, label="Par of each colour")

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [(table.name, table.name) for table in Table.objects.filter(game=Game.ROULETTE, active=True)]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        check_may_change(given["table"])
        colour_set = set_of(given["table"])
        return PageOptions(initial={"colours": colour_set.colours, "par": colour_set.par})


class LimitsSubmission(Submission):
    """Set the value from which a stack is proved, and card roulette's amounts, in one currency."""

    code, path, title, button = "colour-limits", "colour-limit-changes", "Colour limits", "Save"
    operation = operations.set_colour_limits
    subject = ("currency",)
    Output = ColourLimitsSerializer
    edits = ColourLimits

    class Input(serializers.Serializer):
        currency = CurrencyField()
        prove_from = AmountField(label=LIMITS["prove_from"], required=False)
        card_minimum = AmountField(
            label=LIMITS["card_minimum"], required=False, help_text="Pieces that left the table redeem at it."
        )
        card_first_purchase = AmountField(label=LIMITS["card_first_purchase"], required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        currency, limits = given["currency"], limits_of(given["currency"])
        return PageOptions(
            currency=currency, initial={name: currency.plain(getattr(limits, name)) for name in LIMITS}
        )
