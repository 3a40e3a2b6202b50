"""Which gaming days the tracker and a table's report sheet show."""

from datetime import date

from django.db.models import Max, QuerySet

from casino.house.models import Day
from office.reports.queries.days import NoSuchReport, find_day
from tables.floor.models import Phase, Pit, Table


def tables_in(pit: Pit | None) -> QuerySet[Table]:
    return Table.objects.filter(pit=pit) if pit else Table.objects.all()


def day_to_show(on: date | None, tables: QuerySet[Table]) -> Day | None:
    """By default, the latest on which one of these tables has been open."""
    if on:
        return find_day(on)
    latest = tables.aggregate(date=Max("period__shift__day__date"))["date"]
    return Day.objects.filter(date=latest).first() if latest else None


def days_to_show(on: date | None, tables: QuerySet[Table]) -> list[Day]:
    """Oldest first. By default, the latest and each earlier one that a table has yet to leave."""
    day = day_to_show(on, tables)
    if day is None or on:
        return [day] if day else []
    playing = tables.exclude(phase__in=(Phase.CLOSED, Phase.OPENING)).values("period__shift__day")
    return [*Day.objects.filter(pk__in=playing, date__lt=day.date).order_by("date"), day]


def table_and_day(on: date | None, **filters: object) -> tuple[Table, Day]:
    tables = Table.objects.filter(**filters)
    table = tables.select_related("currency", "pit", "dealer", "inspector").first()
    if table is None:
        raise NoSuchReport("There is no such table. The hourly tracker lists those that have been open.")
    day = day_to_show(on, tables)
    if day is None:
        raise NoSuchReport(f"{table} has never been open, so it has no report sheet yet.")
    return table, day
