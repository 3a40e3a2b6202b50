"""What a URL may ask for, the same for a page and its route, and the routes' JSON.

Add to the JSON's keys, and change none.
"""

from typing import Any

from rest_framework import serializers

from casino.house.models import YEARS
from casino.refusals import Invalid
from casino.web.fields import CurrencyField, MoneyField
from floats.rates.serializers import ConvertedSerializer
from floats.results.queries.days import COUNTED, ESTIMATED, PENDING
from office.analysis.exports import MEASURES
from office.analysis.queries.overview import LAST_YEAR, MONTH, PREVIOUS, YEAR, OverviewOptions
from office.books.serializers import MoneyProofSerializer
from office.reports.figures import IMPORTED, Span
from office.reports.queries.days import Calendar
from office.reports.serializers import amount, moment
from tables.floor.models import Game

MAX_DAYS = 366
_A_DATE = {"invalid": "Give a date like 2026-03-14."}
_BASIS = "counted, estimated (from the clicker), imported or pending."


class MonthQuery(serializers.Serializer):
    month = serializers.CharField(
        default="", allow_blank=True, help_text="Like 2026-03. By default the last finished day's."
    )


class ReportQuery(serializers.Serializer):
    against = serializers.ChoiceField(
        [PREVIOUS, LAST_YEAR],
        default=PREVIOUS,
        help_text="Compare the month with the month before, or with the same month of the year before.",
    )


class MonthlyQuery(ReportQuery):
    revision = serializers.IntegerField(
        min_value=1, max_value=10**6, required=False, help_text="Of a closed month. By default the latest."
    )


class OverviewQuery(MonthQuery, ReportQuery):
    span = serializers.ChoiceField([MONTH, YEAR], default=MONTH, help_text="What the detail covers.")


class PageQuery(OverviewQuery):
    currency = serializers.CharField(required=False)
    by = serializers.ChoiceField(["summary", "table", "day"], default="summary")
    show = serializers.ChoiceField(list(MEASURES), default="win")


def overview_options(given: dict[str, Any]) -> OverviewOptions:
    calendar = Calendar.read()
    return OverviewOptions(
        calendar, calendar.month(given["month"]), given.get("span", MONTH), given["against"]
    )


class ResultsQuery(serializers.Serializer):
    since = serializers.DateField(required=False, error_messages=_A_DATE, help_text="By default the 1st.")
    until = serializers.DateField(required=False, error_messages=_A_DATE, help_text="By default today.")
    currency = CurrencyField(required=False)
    table = serializers.CharField(required=False)
    game = serializers.ChoiceField(Game.choices, required=False)
    shift = serializers.CharField(required=False, help_text="A shift's name, for its results alone.")
    basis = serializers.ChoiceField([COUNTED, ESTIMATED, IMPORTED, PENDING], required=False)


def results_span(given: dict[str, Any]) -> Span:
    until = given.get("until") or Calendar.read().today
    span = Span(given.get("since") or until.replace(day=1), until)
    if not span or (span.until - span.since).days >= MAX_DAYS or span.until.year > YEARS[-1]:
        raise Invalid(
            f"Give a first day and a last, in that order, at most {MAX_DAYS} days apart.", field="since"
        )
    return span


def _hold() -> Any:
    return amount("Win as a percentage of drop, to one decimal. Null without a drop, or if any is pending.")


class SumPartSerializer(serializers.Serializer):
    basis = serializers.CharField(help_text=_BASIS)
    results = serializers.IntegerField(help_text="How many table-days, or table-shifts.")
    drop = amount()
    win = amount()
    hold = _hold()


class SumSerializer(serializers.Serializer):
    since = serializers.DateField()
    until = serializers.DateField(help_text="Included. Before `since` if no day of the span is finished.")
    drop = amount()
    win = amount()
    hold = _hold()
    pending = serializers.IntegerField(help_text="How many pending results the win leaves out.")
    parts = SumPartSerializer(many=True, help_text="Empty if there was no play.")


class ComparisonSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="today, yesterday, month or year; or a table, a game or a shift.")
    now = SumSerializer()
    before = SumSerializer()
    change = amount("In the win. Null unless both are known in full.")


class StepTableSerializer(SumSerializer):
    table = serializers.CharField()


