from django.urls import reverse

from casino.house.models import Staff
from casino.house.roles import CASINO_MANAGERS, Role
from casino.records.models import Record
from casino.records.record_types import NoteType, body_of
from casino.records.slots import SignatureSlot
from surveillance.cases.models import AlarmReason, Case, CaseEntry, Conclusion, LinkedForm, Subject

CASE_KEEPERS = CASINO_MANAGERS | {Role.SURVEILLANCE}
CASE_READERS = CASE_KEEPERS
INVESTIGATOR = SignatureSlot("investigator", "Surveillance or casino manager", CASE_KEEPERS, approval=True)


class CaseFormType(NoteType):
    """It takes effect as it is written and is never void, so that nothing of it waits where others look."""

    register = "Cases"
    readers = CASE_READERS
    is_closed = True
    instead_of_void = "Add an entry to the case that puts it right."


class CaseType(CaseFormType):
    code = "case"
    title = "Case"
    body = Case
    lines = (Subject, LinkedForm)
    takes_files = True

    def case_page(self, record: Record, viewer: Staff | None = None) -> str | None:
        return reverse("case", args=[record.pk])


class CaseEntryType(CaseFormType):
    code = "case_entry"
    title = "Case entry"
    body = CaseEntry
    lines = (Subject, LinkedForm)

    def case_page(self, record: Record, viewer: Staff | None = None) -> str | None:
        return reverse("case", args=[body_of(record, CaseEntry).case_id])


class ConclusionType(CaseFormType):
    code = "case_conclusion"
    title = "Case conclusion"
    body = Conclusion
    slots = (INVESTIGATOR,)

    def case_page(self, record: Record, viewer: Staff | None = None) -> str | None:
        return reverse("case", args=[body_of(record, Conclusion).case_id])


class AlarmReasonType(CaseFormType):
    code = "alarm_reason"
    title = "Reason for no case"
    body = AlarmReason
    slots = (INVESTIGATOR,)
    instead_of_void = "If it needs looking into after all, open a case."
