from collections.abc import Mapping, Sequence
from typing import Any

from django.urls import reverse
from django.utils.text import capfirst
from rest_framework import serializers

from casino.house.models import Currency, Staff
from casino.house.roles import MANAGERS, SENIOR
from casino.records.slots import OFFICER
from casino.web.fields import (
    AmountField,
    CurrencyField,
    NearDateField,
    RateField,
    ReasonField,
    RecordField,
    SignerField,
)
from casino.web.submissions import PageOptions, Submission
from office.cash_rules import operations, queries
from office.cash_rules.starting_sets import CHECK_YOUR_LAW, STARTING_SETS
from tables.players.cash_rules import CASH, OTHERS, Action, Window
from tables.players.queries.rules import ThresholdHistory


def _since_field(label: str) -> NearDateField:
    return NearDateField(label=label, required=False, help_text="By default, the present gaming day.")


class RuleSubmission(Submission):
    button = "Sign"
    acts_on = ()
    usual = None

    def after(self, answer: Any) -> str | None:
        return reverse("cash-rules")


class AddCashRuleSubmission(RuleSubmission):
    """Add a rule against money laundering. Other currencies count towards its figure, at their book rates."""

    code, path, title = "cash-rule", "setup/cash-rules", "Add a cash rule"
    operation = operations.add_cash_rule
    subject = ("currency",)

    class Input(serializers.Serializer):
        currency = CurrencyField()
        action = serializers.ChoiceField(Action.choices)
        figure = AmountField()
        at_least = serializers.BooleanField(
            label="The figure itself counts",
            default=True,
            help_text="Otherwise it takes more than the figure.",
        )
        window = serializers.ChoiceField(Window.choices, label="Added up over", default=Window.DAY)
        methods = serializers.ListField(
            child=serializers.CharField(max_length=40),
            label="Methods counted",
            required=False,
            min_length=1,
            max_length=100,
            help_text=f"“{CASH}”, “{OTHERS}”, or methods by name. By default, cash.",
        )
        chips_only = serializers.BooleanField(label="Only chips and front money count", default=False)
        days_to_file = serializers.IntegerField(
            required=False, help_text="For a report. Blank for no deadline."
        )
        since = _since_field("From")
        cites = ReasonField(
            label="Source",
            required=False,
            help_text="The law or the condition of your licence that asks for it.",
        )
        signer = SignerField(SENIOR, label=OFFICER.label)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        choices = [(each, capfirst(each)) for each in queries.countable()]
        return PageOptions(
            currency=given["currency"], choices={"methods": choices}, initial={"methods": [CASH]}
        )


class AdoptSetSubmission(RuleSubmission):
    """Adopt a starting set of rules. The house must check it against its own law."""

    code, path, title, button = (
        "starting-set",
        "setup/starting-sets",
        "Adopt a starting set",
        "I have checked it",
    )
    operation = operations.adopt_starting_set
    subject = ("starting_set",)

    class Input(serializers.Serializer):
        starting_set = serializers.ChoiceField([(code, each.name) for code, each in STARTING_SETS.items()])
        currency = CurrencyField(
            required=False, help_text="To have its figures in another currency than its own."
        )
        rate = RateField(
            required=False, help_text="What one unit of the set's currency is worth in that one."
        )
        since = _since_field("From")
        signer = SignerField(MANAGERS, label="Manager")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        chosen, converting = STARTING_SETS[given["starting_set"]], {"currency", "rate"}
        is_held = Currency.objects.filter(code=chosen.currency).exists()
        return PageOptions(
            heading=f"Starting set · {chosen.name}",
            facts=[("What it does", chosen.in_short), ("Source", chosen.source)],
            warnings=[CHECK_YOUR_LAW],
            folded=converting if is_held else set(),
            needed=set() if is_held else converting,
        )


class EndCashRuleSubmission(RuleSubmission):
    """End a rule that the house added. Earlier days keep it."""

    code, path, title = "end-cash-rule", "setup/cash-rule-ends", "End a cash rule"
    operation = operations.end_cash_rule
    subject = ("rule",)

    class Input(serializers.Serializer):
        rule = RecordField()
        since = _since_field("First day without it")
        reason = ReasonField()
        signer = SignerField(SENIOR, label=OFFICER.label)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        return [(each.form.pk, str(each.form.rule)) for each in ThresholdHistory().added if each.ends is None]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(facts=[("The rule", str(queries.find_rule(given["rule"]).form.rule))])
