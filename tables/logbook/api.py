from typing import Any

from django.db.models import QuerySet

from casino.house.roles import EVERYONE, FLOOR_READERS
from casino.web.access import staff_of
from casino.web.api.base import ListView
from tables.logbook import queries
from tables.logbook.models import Incident, OwnKind
from tables.logbook.serializers import (
    IncidentFilter,
    IncidentSerializer,
    MessageFilter,
    OwnKindSerializer,
    ThreadSerializer,
)


class IncidentList(ListView):
    """Incidents, no-spins, reshuffles and procedure errors that the caller may read, newest first."""

    roles = FLOOR_READERS
    serializer_class = IncidentSerializer
    filterset_class = IncidentFilter
    queryset = Incident.objects.none()

    def get_queryset(self) -> QuerySet[Incident]:
        return queries.incidents(staff_of(self.request))


class MessageList(ListView):
    """The messages in the pits' books, newest first, with what has become of each."""

    roles = FLOOR_READERS
    serializer_class = ThreadSerializer
    filterset_class = MessageFilter
    queryset = queries.all_messages()

    def paginate_queryset(self, queryset: Any) -> Any:
        return queries.threads(super().paginate_queryset(queryset) or [])


class OwnKindList(ListView):
    """The kinds of incident and of procedure error that the house has added."""

    roles = EVERYONE
    serializer_class = OwnKindSerializer
    queryset = OwnKind.objects.all()
