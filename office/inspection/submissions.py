from collections.abc import Mapping
from typing import Any

from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Staff
from casino.house.roles import VISITORS
from casino.web.fields import StaffField
from casino.web.submissions import PageOptions, Submission
from office.inspection import operations
from office.inspection.serializers import VisitorSerializer


class AdmitVisitorSubmission(Submission):
    """Give a visitor a sign-in that only reads, and that expires. All that they open is logged."""

    code, path, title, button = "admit-visitor", "setup/visitors", "Admit a visitor", "Admit them"
    operation, Output = operations.admit_visitor, VisitorSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        name = serializers.CharField(max_length=40)
        organisation = serializers.CharField(max_length=38, label="From")
        days = serializers.IntegerField(
            min_value=1, max_value=operations.MOST_DAYS, default=1, label="For so many days"
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            facts=[
                (
                    "They read",
                    "The registers, the days’ reports, keys, licences and the pack. These name players.",
                ),
                ("They never see", "Surveillance’s notes, cases, suspicious activity, welfare or identity."),
            ]
        )

    def after(self, answer: Staff) -> str | None:
        return reverse("setup-person", args=[answer.pk])


class EndVisitSubmission(Submission):
    """End a visitor's sign-in now."""

    code, path, title, button = "end-visit", "setup/visit-ends", "End a visit", "End it"
    operation, Output = operations.end_visit, VisitorSerializer
    subject = ("visitor",)
    acts_on = ()

    class Input(serializers.Serializer):
        visitor = StaffField(VISITORS)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        operations.check_visiting(given["visitor"])
        return PageOptions()