class StepSerializer(SumSerializer):
    tables = StepTableSerializer(many=True)


class OverviewCurrencySerializer(serializers.Serializer):
    currency = serializers.CharField()
    headlines = ComparisonSerializer(many=True)
    tables = ComparisonSerializer(many=True)
    games = ComparisonSerializer(many=True)
    shifts = ComparisonSerializer(many=True)
    steps = StepSerializer(many=True, help_text="Each day of the month, or each month of the year.")


class OverviewSerializer(serializers.Serializer):
    month = serializers.CharField()
    span = serializers.CharField()
    open_exceptions = serializers.IntegerField(help_text="They are listed by /notices/.")
    currencies = OverviewCurrencySerializer(many=True)
    converted = serializers.DictField(child=ConvertedSerializer(), help_text="For `today` and the `month`.")


class DailyResultSerializer(serializers.Serializer):
    date = serializers.DateField()
    shift = serializers.CharField(allow_null=True)
    table = serializers.CharField()
    game = serializers.CharField()
    currency = serializers.CharField()
    drop = amount()
    win = amount()
    hold = _hold()
    basis = serializers.CharField(help_text=_BASIS)
    record = serializers.IntegerField(allow_null=True, help_text="The import that it came from.")


class DailyResultsSerializer(serializers.Serializer):
    since = serializers.DateField()
    until = serializers.DateField()
    results = DailyResultSerializer(many=True)


class MonthlyExceptionSerializer(serializers.Serializer):
    day = serializers.DateField(allow_null=True)
    kind = serializers.CharField()
    at = moment()
    text = serializers.CharField()
    acknowledged_by = serializers.CharField(allow_null=True)
    acknowledged_at = moment(allow_null=True)
    note = serializers.CharField()


class MonthlyVoiderSerializer(serializers.Serializer):
    person = serializers.CharField()
    voided = serializers.IntegerField(help_text="Forms that they voided or corrected.")
    own_forms_voided = serializers.IntegerField()


class MonthlyVoidSerializer(serializers.Serializer):
    at = moment()
    voided_by = serializers.CharField()
    form = serializers.CharField()
    record = serializers.IntegerField()
    written_by = serializers.CharField()
    table = serializers.CharField(allow_null=True)
    void = serializers.CharField(help_text="The void, or the form that took its place.")
    reason = serializers.CharField()


class MonthlyChangeSerializer(serializers.Serializer):
    at = moment()
    by = serializers.CharField()
    subject = serializers.CharField()
    text = serializers.CharField()


class MonthlyRolesSerializer(serializers.Serializer):
    number = serializers.CharField()
    name = serializers.CharField()
    roles = serializers.ListField(child=serializers.CharField())


class MonthlyDeskSerializer(serializers.Serializer):
    """What needs the books is null while they are closed."""

    currency = serializers.CharField()
    tips = MoneyField()
    adjustments = MoneyField()
    over_short = MoneyField(allow_null=True)
    outstanding = MoneyField(allow_null=True, help_text="The chips that players hold at the end.")
    front_money = MoneyField(allow_null=True)
    owed = MoneyField(allow_null=True)
    pending = serializers.BooleanField(
        help_text="A table or a till is uncounted, so `over_short` and `outstanding` are only so far."
    )


class MonthlyReportSerializer(serializers.Serializer):
    month = serializers.CharField()
    as_of = moment()
    anchor = serializers.CharField()
    revision = serializers.IntegerField(
        allow_null=True, help_text="Null unless it is a closed month's archived one."
    )
    currencies = OverviewCurrencySerializer(many=True)
    converted = serializers.DictField(
        child=ConvertedSerializer(), help_text="For the `month` and the `year`."
    )
    desk = MonthlyDeskSerializer(many=True)
    proof = MoneyProofSerializer(allow_null=True, help_text="Null while the books are closed.")
    exceptions = MonthlyExceptionSerializer(many=True)
    voids_by_person = MonthlyVoiderSerializer(many=True)
    voids = MonthlyVoidSerializer(many=True)
    setup_changes = MonthlyChangeSerializer(many=True)
    staff = MonthlyRolesSerializer(many=True, help_text="As at the end of the month.")
