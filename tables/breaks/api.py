from datetime import datetime

import django_filters
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.models import Staff
from casino.house.roles import FLOOR_READERS, PIT_LEADERS
from casino.records import journal
from casino.web.access import staff_of
from casino.web.api.base import FileByURL
from casino.web.api.base import ListView as Listing
from casino.web.filters import DaysFilter, IsoDateFilter, IsoMomentFilter, NameFilter
from casino.web.params import validated
from tables.breaks import printing, queries, replanning, serializers
from tables.breaks.queries import LIST_READERS, REASON_READERS
from tables.breaks.submissions import WhichList, WishSerializer, night_of, wish_of
from tables.floor.models import Posting


class ListView(views.APIView):
    """One shift's break list, with what is uncovered, who is overdue a break and who goes home next."""

    roles = LIST_READERS

    @extend_schema(
        operation_id="break_list", parameters=[WhichList], responses=serializers.BreakListSerializer
    )
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            night = night_of(validated(WhichList, request.query_params))
        return Response(serializers.whole(night, with_reasons=staff_of(request).holds(REASON_READERS)))


class ChangesView(views.APIView):
    """What a plan or re-plan would change. It changes nothing."""

    roles = PIT_LEADERS

    @extend_schema(
        operation_id="break_list_changes",
        parameters=[WishSerializer],
        responses=serializers.BreakChangesSerializer,
    )
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            given = validated(WishSerializer, request.query_params)
            night = night_of(given)
        return Response(serializers.changes(night, replanning.propose(night, wish_of(given))))


class SheetView(views.APIView):
    """The break list on one sheet."""

    roles = LIST_READERS
    content_negotiation_class = FileByURL

    @extend_schema(
        operation_id="break_list_pdf",
        parameters=[WhichList],
        responses={(200, "application/pdf"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request) -> HttpResponse:
        with journal.snapshot():
            printout = printing.printout(night_of(validated(WhichList, request.query_params)))
        return printout.as_file()


class OverrideFilter(DaysFilter):
    day = IsoDateFilter("sheet__day", help_text="The gaming day.")
    staff = NameFilter("staff__number")


class OverrideList(Listing):
    """Choices on a break list that broke a rule, with their reasons. Newest first."""

    roles = REASON_READERS
    serializer_class = serializers.OverrideSerializer
    filterset_class = OverrideFilter
    queryset = queries.overrides()


class PostingFilter(django_filters.FilterSet):  # type: ignore[misc]
    table = NameFilter("table__name")
    since = IsoMomentFilter("since", "gte")
    before = IsoMomentFilter("since", "lt")
    at = IsoMomentFilter(method="in_force", help_text="Only the one in force at each table then.")
    staff = django_filters.CharFilter(method="in_any_job")

    def in_force(self, found: QuerySet[Posting], name: str, at: datetime) -> QuerySet[Posting]:
        return found.filter(queries.newest(Posting.objects.filter(since__lte=at)))

    def in_any_job(self, found: QuerySet[Posting], name: str, number: str) -> QuerySet[Posting]:
        staff = Staff.objects.filter(number__folded_exact=number)
        return found.filter(Q(dealer__in=staff) | Q(inspector__in=staff) | Q(chipper__in=staff))


class PostingList(Listing):
    """Who was at each table, from each moment until its next posting. Newest first."""

    roles = FLOOR_READERS
    serializer_class = serializers.PastPostingSerializer
    filterset_class = PostingFilter
    queryset = queries.postings()
