from collections.abc import Sequence
from typing import cast

from casino.house.models import Currency, Shift
from casino.house.roles import RESULT_READERS, Role
from casino.records import journal, notices
from casino.records.models import Record, Status
from casino.records.record_types import RecordType, SubmissionLink, body_of, lines_of
from casino.records.slots import CASHIER, COUNTERS, SUPERVISOR
from floats.count import queries
from floats.count.models import SlipTick, SoftCount
from tables.floor.models import Box

FALSE_NOTES = "false_notes"


class SoftCountType(RecordType):
    code = "soft_count"
    title = "Soft count"
    register = "Soft count"
    readers = RESULT_READERS | {Role.COUNT_TEAM, Role.CASHIER}
    body = SoftCount
    lines = (SlipTick,)
    parts = {"notes": "Notes", "plaques": "Plaques", FALSE_NOTES: "Counterfeit notes, not in the drop"}
    blank_parts = {"notes": "Notes", "plaques": "Plaques"}
    blank_asks = (
        "Drop box",
        "Coins",
        "Drop",
        "Tips",
        "Recounted tips",
        "Antes",
        "Counterfeit notes",
        "Other slips found",
        "Reason",
    )
    amount_label = "Drop"
    slots = (*COUNTERS[:2], SUPERVISOR, CASHIER)
    instead_of_void = "The results depend on it, so a manager corrects it instead."

    def touches(self, record: Record) -> Sequence[Shift]:
        return [period.shift for period in queries.periods_under(body_of(record, SoftCount).box)]

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        if record.status == Status.IN_EFFECT and not record.standing.awaiting_id:
            params = {"box": body_of(record, SoftCount).box_id, "replaces": record.pk}
            return [SubmissionLink("soft-count", "Correct", params)]
        return []

    def on_effect(self, record: Record) -> None:
        journal.put(body_of(record, SoftCount).box, stage=Box.Stage.COUNTED)
        _report_drop(record)
        _report_slips(record)
        _report_counterfeits(record)

    def on_correction(self, record: Record, replaced: Record) -> None:
        if record.amount != replaced.amount:
            _report_drop(record)
        _report_slips(record, known=replaced)
        if record.pieces(FALSE_NOTES) != replaced.pieces(FALSE_NOTES):
            _report_counterfeits(record)

    def on_abandon(self, record: Record) -> None:
        journal.put(body_of(record, SoftCount).box, stage=Box.Stage.WAITING)


def _report_drop(record: Record) -> None:
    box, currency = body_of(record, SoftCount).box, cast(Currency, record.currency)
    drop, clicked = cast(int, record.amount), queries.clicked_into(box)
    if drop != clicked:
        text = (
            f"{queries.described(box)} drop differs from the clicker: {currency.show(drop)} counted, "
            f"{currency.show(clicked)} clicked ({currency.variance(drop - clicked)})."
        )
        notices.raise_exception("drop_variance", text, record=record)


def _report_counterfeits(record: Record) -> None:
    if notes := record.pieces(FALSE_NOTES):
        box, currency = body_of(record, SoftCount).box, cast(Currency, record.currency)
        text = f"Counterfeit {currency} notes were in box {box} from {box.table}: {currency.listed(notes)}."
        notices.raise_exception("counterfeit", text, record=record)


def _report_slips(record: Record, *, known: Record | None = None) -> None:
    count = body_of(record, SoftCount)
    box = f"box {count.box} from {count.box.table}"
    ticks = lines_of(record, SlipTick)
    before = queries.ticked(known, [tick.slip for tick in ticks]) if known else {}
    for tick in ticks:
        if not tick.found and before.get(tick.slip, True):
            text = f"{tick.slip} was not found in {box}."
            notices.raise_exception(
                "slip_missing", text, record=record, subject=f"slip-missing-{tick.slip_id}"
            )
    if count.other_slips and not (known and body_of(known, SoftCount).other_slips == count.other_slips):
        text = f"Slips that do not belong there were found in {box}: {count.other_slips}"
        notices.raise_exception("slip_stray", text, record=record)
