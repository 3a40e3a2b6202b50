from casino.house.roles import FLOOR_READERS, RESULT_READERS
from casino.records import journal, revisions
from casino.records.issuing import check_day_is_open
from casino.records.models import Record
from casino.records.record_types import RecordType, body_of
from casino.records.slots import INCOMING, MANAGER, OUTGOING
from office.days import queries
from office.days.models import DayWithdrawal, Handover, OpenItem, SignOff

REGISTER = "Handovers and sign-offs"


class HandoverType(RecordType):
    code = "handover"
    title = "Handover"
    register = REGISTER
    readers = FLOOR_READERS
    body = Handover
    lines = (OpenItem,)
    staff_named_in = ("text",)
    tables_named_in = ("subject", "text")
    slots = (OUTGOING, INCOMING)
    # A pit that never closes may hand over into tomorrow after today has been signed off.
    housekeeping = True
    instead_of_void = "The pit has moved on to its next shift."

    def on_effect(self, record: Record) -> None:
        handover = body_of(record, Handover)
        check_day_is_open(handover.into)
        signed = {signature.place: signature.staff for signature in record.signatures.all()}
        for loose in queries.left_out_overnight(handover.pit, handover.into):
            loose.report()
        boss = signed.get(INCOMING.code, signed[OUTGOING.code])
        journal.put(handover.pit, shift=handover.into, boss=boss, handed_over_at=record.happened_at)


class DayWithdrawalType(RecordType):
    code = "day_withdrawal"
    title = "Day withdrawn"
    register = REGISTER
    readers = RESULT_READERS
    body = DayWithdrawal
    slots = (MANAGER,)
    housekeeping = True
    has_blank = False
    instead_of_void = "What was played has gone to the true day."


class SignOffType(RecordType):
    code = "sign_off"
    title = "Sign-off"
    register = REGISTER
    readers = RESULT_READERS
    body = SignOff
    slots = (MANAGER,)
    instead_of_void = "Correct the form that is wrong, which makes a new revision of the reports."

    def on_effect(self, record: Record) -> None:
        day = journal.put(body_of(record, SignOff).day, signed_off=journal.current().number)
        revisions.revise(day.shifts.order_by("position"), cause=record)
