from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import PLAYER_READERS
from casino.records import journal
from casino.web.api.base import results_of
from casino.web.fields import MoneyField
from casino.web.params import validated
from office.cash_rules import queries
from office.cash_rules.starting_sets import CHECK_YOUR_LAW, STARTING_SETS
from tables.players.cash_rules import Action, Window
from tables.players.queries.rules import cash_day_now
from tables.players.serializers import DayParams


class ListedRuleSerializer(serializers.Serializer):
    record = serializers.IntegerField(
        source="dated.form.pk", allow_null=True, help_text="Null for a threshold."
    )
    action = serializers.ChoiceField(Action.choices, source="rule.action")
    currency = serializers.CharField(source="rule.currency.code")
    figure = MoneyField("rule.currency", source="rule.figure")
    at_least = serializers.BooleanField(source="rule.at_least")
    window = serializers.ChoiceField(Window.choices, source="rule.window")
    methods = serializers.ListField(child=serializers.CharField(), source="rule.methods")
    chips_only = serializers.BooleanField(source="rule.chips_only")
    converts = serializers.BooleanField(
        source="rule.converts", help_text="Other currencies count towards it."
    )
    unrated = serializers.ListField(
        child=serializers.CharField(), help_text="Those that cannot, having no rate."
    )
    days_to_file = serializers.IntegerField(source="rule.days_to_file", allow_null=True)
    since = serializers.DateField(source="dated.form.since", allow_null=True)
    ends = serializers.DateField(source="dated.ends", allow_null=True, help_text="The first day without it.")


class StartingSetSerializer(serializers.Serializer):
    code = serializers.CharField()
    name = serializers.CharField()
    currency = serializers.CharField()
    in_short = serializers.CharField()
    cites = serializers.CharField(source="source")
    caution = serializers.CharField(default=CHECK_YOUR_LAW)


class RuleList(views.APIView):
    """The rules against money laundering on a gaming day, thresholds included, and any yet to begin."""

    roles = PLAYER_READERS

    @extend_schema(
        operation_id="cash_rules",
        parameters=[DayParams],
        responses=results_of("ListedRules", ListedRuleSerializer),
    )
    def get(self, request: Request) -> Response:
        day = validated(DayParams, request.query_params).get("day", cash_day_now())
        with journal.snapshot():
            return Response({"results": ListedRuleSerializer(queries.listed_rules(day), many=True).data})


class StartingSetList(views.APIView):
    """The sets of rules that a house can start from, each with its source."""

    roles = PLAYER_READERS

    @extend_schema(
        operation_id="starting_sets", responses=results_of("StartingSetList", StartingSetSerializer)
    )
    def get(self, request: Request) -> Response:
        return Response({"results": StartingSetSerializer(list(STARTING_SETS.values()), many=True).data})
