"""Hourly estimates. Asking for a fill is here too, because what it proposes reads them and the counts."""

from collections.abc import Mapping, Sequence
from typing import Any

from rest_framework import serializers

from casino.house.models import Staff
from casino.records.entries import Entry, Page, Proposal
from casino.records.fields import AmountField, PiecesField
from casino.rules import money
from floats.results.low_floats import fill_to_par
from floats.results.operations import MAX_TABLES, Reading, read_float, read_floats
from floats.slips import operations
from floats.slips.entries import SlipEntry, proposal
from tables.floor import queries as floor
from tables.floor import states
from tables.floor.fields import TableField
from tables.floor.models import Phase, Table


class FillEntry(SlipEntry):
    """Ask the cash desk for chips for an open table."""

    code, path, title = "fill", "fills", "Fill"
    operation = operations.request_fill

    def proposals(self, table: Table) -> list[Proposal]:
        period = floor.open_period(table)
        to_par = fill_to_par(period)
        stacks = [
            proposal(f"A stack of {table.currency.face(value)}s", table, {value: money.STACK})
            for value in sorted(period.float.par(), reverse=True)[:3]
        ]
        return [proposal("Restore par", table, to_par), *stacks] if to_par else stacks


class EstimateEntry(Entry):
    """Read one table's float, as a total or by chip value. Nobody signs it, and no counted figure uses it."""

    code, path, title, button = "hourly-estimate", "hourly-estimates", "Hourly estimate", "Save the reading"
    operation = read_float
    subject = ("table",)
    acts_on = (states.period,)

    class Input(serializers.Serializer):
        table = TableField()
        chips = PiecesField(required=False)
        amount = AmountField(label="Or only the float’s total", required=False)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [(table.name, table.name) for table in Table.objects.filter(phase=Phase.OPEN)]

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        table = given["table"]
        chip_float = floor.open_period(table, lid_may_be_locked=True).float
        par = f"{table.currency} {table.currency.show(chip_float.par_total)}"
        return Page(currency=table.currency, facts=[("Par", par)])


class ReadingSerializer(serializers.Serializer):
    table = TableField()
    amount = AmountField(help_text="What the float holds in all.")

    def to_internal_value(self, data: Any) -> Reading:
        return Reading(**super().to_internal_value(data))


class PassEntry(Entry):
    """Read many tables' floats in one pass: all of them, or none. The hourly tracker is its page."""

    path, title = "hourly-passes", "Hourly pass"
    operation = read_floats

    class Input(serializers.Serializer):
        readings = serializers.ListField(child=ReadingSerializer(), min_length=1, max_length=MAX_TABLES)
