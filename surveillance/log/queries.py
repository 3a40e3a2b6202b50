"""Looking up surveillance's notes, for the page and the API alike."""

import django_filters
from django.db.models import QuerySet

from casino.web.filters import WholeNumberFilter
from surveillance.log.models import WatchEntry
from tables.logbook.serializers import LogFilter


class WatchFilter(LogFilter):
    kind = django_filters.ChoiceFilter(choices=WatchEntry.Kind.choices, label="Kind")
    follows = WholeNumberFilter(label="The record that it follows up")


def notes() -> QuerySet[WatchEntry]:
    return WatchEntry.objects.select_related(
        "record__standing", "record__table", "record__shift__day", "staff", "player", "follows"
    )
