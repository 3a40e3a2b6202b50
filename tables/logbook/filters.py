"""How the logs are looked up, by their pages and the API alike."""

from typing import Any

import django_filters
from django.db.models import QuerySet
from django.http import HttpRequest

from casino.house.lookups import showing
from casino.house.models import Staff
from casino.web.filters import IsoDateFilter, NameFilter, WholeNumberFilter
from casino.web.pagination import paginate
from tables.floor.models import Table
from tables.logbook.kinds import Kind

PAGE_SIZE = 40


class LogFilter(django_filters.FilterSet):  # type: ignore[misc]
    since = IsoDateFilter("record__shift__day__date", "gte", label="From gaming day")
    until = IsoDateFilter("record__shift__day__date", "lte", label="To gaming day")
    table = NameFilter("record__table__name", label="Table")
    staff = NameFilter("staff__number", label="Member of staff, by number")
    player = WholeNumberFilter(method="by_player", label="Player, by id")
    words = django_filters.CharFilter(method="by_words", label="Words in the account", max_length=200)

    def by_words(self, rows: QuerySet[Any], name: str, words: str) -> QuerySet[Any]:
        return rows.filter(showing(rows, "account", words))

    def by_player(self, rows: QuerySet[Any], name: str, player: int) -> QuerySet[Any]:
        return rows.filter(player=player) | rows.filter(player__merged_into=player)


class IncidentFilter(LogFilter):
    kind = django_filters.ChoiceFilter(choices=Kind.choices, label="Kind")
    pit = NameFilter("pit__name", label="Pit")


def browsing(request: HttpRequest, found: LogFilter, kinds: Any) -> dict[str, Any]:
    """What `logbook/filters.html` and a page of the log are drawn from."""
    rows = found.qs if found.is_valid() else found.queryset.none()
    return {
        "rows": rows,
        "page": paginate(request, rows.order_by("-pk"), PAGE_SIZE),
        "problems": [f"{found.form[name].label}: {faults[0]}" for name, faults in found.errors.items()],
        "is_filtered": any(request.GET.get(name) for name in found.filters),
        "kinds": kinds,
        "tables": Table.objects.values_list("name", flat=True),
        "people": Staff.objects.all(),
    }
