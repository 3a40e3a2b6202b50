from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request

from casino.house.roles import SETUP_READERS
from casino.web import pdf
from casino.web.access import staff_of
from casino.web.api.base import FileByURL, ListView
from casino.web.downloads import MEDIA_TYPES
from office.inspection import exports, queries
from office.inspection.serializers import (
    PACK_READERS,
    PackQuery,
    ReadFilter,
    VisitorReadSerializer,
    VisitorSerializer,
    pack_choice,
)


def pack_view(kind: str) -> type[views.APIView]:
    class PackView(views.APIView):
        """The inspector's pack: registers, keys, licences, exceptions and returns, with anchors."""

        roles = PACK_READERS
        content_negotiation_class = FileByURL

        @extend_schema(
            operation_id=f"inspection_pack_{kind}",
            parameters=[PackQuery],
            responses={(200, MEDIA_TYPES[kind]): OpenApiTypes.BINARY},
        )
        def get(self, request: Request) -> HttpResponse:
            choice = pack_choice(request.query_params)
            if kind == "pdf":
                pdf.require()
            return exports.pack_download(kind, *choice, by=staff_of(request))

    return PackView


class VisitorList(ListView):
    """Everyone who has been admitted as a visitor, newest first."""

    roles = SETUP_READERS
    serializer_class = VisitorSerializer
    queryset = queries.visitors()


class ReadList(ListView):
    """Each page and file that a visitor has asked for, newest first."""

    roles = SETUP_READERS
    serializer_class = VisitorReadSerializer
    filterset_class = ReadFilter
    queryset = queries.reads()
