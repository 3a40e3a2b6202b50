from collections.abc import Iterator, Sequence
from typing import cast

from casino.house.models import Currency
from casino.house.roles import OVERSIGHT
from casino.records.models import Record
from casino.records.moments import Moment
from casino.records.record_types import RecordType, body_of, lines_of
from casino.records.slots import MANAGER, WITNESS, SignatureSlot
from casino.refusals import Refused
from floats.ledger import chart
from floats.ledger.models import Books
from floats.ledger.operations import RULES, Leg, Rule
from floats.tills.record_types.vouchers import check_tips_not_overpaid
from floats.tips import queries
from floats.tips.models import Share, ShareOut


class ShareOutType(RecordType):
    code = queries.SHARE_OUT
    title = "Share-out"
    register = "Tips"
    readers = OVERSIGHT
    body = ShareOut
    lines = (Share,)
    amount_label = "Shared"
    slots = (MANAGER, WITNESS)
    has_blank = False
    instead_of_void = None
    # A house may have one manager, and nobody else who reads it.
    voided_by_readers = False

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (MANAGER, WITNESS) if record.signatures.exists() else (MANAGER,)

    def on_effect(self, record: Record) -> None:
        body = body_of(record, ShareOut)
        if queries.pool_until(body.until, cast(Currency, record.currency)) != body.pool:
            raise Refused(f"The pool has changed since {record} was written. Void it, and share out again.")
        due = queries.earnings(body.pool, body.since, body.until, unit=body.unit)
        if {(e.staff.pk, e.amount) for e in due} != {(s.staff_id, s.amount) for s in lines_of(record, Share)}:
            text = f"Hours or points have changed since {record} was written."
            raise Refused(f"{text} Void it, and share out again.")

    def on_void(self, record: Record) -> None:
        last = queries.last_share_out(cast(Currency, record.currency))
        if last and last.pk > record.pk:
            raise Refused(f"{last.record} starts from what {record} carried forward. Void that first.")


def _share_out(record: Record, books: Books) -> Iterator[Leg]:
    amount, day = cast(int, record.amount), body_of(record, ShareOut).day
    yield Leg(chart.TIPS, chart.TIPS_SHARED, amount, cast(int, record.currency_id), day, Moment.of(record))


RULES[ShareOutType.code] = Rule(_share_out, check=check_tips_not_overpaid)
