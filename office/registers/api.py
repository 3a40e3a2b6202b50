from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import EVERYONE, VISITORS
from casino.web.access import staff_of
from casino.web.params import validated
from office.registers import queries
from office.registers.serializers import FoundSerializer, SearchSerializer


class SearchView(views.APIView):
    """Whatever the caller may see that has these words."""

    roles = EVERYONE | VISITORS

    @extend_schema(operation_id="search", parameters=[SearchSerializer], responses=FoundSerializer)
    def get(self, request: Request) -> Response:
        given = validated(SearchSerializer, request.query_params)
        words, before = given["q"], given.get("before")
        return Response(FoundSerializer(queries.search(staff_of(request), words, before=before)).data)
