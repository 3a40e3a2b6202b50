"""What every read in the API shares."""

import re
from datetime import date, datetime
from typing import Any

import django_filters
from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django_filters.utils import get_model_field
from drf_spectacular.utils import extend_schema_field, inline_serializer
from rest_framework import exceptions, generics, negotiation, serializers
from rest_framework.pagination import Cursor
from rest_framework.request import Request

from casino.house.api_access import Paging
from casino.house.lookups import named
from casino.house.roles import Roles
from casino.refusals import Invalid

_WHOLE = re.compile("[0-9]{1,18}")


@extend_schema_field({"type": "integer"})
class WholeNumberFilter(django_filters.Filter):  # type: ignore[misc]
    field_class = forms.IntegerField

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **{"min_value": 0, "max_value": 10**18, **options})


class NameFilter(django_filters.CharFilter):  # type: ignore[misc]
    """The whole name or number of a table, pit, person or currency, whatever its case and accents."""

    def filter(self, rows: QuerySet[Any], value: str) -> QuerySet[Any]:
        if not value:
            return rows
        *path, column = self.field_name.split("__")
        # The few that are so named are found first, so that a long list is still read by its index.
        model = get_model_field(rows.model, self.field_name).model
        keys = [row.pk for row in named(model._default_manager.all(), column, value)]
        return rows.filter(**{f"{'__'.join(path) or 'pk'}__in": keys})


class IsoDateFilter(django_filters.DateFilter):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        wrong = {"invalid": "Give a date like 2026-03-14."}
        super().__init__(*args, **{"input_formats": ["%Y-%m-%d"], "error_messages": wrong, **options})


def check_year(moment: datetime) -> None:
    """At the ends of the calendar, turning a time to UTC overflows."""
    if not 1970 < moment.year < 3000:
        raise ValidationError("That is too far from today. Check the year.")


class IsoMomentFilter(django_filters.IsoDateTimeFilter):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        wrong = {"invalid": "Give a time like 2026-03-14T21:30:00Z."}
        super().__init__(*args, **{"validators": [check_year], "error_messages": wrong, **options})


class _DaysForm(forms.Form):
    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error(
                "until", f"The last day, {until}, is before the first, {since}. Change one of them."
            )


class DaysFilter(django_filters.FilterSet):  # type: ignore[misc]
    """For a list with a `day` filter, which these two widen to a run of days."""

    since = IsoDateFilter(method="by_days", help_text="The first gaming day.")
    until = IsoDateFilter(method="by_days", help_text="The last gaming day, which is included.")

    class Meta:
        form = _DaysForm

    def by_days(self, rows: QuerySet[Any], name: str, day: date) -> QuerySet[Any]:
        return rows.filter(
            **{f"{self.filters['day'].field_name}__{'gte' if name == 'since' else 'lte'}": day}
        )


@extend_schema_field({"type": "boolean"})
class YesNoFilter(django_filters.TypedChoiceFilter):  # type: ignore[misc]
    """django-filter's own reads any other word as "do not filter"."""

    def __init__(self, *args: Any, **options: Any) -> None:
        choices = [("true", "true"), ("false", "false")]
        super().__init__(*args, **{"choices": choices, "coerce": lambda word: word == "true", **options})


class StrictPaging(Paging):
    def get_page_size(self, request: Request) -> int:
        limit = request.query_params.get("limit", str(self.page_size))
        if not _WHOLE.fullmatch(limit) or not 1 <= int(limit) <= self.max_page_size:
            raise Invalid(f"Give a limit from 1 to {self.max_page_size}.", field="limit")
        return int(limit)

    def decode_cursor(self, request: Request) -> Cursor | None:
        wrong = Invalid("Follow the link in `next` or `previous` as it is given.", field="cursor")
        try:
            cursor = super().decode_cursor(request)
        except exceptions.NotFound:
            raise wrong from None
        # Text that is no cursor at all decodes to an empty one, which would start the list again.
        if cursor and not (any(cursor) and _WHOLE.fullmatch(str(cursor.position or 0))):
            raise wrong
        return cursor

    def get_schema_operation_parameters(self, view: Any) -> Any:
        cursor, limit = super().get_schema_operation_parameters(view)
        limits = {"minimum": 1, "maximum": self.max_page_size, "default": self.page_size}
        return [
            {**cursor, "description": "From the link in `next` or `previous`."},
            {**limit, "description": "The most results on a page.", "schema": {"type": "integer", **limits}},
        ]

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        link = {"type": "string", "format": "uri", "nullable": True}
        parts = {"next": link, "previous": link, "results": schema}
        return {"type": "object", "properties": parts, "required": list(parts)}


class ByAddress(negotiation.DefaultContentNegotiation):
    """The address names the kind of file, whatever `Accept` says. A refusal is JSON."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class Listing(generics.ListAPIView):
    roles: Roles
    filterset_class: Any = None
    pagination_class = StrictPaging


def valid_query(shape: type[serializers.Serializer], request: Request) -> dict[str, Any]:
    given = shape(data=request.query_params)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


def results_of(name: str, row: type[serializers.BaseSerializer]) -> serializers.Serializer:
    """A list that is never long enough to need pages."""
    return inline_serializer(name, {"results": row(many=True)})
