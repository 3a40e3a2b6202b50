from collections.abc import Sequence

from django.utils import timezone

from casino.records.fields import NumberedRowField, RowField
from tables.floor import queries
from tables.floor.models import Box, Period, Pit, Table


class TableField(RowField):
    model, column = Table, "name"


class PitField(RowField):
    model, column = Pit, "name"


class PeriodField(NumberedRowField):
    model = Period


class BoxField(NumberedRowField):
    model = Box


def period_choices(table: Table) -> Sequence[tuple[int, str]]:
    """For a form that is entered late."""
    return [
        (period.pk, f"{period.shift}, from {timezone.localtime(period.started_at):%H:%M}")
        for period in queries.periods_of(table)
    ]
