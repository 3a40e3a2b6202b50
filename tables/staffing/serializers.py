"""Staffing as the API takes and gives it: fields, URL parameters, filters and answers."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

import django_filters
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from casino.web.fields import NearDateField, NumberedRowField
from casino.web.filters import DaysFilter, IsoDateFilter, NameFilter, WholeNumberFilter, YesNoFilter
from casino.web.params import validated
from tables.staffing.models import Connection, Duty, DutyNote
from tables.staffing.queries.duty import ROSTERED, Spell, minutes, spell_of


class DutyField(NumberedRowField):
    model, noun = Duty, "spell of duty"


class ConnectionField(NumberedRowField):
    model, noun = Connection, "declaration"


class RotaDateField(NearDateField):
    years = range(2000, 2200)


@extend_schema_field({"type": "string", "example": "2026-03"})
class MonthField(serializers.Field):
    def to_internal_value(self, data: Any) -> date:
        found = re.fullmatch(r"([0-9]{4})-(0[1-9]|1[0-2])", str(data))
        if not found or int(found[1]) not in RotaDateField.years:
            raise serializers.ValidationError("Give a month like 2026-03.")
        return date(int(found[1]), int(found[2]), 1)

    def to_representation(self, value: date) -> str:
        return f"{value:%Y-%m}"


class MonthSerializer(serializers.Serializer):
    month = MonthField(required=False, help_text="By default this one.")


def month_param(query: Mapping[str, Any], today: date) -> date:
    """The first day of the month that `?month=` names, or else of today's."""
    return validated(MonthSerializer, query).get("month") or today.replace(day=1)


class SpanSerializer(serializers.Serializer):
    since = RotaDateField(required=False, help_text="A gaming day. By default the first of the month.")
    until = RotaDateField(required=False, help_text="Included. By default today.")


class ConnectionFilter(django_filters.FilterSet):  # type: ignore[misc]
    staff = NameFilter("staff__number")
    player = WholeNumberFilter()
    active = YesNoFilter()


class DutyNoteFilter(DaysFilter):
    day = IsoDateFilter("duty__day")
    duty = WholeNumberFilter()
    staff = NameFilter("duty__staff__number")


class PersonSerializer(serializers.Serializer):
    staff = serializers.CharField(source="staff.number")
    name = serializers.CharField(source="staff.name")


class DutyNoteSerializer(serializers.ModelSerializer):
    by = serializers.CharField(source="by.number")

    class Meta:
        model = DutyNote
        fields = ["id", "duty", "at", "by", "text", "reason"]


class SpellSerializer(PersonSerializer):
    id = serializers.IntegerField(
        source="duty.pk", allow_null=True, help_text="Null until something is noted."
    )
    day = serializers.DateField()
    status = serializers.CharField(help_text=f"One of: {', '.join([ROSTERED, *Duty.Status.values])}.")
    rostered_from = serializers.SerializerMethodField()
    rostered_until = serializers.SerializerMethodField()
    starts = serializers.DateTimeField(help_text="When they came, or are due.")
    ends = serializers.DateTimeField(help_text="When they left, or are due to.")
    minutes_late = serializers.SerializerMethodField()
    minutes_worked = serializers.SerializerMethodField(help_text="Null while it is not known.")

    def to_representation(self, instance: Spell | Duty) -> dict[str, Any]:
        return super().to_representation(spell_of(instance) if isinstance(instance, Duty) else instance)

    def get_rostered_from(self, spell: Spell) -> datetime | None:
        return self._moment(spell, 0)

    def get_rostered_until(self, spell: Spell) -> datetime | None:
        return self._moment(spell, 1)

    def get_minutes_late(self, spell: Spell) -> int | None:
        return minutes(spell.late)

    def get_minutes_worked(self, spell: Spell) -> int | None:
        return minutes(spell.worked)

    def _moment(self, spell: Spell, end: int) -> datetime | None:
        return serializers.DateTimeField().enforce_timezone(spell.rostered[end]) if spell.rostered else None


class SpellsSerializer(serializers.Serializer):
    spells = SpellSerializer(many=True)

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return super().to_representation({"spells": instance})


class HoursTotalSerializer(PersonSerializer):
    spells = serializers.IntegerField(help_text="Those that they came for.")
    minutes_rostered = serializers.IntegerField()
    minutes_worked = serializers.IntegerField()
    unknown = serializers.IntegerField(help_text="Spells begun whose hours are not known, and not counted.")
    times_late = serializers.IntegerField()
    minutes_late = serializers.IntegerField()
    sick = serializers.IntegerField()
    absent = serializers.IntegerField()


class HoursWorkedSerializer(serializers.Serializer):
    since = serializers.DateField()
    until = serializers.DateField()
    totals = HoursTotalSerializer(many=True)


class AbilitySerializer(PersonSerializer):
    graded = serializers.BooleanField(source="ability.graded", help_text="If not, every grade counts as 1.")
    grades = serializers.DictField(source="ability.grades", child=serializers.IntegerField())
    last_dealt = serializers.DictField(source="ability.last_dealt", child=serializers.DateField())
    trainee = serializers.BooleanField(source="ability.trainee")


class GradesSerializer(serializers.Serializer):
    staff = AbilitySerializer(many=True)
    tables = serializers.DictField(child=serializers.IntegerField(), help_text="The grade that each needs.")


class ConnectionSerializer(PersonSerializer):
    id = serializers.IntegerField()
    player = serializers.IntegerField(source="player_id")
    player_name = serializers.CharField(source="player")
    kind = serializers.CharField(help_text="relative or friend.")
    declared_at = serializers.DateTimeField()
    active = serializers.BooleanField()


class RotaLetterSerializer(serializers.Serializer):
    letter = serializers.CharField()
    name = serializers.CharField()
    starts = serializers.TimeField(allow_null=True)
    ends = serializers.TimeField(allow_null=True)
    active = serializers.BooleanField()


class RotaRowSerializer(PersonSerializer):
    letters = serializers.ListField(child=serializers.CharField(), help_text="One for each day, or blank.")


class RotaSerializer(serializers.Serializer):
    month = MonthField()
    letters = RotaLetterSerializer(many=True)
    rows = RotaRowSerializer(many=True)


class ChangedSerializer(serializers.Serializer):
    people = serializers.SerializerMethodField(help_text="How many people's rows changed.")

    def get_people(self, rows: list[Any]) -> int:
        return len({row.staff_id for row in rows})


class NamedSerializer(serializers.Serializer):
    name = serializers.CharField()
