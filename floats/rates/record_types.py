from collections.abc import Mapping, Sequence
from typing import cast

from django.db.models import Model, Q

from casino.house.models import Currency
from casino.house.roles import RESULT_READERS, Role
from casino.records.models import Record
from casino.records.record_types import RecordType, body_of
from casino.records.revisions import revise
from casino.records.slots import MANAGER, SignatureSlot
from floats.rates import queries
from floats.rates.models import Rates
from tables.players.operations.cash_log import review_flags


class RatesType(RecordType):
    code = "exchange_rates"
    title = "Exchange rates"
    register = "Exchange rates"
    readers = RESULT_READERS | {Role.CASHIER}
    body = Rates
    slots = (MANAGER,)
    housekeeping = True
    has_blank = False
    instead_of_void = None

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (MANAGER,)

    def on_effect(self, record: Record) -> None:
        """The cash log and the finished reports of the days that it holds for are converted at it."""
        rates = body_of(record, Rates)
        span = rates.day, cast(Currency, record.currency), rates.into
        review_flags(Q(cash_day__gte=rates.day, cash_day__lt=queries.replaced_on(*span)))
        days = queries.finished_days_from(*span)
        revise(
            [shift for day in days for shift in day.shifts.all()], cause=record.standing.voided_by or record
        )

    def on_void(self, record: Record) -> None:
        self.on_effect(record)

    def on_move(self, record: Record, moved: Record, instead: Mapping[Model, Model]) -> None:
        self.on_void(moved)
        self.on_effect(record)
