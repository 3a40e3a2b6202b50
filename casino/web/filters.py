"""The filters of the API's lists."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

import django_filters
from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django_filters.utils import get_model_field
from drf_spectacular.utils import extend_schema_field

from casino.house.lookups import named
from casino.web.fields import check_year

FEW_DAYS = 92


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


class IsoMomentFilter(django_filters.IsoDateTimeFilter):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        wrong = {"invalid": "Give a time like 2026-03-14T21:30:00Z."}
        super().__init__(*args, **{"validators": [check_year], "error_messages": wrong, **options})


def are_few_days(since: date | None, until: date | None) -> bool:
    return since is not None and (until or timezone.localdate()) - since <= timedelta(days=FEW_DAYS)


def in_days(rows: QuerySet[Any], column: str, since: date | None, until: date | None) -> QuerySet[Any]:
    """Both included. A few days' rows are found from the days. Otherwise the list is read newest first."""
    if not (since or until):
        return rows
    own = rows.model._default_manager.filter(**{f"{column}__range": (since or date.min, until or date.max)})
    if are_few_days(since, until):
        return rows.filter(pk__in=own.values("pk"))
    # Asked this way round, SQLite does not begin by reading all those days.
    return rows.filter(Exists(own.filter(pk=OuterRef("pk"))))


def out_of_order(given: Mapping[str, Any]) -> str:
    """What to say if its `until` is before its `since`, and otherwise nothing."""
    since, until = given.get("since"), given.get("until")
    if since and until and until < since:
        return f"The last day, {until}, is before the first, {since}. Change one of them."
    return ""


class _DaysForm(forms.Form):
    def clean(self) -> None:
        if text := out_of_order(self.cleaned_data):
            self.add_error("until", text)


class DaysFilter(django_filters.FilterSet):  # type: ignore[misc]
    """For a list with a `day` filter, which these two widen to a run of days."""

    since = IsoDateFilter(method="by_days", help_text="The first gaming day.")
    until = IsoDateFilter(method="by_days", help_text="The last gaming day, which is included.")

    class Meta:
        form = _DaysForm

    def by_days(self, rows: QuerySet[Any], name: str, day: date) -> QuerySet[Any]:
        since, until = (self.form.cleaned_data.get(end) for end in ("since", "until"))
        is_done = name == "until" and since
        return rows if is_done else in_days(rows, self.filters["day"].field_name, since, until)


@extend_schema_field({"type": "boolean"})
class YesNoFilter(django_filters.TypedChoiceFilter):  # type: ignore[misc]
    """django-filter's own reads any other word as "do not filter"."""

    def __init__(self, *args: Any, **options: Any) -> None:
        choices = [("true", "true"), ("false", "false")]
        super().__init__(*args, **{"choices": choices, "coerce": lambda word: word == "true", **options})
