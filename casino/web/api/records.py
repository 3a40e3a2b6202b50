from typing import Any

import django_filters
from django.db.models import BigIntegerField, F, QuerySet
from django.db.models.functions import Cast
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import exceptions, views
from rest_framework.pagination import Cursor
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import EVERYONE, OVERSIGHT, VISITORS
from casino.records import journal, levels, queries
from casino.records.content import content_of
from casino.records.models import JournalEntry, Notice, Record
from casino.records.operations import CLOSED_ACTION, closed_actions
from casino.records.record_types import check_readable
from casino.refusals import Invalid
from casino.web.access import staff_of
from casino.web.api import serializers
from casino.web.api.base import ListView, results_of
from casino.web.filters import DaysFilter, IsoDateFilter, WholeNumberFilter, YesNoFilter
from casino.web.pagination import CursorPagination
from casino.web.params import validated
from casino.web.record_filters import RecordFilter

RANKS_A_LEVEL = 10**15


@extend_schema_field({"type": "string"})
class LevelFilter(django_filters.TypedChoiceFilter):  # type: ignore[misc]
    """The description cannot tell its type, as a level is no column."""


class NoticeFilter(DaysFilter):
    day = IsoDateFilter("day__date")
    kind = django_filters.CharFilter()
    record = WholeNumberFilter()
    is_exception = YesNoFilter()
    open = YesNoFilter("standing__is_open")
    level = LevelFilter(choices=[(code, code) for code in levels.CODES], coerce=levels.CODES.get)
    order = django_filters.ChoiceFilter(
        choices=[("newest", "newest"), ("gravest", "gravest")],
        method="in_order",
        help_text="By default, newest first. `gravest` gives the oldest first within each level.",
    )

    def in_order(self, rows: QuerySet[Any], name: str, order: str) -> QuerySet[Any]:
        # A cursor follows one number, so the level and the id are made into one.
        ranked: QuerySet[Any] = rows.annotate(
            rank=Cast(F("level") * RANKS_A_LEVEL + F("pk"), BigIntegerField())
        )
        return ranked


class NoticePaging(CursorPagination):
    def get_ordering(self, request: Request, queryset: Any, view: Any) -> tuple[str, ...]:
        return ("rank",) if request.query_params.get("order") == "gravest" else ("-pk",)

    def keys_ahead(self, rows: QuerySet[Any], cursor: Cursor, most: int) -> list[int]:
        """The gravest are read a level at a time, since to sort by rank would read every notice."""
        if self.ordering != ("rank",):
            return super().keys_ahead(rows, cursor, most)
        (first, after), found = divmod(int(cursor.position or 0), RANKS_A_LEVEL), list[int]()
        for level in (each for each in levels.Level if each >= first):
            if len(found) < most:
                start = after if level == first else 0
                found += levels.oldest_of_level(rows, level, after=start, most=most - len(found))
        return found


class JournalFilter(django_filters.FilterSet):  # type: ignore[misc]
    entry = WholeNumberFilter()
    after = WholeNumberFilter("entry", "gt")
    action = django_filters.CharFilter(method="as_shown")

    def as_shown(self, rows: QuerySet[JournalEntry], name: str, action: str) -> QuerySet[JournalEntry]:
        closed = closed_actions()
        return rows.filter(action__in=closed if action == CLOSED_ACTION else {action}.difference(closed))


class RecordList(ListView):
    """The records of every form that the caller may read, newest first, void ones included."""

    roles = EVERYONE | VISITORS
    serializer_class = serializers.RecordHeaderSerializer
    filterset_class = RecordFilter
    queryset = Record.objects.none()

    def get_queryset(self) -> QuerySet[Record]:
        return queries.readable(staff_of(self.request))

    def filter_queryset(self, queryset: Any) -> Any:
        """The page's keys are found first, as the registers find them, except for a link back."""
        filters, pages = RecordFilter(self.request.query_params, queryset), CursorPagination()
        cursor = pages.decode_cursor(self.request) or Cursor(0, False, None)
        if cursor.reverse or not filters.is_valid():
            return super().filter_queryset(queryset)
        most, before = cursor.offset + pages.get_page_size(self.request) + 1, cursor.position
        return queryset.filter(pk__in=filters.newest_keys(most, before=int(before) if before else None))


class RecordView(views.APIView):
    """One record, with its figures and signatures."""

    roles = EVERYONE | VISITORS

    @extend_schema(responses=serializers.RecordSerializer)
    def get(self, request: Request, id: int) -> Response:
        record = Record.objects.filter(pk=id).first()
        if record is None:
            raise exceptions.NotFound("No record has this id.")
        check_readable(staff_of(request), record)
        return Response(serializers.RecordSerializer(content_of(record)).data)


class FormList(views.APIView):
    """The forms that the caller may read."""

    roles = EVERYONE | VISITORS

    @extend_schema(responses=results_of("Forms", serializers.FormSerializer))
    def get(self, request: Request) -> Response:
        forms = queries.forms_for(staff_of(request))
        return Response({"results": serializers.FormSerializer(forms, many=True).data})


class WaitingView(views.APIView):
    """What waits for the caller's signature, oldest first, or acknowledgement, gravest first."""

    roles = EVERYONE

    @extend_schema(parameters=[serializers.WaitingQuery], responses=serializers.WaitingSerializer)
    def get(self, request: Request) -> Response:
        staff, asked = staff_of(request), validated(serializers.WaitingQuery, request.query_params)
        notices = queries.open_notices_for(staff).select_related("acknowledgement")
        found = {"rounds": queries.rounds_for(staff), "notices": notices, "notice_count": notices.count()}
        if limit := asked.get("limit"):
            found["notices"] = notices[(asked["page"] - 1) * limit : asked["page"] * limit]
        elif asked["page"] > 1:
            raise Invalid("Give `limit` too, which says how long a page is.", field="limit")
        return Response(serializers.WaitingSerializer(found).data)


class NoticeList(ListView):
    """Alerts and exceptions that are addressed to the caller, or that are in a report they may read."""

    roles = EVERYONE
    serializer_class = serializers.NoticeSerializer
    filterset_class = NoticeFilter
    pagination_class = NoticePaging
    queryset = Notice.objects.none()

    def get_queryset(self) -> QuerySet[Any]:
        readable = levels.with_level(queries.readable_notices(staff_of(self.request)))
        return readable.select_related("day", "addressee", "acknowledgement")


class JournalList(ListView):
    """The chain of hashes. What an entry wrote is never served: it holds blind counts and seals."""

    roles = OVERSIGHT
    serializer_class = serializers.JournalEntrySerializer
    filterset_class = JournalFilter
    queryset = JournalEntry.objects.only("entry", "at", "action", "hash")


class AnchorView(views.APIView):
    """The journal's last entry. Kept elsewhere, it lets `pitbook verify` detect a rewritten history."""

    roles = OVERSIGHT

    @extend_schema(responses=serializers.AnchorSerializer)
    def get(self, request: Request) -> Response:
        head = journal.head()
        return Response({"entry": head.entry, "hash": head.hash, "anchor": f"{head.entry}:{head.hash}"})
