from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house import heartbeats
from casino.house.models import House
from casino.house.roles import OVERSIGHT
from office.safeguards.queries import Condition, CopyCondition, outcomes


class NightlyOutcomeSerializer(serializers.Serializer):
    state = serializers.ChoiceField(Condition.values)
    succeeded_at = serializers.DateTimeField(allow_null=True, help_text="When it last went well.")
    anchor = serializers.CharField(allow_null=True, help_text="Where the journal ended then.")
    finished_at = serializers.DateTimeField(allow_null=True, help_text="When it last ended, well or not.")
    failure = serializers.CharField(allow_null=True)


class NightlyScheduleSerializer(serializers.Serializer):
    state = serializers.ChoiceField(heartbeats.State.values)
    succeeded_at = serializers.DateTimeField(allow_null=True, help_text="When it was last known to work.")
    silent = serializers.ChoiceField(
        ["beat", "worker"], allow_null=True, help_text="While it is late, the part to look at."
    )


class SecondCopyOutcomeSerializer(NightlyOutcomeSerializer):
    state = serializers.ChoiceField(CopyCondition.values)
    url = serializers.CharField(allow_null=True, help_text="Where it goes, as `pitbook restore` takes it.")
    host_key = serializers.CharField(allow_null=True, help_text="The SFTP server's pinned fingerprint.")
    name = serializers.CharField(allow_null=True, help_text="The last copy that arrived.")
    current_at = serializers.DateTimeField(allow_null=True, help_text="When it last held everything.")


class NightlySerializer(serializers.Serializer):
    verification = NightlyOutcomeSerializer()
    backup = NightlyOutcomeSerializer()
    second_copy = SecondCopyOutcomeSerializer()
    schedule = NightlyScheduleSerializer()


class NightlyView(views.APIView):
    """How verification, the backup and its second copy last went, and whether the schedule is running."""

    roles = OVERSIGHT

    @extend_schema(operation_id="nightly", responses=NightlySerializer)
    def get(self, request: Request) -> Response:
        now = timezone.now()
        found = {**outcomes(House.get(), now), "schedule": heartbeats.schedule(now)}
        return Response(NightlySerializer(found).data)
