import django_filters
from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request

from casino.house.roles import EVERYONE, VISITORS
from casino.records.attachments import queries
from casino.records.attachments.files import ENDINGS
from casino.records.models import Attachment
from casino.web import downloads
from casino.web.access import staff_of
from casino.web.api.base import FileByURL, ListView
from casino.web.attachments import AttachmentSerializer
from casino.web.filters import WholeNumberFilter


class AttachmentFilter(django_filters.FilterSet):  # type: ignore[misc]
    record = WholeNumberFilter()
    sha256 = django_filters.CharFilter()


class AttachmentList(ListView):
    """The files on the records that the caller may read, newest first, withdrawn ones included."""

    roles = EVERYONE | VISITORS
    serializer_class = AttachmentSerializer
    filterset_class = AttachmentFilter
    queryset = Attachment.objects.none()

    def get_queryset(self) -> QuerySet[Attachment]:
        return queries.readable(staff_of(self.request))


class AttachmentFile(views.APIView):
    """The file, byte for byte as it was sent."""

    roles = EVERYONE | VISITORS
    content_negotiation_class = FileByURL

    @extend_schema(responses={(200, kind): OpenApiTypes.BINARY for kind in ENDINGS})
    def get(self, request: Request, id: int) -> HttpResponse:
        return downloads.attachment_download(id, to=staff_of(request), as_sent=True)
