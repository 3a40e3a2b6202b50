from functools import partial

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import OVERSIGHT
from casino.records import journal
from casino.web.api.base import days_of
from casino.web.pagination import DaysQuery, days_page
from floats.ledger.queries import desk_day
from floats.tax import queries
from floats.tax.serializers import TaxSerializer


class TaxesView(views.APIView):
    """Each tax, with its rules, its returns and, on the first page, whatever is due."""

    roles = OVERSIGHT

    @extend_schema(operation_id="taxes", parameters=[DaysQuery], responses=days_of("Taxes", TaxSerializer))
    def get(self, request: Request) -> Response:
        with journal.snapshot():
            today = desk_day(timezone.now())
            page = days_page(request, partial(queries.last_period_end, today))
            found = queries.taxes(today, since=page.since, until=page.until, only_settled=page.is_later)
            return page.response(TaxSerializer(found, many=True))
