"""The JSON of this folder's routes. Add to its keys, and change none."""

from typing import Any

from rest_framework import serializers as s

from casino.chance.luck import Verdict
from office.reports.serializers import amount, moment

_BASIS = "counted, estimated (from the clicker), imported or pending."


def _hold() -> Any:
    return amount("Win as a percentage of drop, to one decimal. Null without a drop, or if any is pending.")


class SumPartSerializer(s.Serializer):
    basis = s.CharField(help_text=_BASIS)
    results = s.IntegerField(help_text="How many table-days, or table-shifts.")
    drop = amount()
    win = amount()
    hold = _hold()


class SumSerializer(s.Serializer):
    since = s.DateField()
    until = s.DateField(help_text="Included. Before `since` if no day of the span is finished.")
    drop = amount()
    win = amount()
    hold = _hold()
    pending = s.IntegerField(help_text="How many pending results the win leaves out.")
    parts = SumPartSerializer(many=True, help_text="Empty if there was no play.")


class ComparisonSerializer(s.Serializer):
    name = s.CharField(help_text="today, yesterday, month or year; or a table, a game or a shift.")
    now = SumSerializer()
    before = SumSerializer()
    change = amount("In the win. Null unless both are known in full.")


class StepTableSerializer(SumSerializer):
    table = s.CharField()


class StepSerializer(SumSerializer):
    tables = StepTableSerializer(many=True)


class OverviewCurrencySerializer(s.Serializer):
    currency = s.CharField()
    headlines = ComparisonSerializer(many=True)
    tables = ComparisonSerializer(many=True)
    games = ComparisonSerializer(many=True)
    shifts = ComparisonSerializer(many=True)
    steps = StepSerializer(many=True, help_text="Each day of the month, or each month of the year.")


class OverviewSerializer(s.Serializer):
    month = s.CharField()
    span = s.CharField()
    open_exceptions = s.IntegerField(help_text="They are listed by /notices/.")
    currencies = OverviewCurrencySerializer(many=True)


class DailyResultSerializer(s.Serializer):
    date = s.DateField()
    shift = s.CharField(allow_null=True)
    table = s.CharField()
    game = s.CharField()
    currency = s.CharField()
    drop = amount()
    win = amount()
    hold = _hold()
    basis = s.CharField(help_text=_BASIS)
    record = s.IntegerField(allow_null=True, help_text="The import that it came from.")


class DailyResultsSerializer(s.Serializer):
    since = s.DateField()
    until = s.DateField()
    results = DailyResultSerializer(many=True)


class MonthlyExceptionSerializer(s.Serializer):
    day = s.DateField(allow_null=True)
    kind = s.CharField()
    at = moment()
    text = s.CharField()
    acknowledged_by = s.CharField(allow_null=True)
    acknowledged_at = moment(allow_null=True)
    note = s.CharField()


class MonthlyVoiderSerializer(s.Serializer):
    person = s.CharField()
    voided = s.IntegerField(help_text="Forms that they voided or corrected.")
    own_forms_voided = s.IntegerField()


class MonthlyVoidSerializer(s.Serializer):
    at = moment()
    voided_by = s.CharField()
    form = s.CharField()
    record = s.IntegerField()
    written_by = s.CharField()
    table = s.CharField(allow_null=True)
    void = s.CharField(help_text="The void, or the form that took its place.")
    reason = s.CharField()


class MonthlyChangeSerializer(s.Serializer):
    at = moment()
    by = s.CharField()
    subject = s.CharField()
    text = s.CharField()


class MonthlyRolesSerializer(s.Serializer):
    number = s.CharField()
    name = s.CharField()
    roles = s.ListField(child=s.CharField())


class MonthlyReportSerializer(s.Serializer):
    month = s.CharField()
    as_of = moment()
    anchor = s.CharField()
    currencies = OverviewCurrencySerializer(many=True)
    exceptions = MonthlyExceptionSerializer(many=True)
    voids_by_person = MonthlyVoiderSerializer(many=True)
    voids = MonthlyVoidSerializer(many=True)
    setup_changes = MonthlyChangeSerializer(many=True)
    staff = MonthlyRolesSerializer(many=True, help_text="As at the end of the month.")


class DayToReviewSerializer(s.Serializer):
    date = s.DateField()
    table = s.CharField()


class LuckStepSerializer(s.Serializer):
    date = s.DateField()
    win = amount("So far.")
    expected = amount("So far.")
    low = amount("The band's lower edge.")
    high = amount("The band's upper edge.")


class LuckFindingSerializer(s.Serializer):
    table = s.CharField(allow_null=True, help_text="Null for a whole game.")
    game = s.CharField()
    currency = s.CharField()
    verdict = s.CharField(help_text=f"One of: {', '.join(Verdict)}.")
    sentence = s.CharField()
    bases = s.ListField(child=s.CharField(), help_text="bets, ratings or history. A table has one at most.")
    grounds = s.CharField()
    chance = s.FloatField(allow_null=True, help_text="Of a result this low, before allowing for other tests.")
    path = LuckStepSerializer(many=True, help_text="Empty if there is too little play to tell.")
    review = DayToReviewSerializer(many=True)


class LuckDealerSerializer(s.Serializer):
    staff = s.CharField(help_text="The staff number.")
    sentence = s.CharField()
    chance = s.FloatField()
    review = DayToReviewSerializer(many=True)


class LuckSerializer(s.Serializer):
    since = s.DateField()
    until = s.DateField()
    share = s.FloatField(help_text="The share of fair periods that a band holds.")
    tested = s.IntegerField(help_text="Tables, games and dealers.")
    dealers_tested = s.IntegerField()
    tables = LuckFindingSerializer(many=True)
    games = LuckFindingSerializer(many=True)
    dealers = LuckDealerSerializer(many=True, help_text="Only those whose days stand out.")
