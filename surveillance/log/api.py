from casino.web.api.base import ListView
from surveillance.log import queries
from surveillance.log.models import WatchEntry
from surveillance.log.record_types import WatchType
from tables.logbook.serializers import LOG_ENTRY_FIELDS, LogEntrySerializer


class WatchEntrySerializer(LogEntrySerializer):
    class Meta:
        model = WatchEntry
        fields = [*LOG_ENTRY_FIELDS, "camera", "seen_at", "follows"]


class WatchLog(ListView):
    """Surveillance's own log, newest first. It is closed to pit and cash desk staff."""

    roles = WatchType.readers
    serializer_class = WatchEntrySerializer
    filterset_class = queries.WatchFilter
    queryset = queries.notes()
