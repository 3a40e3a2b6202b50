from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from casino.house.models import Float, Staff
from casino.records.models import Status
from casino.web.fields import FloatField, PiecesField, as_given
from casino.web.submissions import PageOptions, Submission
from floats.sheets import operations, queries
from floats.sheets.models import Exchange
from floats.sheets.operations.desk import closing_to_exchange
from tables.floor.models import Phase, Table
from tables.floor.queries import watch_float, watch_period
from tables.floor.serializers import TableField


def _closed(tables: QuerySet[Table]) -> list[tuple[Any, str]]:
    return [(table.name, table.name) for table in tables.filter(active=True, phase=Phase.CLOSED)]


class FloatIssueSubmission(Submission):
    """Sign a float out from the cash desk to a table."""

    code, path, title, button = "float-issue", "float-issues", "Float issue", "Go on to sign"
    operation = operations.issue_float
    subject = ("table",)
    on_paper = True
    acts_on = (watch_float, watch_period)

    class Input(serializers.Serializer):
        table = TableField()
        float = FloatField(required=False, help_text="By default, the table's own.")

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return _closed(Table.objects.filter(float=None))

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        at_desk = Float.objects.filter(active=True, currency=table.currency, table__isnull=True)
        choices = [(f.number, f"{f}, par {table.currency.show(f.par_total)}") for f in at_desk]
        own = table.home_float
        initial = {"float": own.number} if own and own in at_desk else {}
        return PageOptions(choices={"float": choices}, initial=initial)


class FloatReturnSubmission(Submission):
    """Sign a closed table's float back in at the cash desk."""

    code, path, title, button = "float-return", "float-returns", "Float return", "Go on to sign"
    operation = operations.return_float
    subject = ("table",)
    on_paper = True
    acts_on = (watch_float, watch_period)

    class Input(serializers.Serializer):
        table = TableField()

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return _closed(Table.objects.exclude(float=None))

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(facts=[("Going back", str(given["table"].float or "No float is at this table"))])


class ExchangeSubmission(Submission):
    """Record what moved to bring a closed table's float back to par, and return the float."""

    code, path, title, button = "exchange", "exchanges", "Closing exchange", "Go on to sign"
    operation = operations.exchange
    subject = ("table",)
    on_paper = True
    acts_on = (watch_float, watch_period)

    class Input(serializers.Serializer):
        table = TableField()
        excess = PiecesField(label="Excess to the cash desk", required=False)
        issued = PiecesField(label="Issued to the float", required=False)
        and_return = serializers.BooleanField(label="The float then goes back to the cash desk", default=True)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        done = Exchange.objects.exclude(record__standing__status=Status.VOID).values("follows")
        return _closed(Table.objects.exclude(period=None).exclude(period__in=done))

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        closing, currency = closing_to_exchange(table), table.currency
        chip_float = table.period.float
        excess, issued = queries.to_restore_par(closing.pieces(), chip_float.par())
        return PageOptions(
            facts=[
                ("Closing count", currency.show(closing.amount)),
                ("Par", currency.show(chip_float.par_total)),
                ("Proposed", "What restores par. Change it to what really moved."),
            ],
            currency=currency,
            omit=set() if table.float == chip_float else {"and_return"},
            initial={
                "excess": as_given(excess, currency.decimals),
                "issued": as_given(issued, currency.decimals),
                "and_return": True,
            },
        )

    def paper_page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        facts = [("Follows", "the last close before the paper’s time")]
        return PageOptions(facts=facts, currency=given["table"].currency, initial={"and_return": True})
