"""Which day, pit and table an address asks for."""

from django.db.models import Max, QuerySet
from django.http import QueryDict

from casino.house import lookups
from casino.house.models import Day
from casino.refusals import Invalid
from casino.web.params import parse_date
from office.reports.queries.days import NoSuchReport, find_day
from tables.floor.models import Phase, Pit, Table


def tables_in(pit: Pit | None) -> QuerySet[Table]:
    return Table.objects.filter(pit=pit) if pit else Table.objects.all()


def day_in(query: QueryDict, tables: QuerySet[Table]) -> Day | None:
    """By default, the latest on which one of these tables has been open."""
    if text := query.get("day"):
        return find_day(parse_date(text, field="day"))
    latest = tables.aggregate(date=Max("period__shift__day__date"))["date"]
    return Day.objects.filter(date=latest).first() if latest else None


def days_in(query: QueryDict, tables: QuerySet[Table]) -> list[Day]:
    """Oldest first. With none named, the latest and each earlier one that a table has yet to leave."""
    day = day_in(query, tables)
    if day is None or query.get("day"):
        return [day] if day else []
    playing = tables.exclude(phase__in=(Phase.CLOSED, Phase.OPENING)).values("period__shift__day")
    return [*Day.objects.filter(pk__in=playing, date__lt=day.date).order_by("date"), day]


def pit_in(query: QueryDict) -> Pit | None:
    name = query.get("pit")
    pit = next(iter(lookups.named(Pit.objects.all(), "name", name)), None) if name else None
    if name and pit is None:
        names = ", ".join(Pit.objects.values_list("name", flat=True))
        raise Invalid(f"There is no pit “{name[:40]}”. The pits are: {names}.", field="pit")
    return pit


def table_and_day(query: QueryDict, **named: object) -> tuple[Table, Day]:
    tables = Table.objects.filter(**named)
    table = tables.select_related("currency", "pit", "dealer", "inspector").first()
    if table is None:
        raise NoSuchReport("There is no such table. The hourly tracker lists those that have been open.")
    day = day_in(query, tables)
    if day is None:
        raise NoSuchReport(f"{table} has never been open, so it has no report sheet yet.")
    return table, day
