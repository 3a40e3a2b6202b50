from collections.abc import Mapping, Sequence
from typing import cast

from django.db.models import Model

from casino.house.models import House
from casino.house.roles import FLOAT_READERS
from casino.records import journal, notices
from casino.records.issuing import other_version
from casino.records.models import Record, Status
from casino.records.record_types import RecordType, SubmissionLink
from casino.records.slots import (
    CASHIER,
    DEALER,
    DESK_OR_MANAGER,
    INSPECTOR,
    MANAGER,
    PIT_BOSS,
    RECEIVER,
    RUNNER,
    WITNESS,
    SignatureSlot,
)
from floats.slips import queries
from floats.slips.models import SlipCopy, SlipParking, SlipRefusal
from tables.floor.models import Box, Period, Phase
from tables.floor.queries.boxes import box_at
from tables.floor.queries.periods import has_ended
from tables.floor.record_types import TimedType, table_of

REGISTER = "Fills and credits"


class SlipType(TimedType):
    register = REGISTER
    readers = FLOAT_READERS
    parts = {"chips": "Chips"}
    first_signs_first = True
    instead_of_void = None

    def slots_in(self, house: House) -> Sequence[SignatureSlot]:
        slots = list(super().slots_in(house))
        if house.signers == House.Signers.INDEPENDENT:
            slots.insert(2 if self.code == queries.FILL else -1, RUNNER)
        return slots

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (DESK_OR_MANAGER, WITNESS)

    def box_of(self, record: Record) -> Box | None:
        return next((copy.box for copy in SlipCopy.objects.filter(slip=record)), None)

    def is_settled(self, record: Record) -> bool:
        if not queries.chips_moved(record):
            return False
        return has_ended(cast(Period, record.period)) or table_of(record).phase != Phase.OPEN

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        if record.standing.awaiting_id or other_version(record):
            return []
        if record.status != Status.PENDING:
            label = "Reissue" if record.status == Status.VOID else "Correct"
            return [SubmissionLink(self.code, label, {"table": str(record.table), "replaces": record.pk})]
        if record.is_correction or record.is_late:
            return []
        park = (
            [] if queries.is_parked(record) else [SubmissionLink("park-slip", "Park", {"record": record.pk})]
        )
        return [SubmissionLink("refuse-slip", "Refuse", {"record": record.pk}), *park]

    def on_effect(self, record: Record) -> None:
        if House.get().slips_in_box:
            box = box_at(cast(Period, record.period), record.happened_at if record.paper_number else None)
            journal.add(SlipCopy(slip=record, box=box))
            if box.stage in (Box.Stage.COUNTING, Box.Stage.COUNTED) and not record.is_late:
                text = f"{record} was signed after box {box} was counted, so its copy was not looked for."
                notices.raise_exception("slip_missing", text, record=record)

    def on_correction(self, record: Record, replaced: Record) -> None:
        self.on_move(record, replaced, {})

    def on_move(self, record: Record, moved: Record, instead: Mapping[Model, Model]) -> None:
        if box := self.box_of(moved):
            journal.add(SlipCopy(slip=record, box=cast(Box, instead.get(box, box))))


class FillType(SlipType):
    code = queries.FILL
    title = "Fill"
    slots = (PIT_BOSS, CASHIER, DEALER, INSPECTOR)


class CreditType(SlipType):
    code = queries.CREDIT
    title = "Credit"
    # In the order that the chips travel.
    slots = (PIT_BOSS, DEALER, INSPECTOR, CASHIER)


class SlipRefusalType(RecordType):
    code = "slip_refusal"
    title = "Refusal"
    register = REGISTER
    readers = FLOAT_READERS
    body = SlipRefusal
    parts = {"found": "Found"}
    amount_label = "Found"
    slots = (RECEIVER,)
    housekeeping = True


class SlipParkingType(RecordType):
    code = "slip_parking"
    title = "Parking"
    register = REGISTER
    readers = FLOAT_READERS
    body = SlipParking
    slots = (MANAGER,)
    housekeeping = True
    instead_of_void = "Sign or void the slip that it parked."
