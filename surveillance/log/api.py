from casino.web.api.base import ListView
from surveillance.log import queries
from surveillance.log.models import WatchEntry
from surveillance.log.record_types import WatchType
from tables.logbook.api import LOGGED, LoggedSerializer


class WatchEntrySerializer(LoggedSerializer):
    class Meta:
        model = WatchEntry
        fields = [*LOGGED, "camera", "seen_at", "follows"]


class WatchLog(ListView):
    """Surveillance's own log, newest first. It is closed to pit and cash desk staff."""

    roles = WatchType.readers
    serializer_class = WatchEntrySerializer
    filterset_class = queries.WatchFilter
    queryset = queries.notes()
