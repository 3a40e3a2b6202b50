from django.urls import path

from casino.house.api_reading import Listing
from surveillance.log import queries
from surveillance.log.declarations import WatchForm
from surveillance.log.models import WatchEntry
from tables.logbook.api import LOGGED, LoggedSerializer


class WatchEntrySerializer(LoggedSerializer):
    class Meta:
        model = WatchEntry
        fields = [*LOGGED, "camera", "seen_at", "follows"]


class WatchLog(Listing):
    """Surveillance's own log, newest first. It is closed to pit and cash desk staff."""

    roles = WatchForm.readers
    serializer_class = WatchEntrySerializer
    filterset_class = queries.WatchFilter
    queryset = queries.notes()


urlpatterns = [path("surveillance-log/", WatchLog.as_view())]
