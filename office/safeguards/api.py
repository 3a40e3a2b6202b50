from django.urls import path
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.models import House
from casino.house.roles import OVERSIGHT
from office.safeguards.queries import Condition, outcomes


class NightlyOutcomeSerializer(serializers.Serializer):
    state = serializers.ChoiceField(Condition.values)
    succeeded_at = serializers.DateTimeField(allow_null=True, help_text="When it last went well.")
    anchor = serializers.CharField(allow_null=True, help_text="Where the journal ended then.")
    finished_at = serializers.DateTimeField(allow_null=True, help_text="When it last ended, well or not.")
    failure = serializers.CharField(allow_null=True)


class NightlySerializer(serializers.Serializer):
    verification = NightlyOutcomeSerializer()
    backup = NightlyOutcomeSerializer()


class NightlyView(views.APIView):
    """How the nightly verification and the nightly backup last went."""

    roles = OVERSIGHT

    @extend_schema(operation_id="nightly", responses=NightlySerializer)
    def get(self, request: Request) -> Response:
        return Response(NightlySerializer(outcomes(House.get(), timezone.now())).data)


urlpatterns = [path("nightly/", NightlyView.as_view())]
