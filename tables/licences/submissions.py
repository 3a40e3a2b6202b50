from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from casino.house.models import Staff, long_date
from casino.house.roles import EVERYONE, SENIOR
from casino.records.slots import OFFICER
from casino.web.fields import NearDateField, SignerField, StaffField
from casino.web.staleness import Given, Watched, of_row
from casino.web.submissions import PageOptions, Submission
from tables.licences.operations import record_licence


def _watch_licence(given: Given) -> list[Watched]:
    staff = given["staff"]
    return [
        of_row(staff, "licence_number", "licence_expires", now=lambda: f"{staff} now has another licence.")
    ]


class LicenceSubmission(Submission):
    """Record a person's licence, in place of any before it. Once it lapses they are never posted."""

    code, path, title, button = "staff-licence", "staff-licences", "Staff licence", "Sign"
    operation = record_licence
    subject = ("staff",)
    acts_on = (_watch_licence,)

    class Input(serializers.Serializer):
        staff = StaffField(EVERYONE)
        number = serializers.CharField(label="Licence number", max_length=40)
        issued = NearDateField(required=False)
        expires = NearDateField(label="Last day", help_text="If it is suspended, its last good day.")
        signer = SignerField(SENIOR, label=OFFICER.label)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        person = given["staff"]
        facts = [("Now runs to", long_date(person.licence_expires))] if person.licence_expires else []
        return PageOptions(facts=facts, initial={"number": person.licence_number})
