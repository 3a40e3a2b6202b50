"""Looking up surveillance's notes, for the page and the API alike."""

import django_filters
from django.db.models import QuerySet

from casino.web.filters import WholeNumberFilter
from surveillance.log.models import WatchEntry
from surveillance.log.record_types import WatchType
from tables.logbook.serializers import LogFilter


class WatchFilter(LogFilter):
    kind = django_filters.ChoiceFilter(choices=WatchEntry.Kind.choices, label="Kind")
    follows = WholeNumberFilter(label="The record that it follows up")

    def filter_queryset(self, entries: QuerySet[WatchEntry]) -> QuerySet[WatchEntry]:
        """With their form named, an index has a table's entries in order."""
        found: QuerySet[WatchEntry] = super().filter_queryset(entries)
        return found.filter(record__form=WatchType.code) if self.form.cleaned_data["table"] else found


def notes() -> QuerySet[WatchEntry]:
    return WatchEntry.objects.select_related(
        "record__standing", "record__table", "record__shift__day", "staff", "player", "follows"
    )
