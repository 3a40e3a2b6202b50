"""Hourly estimates, for one table or for many in one pass."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rest_framework import serializers

from casino.house.models import Staff
from casino.web.fields import AmountField, PiecesField
from casino.web.staleness import Given, Watched
from casino.web.submissions import PageOptions, Submission
from casino.web.unusual import Figure, Question, far_from, too_many_of_one
from floats.results.operations import MAX_TABLES, Reading, read_float, read_floats
from floats.results.queries.float_levels import FloatNow, floats_now
from tables.floor.models import Period, Phase, Table
from tables.floor.queries.periods import open_period, watch_period, watched_period
from tables.floor.serializers import TableField


def _check_near(figure: Figure, now: FloatNow | None) -> str:
    if now is None or not now.par:
        return ""
    beside = f"{now.table} should hold about {figure.show(now.left)}."
    return far_from(figure, now.par, now.left or now.par, beside=beside) or too_many_of_one(figure)


def _floats_at(tables: Iterable[Table]) -> dict[Table, FloatNow]:
    periods = Period.objects.filter(pk__in=[table.period_id for table in tables if table.phase == Phase.OPEN])
    return {each.table: each for each in floats_now(periods)}


def _check_near_the_float(figure: Figure) -> str:
    return _check_near(figure, _floats_at([figure.table]).get(figure.table))


class EstimateSubmission(Submission):
    """Read one table's float, as a total or by chip value. Nobody signs it, and no counted figure uses it."""

    code, path, title, button = "hourly-estimate", "hourly-estimates", "Hourly estimate", "Save the reading"
    operation = read_float
    subject = ("table",)
    acts_on = (watch_period,)
    usual = {"chips": _check_near_the_float, "amount": _check_near_the_float}

    class Input(serializers.Serializer):
        table = TableField()
        chips = PiecesField(required=False)
        amount = AmountField(label="Or only the float’s total", required=False)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [(table.name, table.name) for table in Table.objects.filter(phase=Phase.OPEN)]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        chip_float = open_period(table, lid_may_be_locked=True).float
        par = f"{table.currency} {table.currency.show(chip_float.par_total)}"
        return PageOptions(currency=table.currency, facts=[("Par", par)])


class ReadingSerializer(serializers.Serializer):
    table = TableField()
    amount = AmountField(help_text="What the float holds in all.")

    def to_internal_value(self, data: Any) -> Reading:
        return Reading(**super().to_internal_value(data))


class PassSubmission(Submission):
    """Read many tables' floats in one pass: all of them, or none. The hourly tracker is its page."""

    path, schema_name, title = "hourly-passes", "hourly-pass", "Hourly pass"
    operation = read_floats

    class Input(serializers.Serializer):
        readings = serializers.ListField(child=ReadingSerializer(), min_length=1, max_length=MAX_TABLES)

    def watched(self, staff: Staff, given: Given) -> list[Watched]:
        """It is drawn for every table in play, and acts on those that were read."""
        read = [reading.table for reading in given.get("readings", ())]
        return [watched_period(table) for table in read or Table.objects.filter(phase=Phase.OPEN)]

    def questions(self, readings: Sequence[Reading]) -> list[Question]:
        floats = _floats_at(reading.table for reading in readings)
        return [
            Question(table.name, table.name, text, amount)
            for table, amount in ((reading.table, reading.amount) for reading in readings)
            if (text := _check_near(Figure(amount, {"table": table}, table.currency), floats.get(table)))
        ]
