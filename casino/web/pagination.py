"""Long lists a page at a time, on pages and in the API."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from rest_framework import exceptions, pagination, serializers
from rest_framework.pagination import Cursor
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from casino.records import journal
from casino.refusals import Invalid
from casino.web.fields import NearDateField
from casino.web.filters import out_of_order
from casino.web.params import WHOLE_NUMBER, number_param, validated

DAYS_A_PAGE = 90


@dataclass(frozen=True)
class KeysetPage:
    """Newest first, and found by key, so that it costs the same however long the list."""

    rows: Sequence[Any]
    # What `before` is for the next page, if there is one.
    older: int | None


def paginate(request: HttpRequest, rows: Any, size: int) -> Page:
    """The page that `?page=` names. `parts/pages.html` draws its links."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def highest_keys(rows: QuerySet[Any], most: int) -> list[int]:
    return list(rows.order_by("-pk").values_list("pk", flat=True)[:most])


def keys_before(request: HttpRequest, rows: QuerySet[Any], size: int) -> list[int]:
    """One more than a page. Keys come first, or SQLite would join every row of the list before sorting."""
    if (before := number_param(request.GET, "before")) is not None:
        rows = rows.filter(pk__lt=before)
    return highest_keys(rows, size + 1)


def keyset_page(rows: QuerySet[Any], keys: Sequence[int], size: int) -> KeysetPage:
    """Of the keys from `keys_before`. `parts/older.html` draws its links."""
    found = list(rows.filter(pk__in=keys[:size]).order_by("-pk"))
    return KeysetPage(found, keys[size - 1] if len(keys) > size else None)


def newest_page(request: HttpRequest, rows: QuerySet[Any], size: int) -> KeysetPage:
    """For a list that grows for ever. Numbered pages would count all of it."""
    return keyset_page(rows, keys_before(request, rows, size), size)


class CursorPagination(pagination.CursorPagination):
    """The API's lists: newest first, so that a page costs the same however long the history."""

    ordering: tuple[str, ...] = ("-pk",)
    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 500

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> Any:
        """Keys come first, or SQLite would join every row that matches before it sorts them."""
        self.ordering = self.get_ordering(request, queryset, view)
        cursor = self.decode_cursor(request) or Cursor(0, False, None)
        with journal.snapshot():
            if not cursor.reverse:
                keys = self.keys_ahead(queryset, cursor, cursor.offset + self.get_page_size(request) + 1)
                queryset = queryset.filter(pk__in=keys)
            return super().paginate_queryset(queryset, request, view)

    def keys_ahead(self, rows: QuerySet[Any], cursor: Cursor, most: int) -> list[Any]:
        earlier = rows.filter(pk__lt=cursor.position) if cursor.position else rows
        return highest_keys(earlier, most)

    def get_page_size(self, request: Request) -> int:
        limit = request.query_params.get("limit", str(self.page_size))
        if not WHOLE_NUMBER.fullmatch(limit) or not 1 <= int(limit) <= self.max_page_size:
            raise Invalid(f"Give a limit from 1 to {self.max_page_size}.", field="limit")
        return int(limit)

    def decode_cursor(self, request: Request) -> Cursor | None:
        wrong = Invalid("Follow the link in `next` or `previous` as it is given.", field="cursor")
        try:
            cursor = super().decode_cursor(request)
        except exceptions.NotFound:
            raise wrong from None
        # Text that is no cursor at all decodes to an empty one, which would start the list again.
        if cursor and not (any(cursor) and WHOLE_NUMBER.fullmatch(str(cursor.position or 0))):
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


class DaysQuery(serializers.Serializer):
    since = NearDateField(required=False, help_text="Gives every day from this one on, as one page.")
    until = NearDateField(required=False, help_text="Leaves out what is after this day.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if text := out_of_order(given):
            raise serializers.ValidationError({"until": text})
        return given


@dataclass(frozen=True)
class DaysPage:
    """A page of a list of the API whose rows are worked out by days. `next` leads to the days before."""

    since: date
    until: date
    next: str | None = None
    # It is one that a `next` leads to.
    is_later: bool = False

    def response(self, rows: serializers.BaseSerializer) -> Response:
        return Response({"next": self.next, "results": rows.data})


def days_page(request: Request, last_day: Callable[[date], date | None]) -> DaysPage:
    """Up to a day, `last_day` gives the day of the list's latest row, or None if it has none so early.

    A page ends there, so a list that has been quiet for years still begins with its latest rows.
    """
    asked = validated(DaysQuery, request.query_params)
    until = asked.get("until", date.max)
    if "since" in asked:
        return DaysPage(asked["since"], until)
    before = (last_day(until) or until) - timedelta(days=DAYS_A_PAGE)
    link = replace_query_param(request.build_absolute_uri(), "until", before) if last_day(before) else None
    return DaysPage(before + timedelta(days=1), until, link, is_later="until" in asked)
