"""A long past in seconds: the rows of a day that was played, copied to each of the dates before it.

The copies are in no journal and would not verify. They are for timing what reads them.
"""

from django.db import connection, transaction
from django.db.models import Field, Model

from casino.house.models import Day, Shift
from casino.records import guards
from casino.records.models import Notice, NoticeStanding, Record, Revision, Standing
from floats.count.models import SoftCount
from floats.sheets.models import Count
from tables.floor.models import Box, Click, Cover, Period

# All that a result or an exception is read from, each with its way to the gaming day.
COPIED: dict[type[Model], str] = {
    Day: "pk",
    **dict.fromkeys([Shift, Box, Revision, Notice], "day"),
    **dict.fromkeys([Period, Record], "shift__day"),
    **dict.fromkeys([Standing, Count, SoftCount, Click], "record__shift__day"),
    Cover: "box__day",
    NoticeStanding: "notice__day",
}
# Between one copy's ids or serials and the next's.
APART = 100_000


@transaction.atomic
def repeat_first_day(times: int) -> None:
    day = Day.objects.first()
    ids = {
        model: set(model.objects.filter(**{way: day.pk}).values_list("pk", flat=True))
        for model, way in COPIED.items()
    }
    guards.drop()
    for model, own in ids.items():
        fields, table = model._meta.concrete_fields, f'"{model._meta.db_table}"'
        columns = ", ".join(f'"{field.column}"' for field in fields)
        values = ", ".join(_in_copy(field, ids) for field in fields)
        with connection.cursor() as cursor:
            cursor.execute(
                f"WITH RECURSIVE copies(n) AS (SELECT 1 UNION SELECT n + 1 FROM copies WHERE n < {times}) "
                f"INSERT INTO {table} ({columns}) SELECT {values} FROM copies CROSS JOIN {table} "
                f'WHERE "{model._meta.pk.column}" IN ({_listed(own)})'
            )
    guards.install()


def _in_copy(field: Field, ids: dict[type[Model], set[int]]) -> str:
    """Copy `n` is dated `n` days earlier, and points at copy `n` of whatever else is copied."""
    column, target = f'"{field.column}"', field.related_model or (field.primary_key and field.model)
    if target in ids:
        return f"{column} + n * {APART} * ({column} IN ({_listed(ids[target])}))"
    if (field.model, field.name) == (Record, "serial"):
        return f"{column} + n * {APART}"
    if (field.model, field.name) == (Day, "date"):
        return f"date({column}, -n || ' days')"
    return "NULL" if field.unique else column


def _listed(ids: set[int]) -> str:
    return ", ".join(map(str, ids))
