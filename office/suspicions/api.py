from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.roles import COMPLIANCE
from casino.records import journal
from casino.web.access import staff_of
from casino.web.api.base import ListView
from casino.web.api.serializers import RecordHeaderSerializer, RecordSerializer
from office.suspicions import queries
from office.suspicions.models import Outcome, Suspicion
from surveillance.cases.serializers import SubjectSerializer


class SuspicionSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="pk", help_text="Its record.")
    serial = serializers.IntegerField(source="record.serial")
    summary = serializers.CharField(source="record.summary")
    noticed_on = serializers.DateField()
    decision = serializers.ChoiceField(Outcome.choices, source="standing.outcome", allow_blank=True)
    due_on = serializers.DateField(
        source="standing.due_on", allow_null=True, help_text="Null once it has ended."
    )
    reference = serializers.CharField(source="standing.reference", allow_blank=True)


class SuspicionFileSerializer(serializers.Serializer):
    suspicion = SuspicionSerializer()
    subjects = SubjectSerializer(many=True)
    linked = RecordHeaderSerializer(many=True)
    records = RecordSerializer(source="contents", many=True, help_text="The report, and each decision.")


class SuspicionList(ListView):
    """The register of suspicious activity, newest first, without any entry that is about the caller."""

    roles = COMPLIANCE
    serializer_class = SuspicionSerializer
    queryset = Suspicion.objects.none()

    def get_queryset(self) -> QuerySet[Suspicion]:
        return queries.suspicions_for(staff_of(self.request))


class SuspicionView(views.APIView):
    """One report, with its subjects, linked forms and decisions."""

    roles = COMPLIANCE

    @extend_schema(operation_id="suspicion", responses=SuspicionFileSerializer)
    def get(self, request: Request, id: int) -> Response:
        with journal.snapshot():
            return Response(SuspicionFileSerializer(queries.suspicion_file(staff_of(request), id)).data)
