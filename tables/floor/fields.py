from collections.abc import Sequence

from casino.web.fields import NumberedRowField, RowField
from tables.floor import periods, queries
from tables.floor.models import Box, Period, Pit, Table

PERIOD_HELP = "A paper’s time decides it. Without paper, choose one that has ended. That takes a manager."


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
    return [(period.pk, periods.described(period)) for period in queries.periods_of(table)]
