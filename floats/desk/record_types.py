from collections.abc import Sequence
from typing import cast

from casino.house.models import Currency
from casino.house.roles import DESK_READERS
from casino.records import notices
from casino.records.issuing import other_version
from casino.records.models import Record, Status
from casino.records.record_types import RecordType, SubmissionLink, body_of
from casino.records.slots import CASHIER, DESK_OR_MANAGER, MANAGER
from floats.desk import queries
from floats.desk.models import DeskCount, StockChange


class DeskType(RecordType):
    register = "Cash desk’s chips"
    readers = DESK_READERS
    housekeeping = True
    instead_of_void = None


class DeskCountType(DeskType):
    code = queries.DESK_COUNT
    title = "Desk count"
    body = DeskCount
    parts = {"chips": "Counted"}
    amount_label = "Counted"
    slots = (CASHIER, DESK_OR_MANAGER)

    def is_settled(self, record: Record) -> bool:
        # Otherwise two cashiers could take back a count that showed chips to be missing.
        return record.status == Status.IN_EFFECT

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        if record.status != Status.IN_EFFECT or record.standing.awaiting_id or other_version(record):
            return []
        return [
            SubmissionLink("desk-count", "Correct", {"currency": str(record.currency), "replaces": record.pk})
        ]

    def on_effect(self, record: Record) -> None:
        currency, date = cast(Currency, record.currency), body_of(record, DeskCount).date
        for position in queries.positions(currency, since=date, until=date):
            if position.count.pk == record.pk and position.too_many and not position.unsettled:
                text = (
                    f"{record} finds more {currency} chips than the house owns: "
                    f"{currency.listed(position.too_many)}. Recount, and look for counterfeits."
                )
                notices.raise_exception("chips_over", text, record=record)

    def on_correction(self, record: Record, replaced: Record) -> None:
        self.on_effect(record)


class StockChangeType(DeskType):
    code = queries.CHIP_STOCK
    title = "Chip stock"
    body = StockChange
    parts = {"chips": "Chips", "plaques": "Plaques"}
    amount_label = "Face value"
    slots = (CASHIER, MANAGER)

    def is_settled(self, record: Record) -> bool:
        return record.status == Status.IN_EFFECT
