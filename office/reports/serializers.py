"""Reading which report a URL asks for, and the JSON of reports and imports.

Its keys are a promise to outside scripts: add to them, and change none.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC
from typing import Any, cast

import django_filters
from django.http import QueryDict
from rest_framework import serializers

from casino.house.models import Staff
from casino.house.queries import require
from casino.records.models import Revision
from casino.refusals import Invalid
from casino.web.api.imports import PreviewSerializer
from casino.web.fields import MoneyField
from casino.web.filters import DaysFilter, IsoDateFilter, YesNoFilter
from casino.web.params import number_param, parse_date
from floats.rates.serializers import ConvertedSerializer
from floats.tills.queries.tills import may_see_expected
from office.books.queries import is_blind_to
from office.books.serializers import MoneyProofSerializer
from office.reports import sections
from office.reports.queries import days
from office.reports.queries.reports import ANNEX_READERS, MANAGERS_EDITION, ReportChoice, annex_of
from office.reports.sections import SectionSpec
from surveillance.audit.serializers import BreakdownSerializer

BASIS = "counted, estimated (from the clicker) or pending."


def report_choice(day: str, query: QueryDict, *, by: Staff) -> ReportChoice:
    found, revision = days.find_day(parse_date(day, field="day")), number_param(query, "revision")
    shift, edition = days.find_shift(found, query.get("shift")), query.get("edition", "")
    blind = is_blind_to(by, found.date, found.date) if found.signed_off else not may_see_expected(by)
    choice = ReportChoice(found, shift, revision, blind=blind, is_summary=_is_summary(query))
    if not edition and not query.get("annex"):
        return choice
    if edition != MANAGERS_EDITION:
        raise Invalid(
            f"Only the managers' edition has an annex. Ask for edition={MANAGERS_EDITION}.", field="edition"
        )
    require(by, ANNEX_READERS)
    return replace(choice, annex=annex_of(found, shift, number_param(query, "annex")))


def _is_summary(query: QueryDict) -> bool:
    try:
        return serializers.BooleanField().to_internal_value(query.get("summary") or False)
    except serializers.ValidationError:
        raise Invalid("Give “summary” as 1 or 0, or leave it out.", field="summary") from None


class RevisionFilter(DaysFilter):
    day = IsoDateFilter("day__date", help_text="The gaming day.")
    shift = django_filters.CharFilter("shift__name", "folded_exact")
    archived = YesNoFilter()


def amount(help_text: str = "In major units. Null while it is not known.") -> MoneyField:
    return MoneyField(allow_null=True, help_text=help_text)


def moment(**options: Any) -> serializers.DateTimeField:
    return serializers.DateTimeField(default_timezone=UTC, **options)


class ReportFiguresSerializer(serializers.Serializer):
    currency = serializers.CharField()
    drop = amount()
    win = amount()
    hold = amount("Win as a percentage of drop, to one decimal. Null without a drop.")
    tips = amount()
    antes = amount()
    basis = serializers.CharField(help_text=BASIS)


class ReportTableSerializer(ReportFiguresSerializer):
    table = serializers.CharField()
    game = serializers.CharField()
    opening = amount()
    fills = amount()
    credits = amount()
    closing = amount()


class ReportPeriodSerializer(ReportTableSerializer):
    period = serializers.IntegerField()
    pit = serializers.CharField()
    shift = serializers.CharField()
    started_at = moment()


class ReportTotalSerializer(ReportFiguresSerializer):
    pending = serializers.IntegerField(help_text="How many pending parts the figures leave out.")


class ReportHoldSerializer(ReportTotalSerializer):
    span = serializers.CharField(help_text="shift, day, month or year; the last two are to date.")
    table = serializers.CharField(allow_null=True, help_text="Null on a game's or a currency's line.")
    game = serializers.CharField(allow_null=True, help_text="Null on a currency's line.")
    since = serializers.DateField(help_text="The span's first gaming day.")
    until = serializers.DateField(help_text="Its last, which is the report's.")
    basis = serializers.CharField(
        help_text="The weakest of its results': counted, imported, estimated or pending."
    )
    imported = serializers.IntegerField(help_text="How many imported daily results it includes.")


class ReportClickerSerializer(serializers.Serializer):
    table = serializers.CharField()
    shift = serializers.CharField()
    entries = serializers.IntegerField()
    currency = serializers.CharField()
    cash = MoneyField()
    plaques = MoneyField()
    total = MoneyField()


class ReportExceptionSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    text = serializers.CharField()
    shift = serializers.CharField(allow_null=True)
    record = serializers.IntegerField(allow_null=True)
    at = moment()
    acknowledged_by = serializers.CharField(allow_null=True)
    acknowledged_at = moment(allow_null=True)
    note = serializers.CharField(allow_blank=True)


class ReportSignatureSerializer(serializers.Serializer):
    record = serializers.IntegerField()
    label = serializers.CharField()  # type: ignore[assignment]
    place = serializers.CharField()
    manner = serializers.CharField(allow_null=True, help_text="Null until it is signed.")
    number = serializers.CharField(allow_blank=True)
    name = serializers.CharField(allow_blank=True)
    vouched_by = serializers.CharField(allow_blank=True)
    reason = serializers.CharField(allow_blank=True)
    at = moment(allow_null=True)


class ReportPiecesSerializer(serializers.Serializer):
    part = serializers.CharField()
    value = MoneyField()
    pieces = serializers.IntegerField()
    worth = MoneyField()


class ReportFormSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    form = serializers.CharField()
    serial = serializers.IntegerField()
    label = serializers.CharField()  # type: ignore[assignment]
    status = serializers.CharField(help_text="pending, in_effect or void, as of the report's anchor.")
    table = serializers.CharField(allow_null=True)
    shift = serializers.CharField()
    happened_at = moment()
    summary = serializers.CharField(allow_blank=True)
    currency = serializers.CharField(allow_null=True)
    amount = amount("Null if the form has none, or is a blind count that may not be seen yet.")
    reason = serializers.CharField(allow_blank=True)
    paper_number = serializers.CharField(allow_blank=True)
    replaces = serializers.IntegerField(allow_null=True)
    voided_by = serializers.IntegerField(allow_null=True)
    pieces = ReportPiecesSerializer(many=True)
    signatures = ReportSignatureSerializer(many=True)


class AnnexSerializer(serializers.Serializer):
    number = serializers.IntegerField(help_text="0 until the day has a payout error. Each change adds one.")
    anchor = serializers.CharField(allow_null=True, help_text="The journal entry that it is read at.")
    unplaced = serializers.IntegerField(help_text="For a shift: the day's errors whose shift is not known.")
    payout_errors = BreakdownSerializer(source="breakdown")


def _rows(spec: SectionSpec) -> serializers.BaseSerializer:
    kinds: dict[str, Callable[[], serializers.Field]] = {
        "money": amount,
        "result": amount,
        "number": lambda: serializers.IntegerField(allow_null=True),
        "time": moment,
        "yes_no": serializers.BooleanField,
    }
    fields = {
        column.key: kinds.get(column.kind, lambda: serializers.CharField(allow_blank=True))()
        for column in spec.columns
    }
    shape = type(f"Report{spec.key.title().replace('_', '')}Row", (serializers.Serializer,), fields)
    return cast(serializers.BaseSerializer, shape(many=True, help_text=spec.note or None))


class ReportSerializer(serializers.Serializer):
    house = serializers.CharField()
    time_zone = serializers.CharField()
    practice = serializers.BooleanField()
    day = serializers.DateField()
    shift = serializers.CharField(allow_null=True, help_text="Null for the whole day.")
    provisional = serializers.BooleanField(help_text="True until the day is signed off.")
    revision = serializers.IntegerField(allow_null=True)
    anchor = serializers.CharField(help_text="The journal entry that it is read at, as `N:HASH`.")
    as_of = moment(help_text="When that entry was written.")
    tables = ReportTableSerializer(many=True)
    totals = ReportTotalSerializer(many=True)
    converted = ConvertedSerializer(allow_null=True, help_text="Null with no reporting currency.")
    proof = MoneyProofSerializer(allow_null=True, help_text="Only for a whole day, with the books open.")
    periods = ReportPeriodSerializer(many=True)
    exceptions = ReportExceptionSerializer(many=True)
    signatures = ReportSignatureSerializer(many=True)
    holds = ReportHoldSerializer(many=True)
    with_imports = serializers.BooleanField(
        help_text="False for a revision made before 0.4, whose holds leave out imported results."
    )
    clicker = ReportClickerSerializer(many=True)
    forms = ReportFormSerializer(many=True)
    adjustments = _rows(sections.ADJUSTMENTS)
    colours_short = _rows(sections.COLOURS_SHORT)
    disputes = _rows(sections.DISPUTES)
    incidents = _rows(sections.INCIDENTS)
    players = _rows(sections.PLAYERS)
    break_overrides = _rows(sections.BREAK_OVERRIDES)
    hourly = _rows(sections.HOURLY)
    annex = AnnexSerializer(required=False, help_text="Only in the managers' edition.")


class RevisionSerializer(serializers.ModelSerializer):
    day = serializers.DateField(source="day.date")
    shift = serializers.CharField(source="shift.name", allow_null=True)
    anchor = serializers.CharField()
    at = moment()
    cause = serializers.IntegerField(
        source="cause_id",
        allow_null=True,
        help_text="The form that made it; null if it only adds an exception.",
    )
    archived = serializers.BooleanField()

    class Meta:
        model = Revision
        fields = ["id", "day", "shift", "number", "anchor", "at", "cause", "archived"]


class PreviewTotalSerializer(serializers.Serializer):
    year = serializers.IntegerField()
    table = serializers.CharField()
    former = serializers.BooleanField(help_text="No table has this name now.")
    game = serializers.CharField()
    currency = serializers.CharField()
    days = serializers.IntegerField()
    drop = amount()
    win = amount()


class ResultsPreviewSerializer(PreviewSerializer):
    results = serializers.IntegerField()
    totals = PreviewTotalSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())
    problems = serializers.ListField(
        child=serializers.CharField(), help_text="The import would be refused if there is any."
    )
