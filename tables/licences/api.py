from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import VISITORS
from casino.web.api.base import results_of
from tables.licences import queries
from tables.licences.record_types import LicenceType


class LicensedSerializer(serializers.Serializer):
    staff = serializers.CharField(source="staff.number")
    name = serializers.CharField(source="staff.name")
    number = serializers.CharField(source="staff.licence_number", allow_null=True)
    expires = serializers.DateField(
        source="staff.licence_expires", allow_null=True, help_text="Its last day."
    )
    lapsed = serializers.BooleanField(source="has_lapsed")


class LicenceList(views.APIView):
    """Everyone who works here, with their licence if one is recorded. The soonest to lapse come first."""

    roles = LicenceType.readers | VISITORS

    @extend_schema(operation_id="licences", responses=results_of("Licences", LicensedSerializer))
    def get(self, request: Request) -> Response:
        return Response({"results": LicensedSerializer(queries.licensed(timezone.now()), many=True).data})
