from functools import partial

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import EVERYONE, OVERSIGHT
from casino.records import journal
from casino.web.access import staff_of
from casino.web.api.base import FileByURL, days_of, results_of
from casino.web.pagination import DaysQuery, days_page
from floats.tips import exports, queries
from floats.tips.serializers import OwnShareSerializer, TipPointsSerializer


class OwnSharesView(views.APIView):
    """The caller's own shares of the tips, latest first."""

    roles = EVERYONE

    @extend_schema(
        operation_id="my_tips", parameters=[DaysQuery], responses=days_of("OwnShares", OwnShareSerializer)
    )
    def get(self, request: Request) -> Response:
        staff = staff_of(request)
        with journal.snapshot():
            page = days_page(request, partial(queries.last_day_shared, staff))
            shares = queries.shares_of(staff, since=page.since, until=page.until)
        return page.response(OwnShareSerializer(shares, many=True))


class PointsView(views.APIView):
    """Every setting of points, oldest first. Without one, a manager has none and anyone else one."""

    roles = OVERSIGHT

    @extend_schema(operation_id="tip_points", responses=results_of("AllTipPoints", TipPointsSerializer))
    def get(self, request: Request) -> Response:
        return Response({"results": TipPointsSerializer(queries.all_points(), many=True).data})


class PayrollView(views.APIView):
    """A share-out that is in effect, as CSV for payroll. `id` is its record's."""

    roles = OVERSIGHT
    content_negotiation_class = FileByURL

    @extend_schema(operation_id="tips_payroll", responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, id: int) -> HttpResponse:
        return exports.payroll_file(id)
