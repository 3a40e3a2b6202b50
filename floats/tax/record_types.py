from collections.abc import Iterator, Sequence
from typing import cast

from casino.house.roles import OVERSIGHT
from casino.records.models import Record
from casino.records.moments import Moment
from casino.records.record_types import RecordType, body_of
from casino.records.slots import MANAGER, SignatureSlot
from casino.refusals import Refused
from floats.ledger import chart
from floats.ledger.models import Books
from floats.ledger.operations import RULES, Leg, Rule
from floats.tax import queries
from floats.tax.models import TaxReturn


class TaxReturnType(RecordType):
    code = "tax_return"
    title = "Tax return"
    register = "Tax returns"
    readers = OVERSIGHT
    is_open_to_visitors = True
    body = TaxReturn
    amount_label = "To pay"
    slots = (MANAGER,)
    has_blank = False
    takes_files = True
    instead_of_void = (
        "Correct the form or the rule that is wrong, and then sign the amendment that falls due."
    )

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (MANAGER,)

    def on_effect(self, record: Record) -> None:
        made = body_of(record, TaxReturn)
        periods = queries.periods_of(queries.rules_by_name()[made.rule.name], begun_by=made.since)
        period = queries.Period(made.rule, made.since, made.until)
        if period not in periods or queries.figures_of(period, loss_brought=made.loss_brought).differ_from(
            made
        ):
            raise Refused(
                f"Its days or its rule have changed since {record} was written. Void it, and make it again."
            )


def _tax_due(record: Record, books: Books) -> Iterator[Leg]:
    if cast(int, record.standing.effect_entry) > books.counted_in:
        amount, day = cast(int, record.amount), body_of(record, TaxReturn).day
        yield Leg(chart.TAX, chart.TAX_DUE, amount, cast(int, record.currency_id), day, Moment.of(record))


RULES[TaxReturnType.code] = Rule(_tax_due)
