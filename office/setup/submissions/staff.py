from collections.abc import Mapping
from typing import Any

from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Staff
from casino.house.roles import EVERYONE, Role
from casino.web.api.house import StaffSerializer
from casino.web.fields import StaffField
from casino.web.submissions import PageOptions
from office.accounts import operations as accounts
from office.setup.operations import staff as operations
from office.setup.submissions.base import SetupSubmission, switch, values_of


class StaffSubmission(SetupSubmission):
    Output = StaffSerializer

    def after(self, answer: Any) -> str | None:
        return reverse("setup-person", args=[answer.pk])


class AddStaff(StaffSubmission):
    """Add a person. They choose their own PIN and password through `setup/invitations`."""

    code, path, title = "add-staff", "setup/staff", "Add a person"
    operation = operations.add_staff
    acts_on = ()

    class Input(serializers.Serializer):
        number = serializers.CharField(label="Staff number", max_length=20, help_text="It never changes.")
        name = serializers.CharField(max_length=80)
        roles = serializers.MultipleChoiceField(choices=Role.choices, allow_empty=False)


class ChangeStaff(StaffSubmission):
    """Change a person's name or roles, or switch a leaver off. What is left out stays as it is."""

    code, path, title = "change-staff", "setup/staff-changes", "Change a person"
    operation = operations.change_staff
    subject = ("staff",)
    edits = Staff

    class Input(serializers.Serializer):
        staff = StaffField(EVERYONE)
        name = serializers.CharField(max_length=80, required=False)
        roles = serializers.MultipleChoiceField(choices=Role.choices, allow_empty=False, required=False)
        active = switch("Works here", "Switched off, their password, PIN and tokens stop working at once.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        person = given["staff"]
        return PageOptions(
            heading=str(person), initial=values_of(person, "name", "active") | {"roles": sorted(person.roles)}
        )


class FreePin(StaffSubmission):
    """Free a PIN that wrong tries have locked. A manager's takes a casino manager."""

    code, path, title, button = "free-pin", "setup/pin-releases", "Free a locked PIN", "Free the PIN"
    operation = accounts.free_pin
    subject = ("staff",)
    acts_on = ()
    tag = "accounts"

    class Input(serializers.Serializer):
        staff = StaffField(EVERYONE)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(facts=[("First", "Ask them whether the wrong tries were theirs.")])


class ResetTwoStep(StaffSubmission):
    """Turn off two-step sign-in for someone who has lost their phone. A manager's takes a casino manager."""

    code, path = "reset-two-step", "setup/two-step-resets"
    title, button = "Turn off two-step sign-in", "Turn it off"
    operation = accounts.reset_two_step
    subject = ("staff",)
    acts_on = ()
    tag = "accounts"

    class Input(serializers.Serializer):
        staff = StaffField(EVERYONE)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            facts=[("First", "Hear it from them in person. Their password alone will then sign in.")]
        )
