from django.urls import reverse

from casino.house.models import Staff
from casino.house.roles import COMPLIANCE
from casino.records.models import Record
from casino.records.record_types import NoteType, body_of
from casino.records.slots import SignatureSlot
from office.suspicions.models import Suspicion, SuspicionDecision
from surveillance.cases.models import LinkedForm, Subject
from tables.logbook.record_types import REPORTER

COMPLIANCE_OFFICER = SignatureSlot("compliance_officer", "Compliance officer", COMPLIANCE, approval=True)


class SuspicionFormType(NoteType):
    """Not even a manager reads one: to tell a subject that they have been reported is often a crime."""

    register = "Suspicious activity"
    readers = COMPLIANCE
    is_closed = True
    lines = (Subject, LinkedForm)
    instead_of_void = "Sign a decision that puts it right."


class SuspicionType(SuspicionFormType):
    code = "suspicion"
    title = "Suspicious activity report"
    body = Suspicion
    slots = (REPORTER,)
    takes_files = True

    def case_page(self, record: Record, viewer: Staff | None = None) -> str | None:
        return reverse("suspicion", args=[record.pk])


class SuspicionDecisionType(SuspicionFormType):
    code = "suspicion_decision"
    title = "Compliance decision"
    body = SuspicionDecision
    slots = (COMPLIANCE_OFFICER,)

    def case_page(self, record: Record, viewer: Staff | None = None) -> str | None:
        return reverse("suspicion", args=[body_of(record, SuspicionDecision).suspicion_id])
