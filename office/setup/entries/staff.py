from collections.abc import Mapping
from typing import Any

from django.urls import reverse
from rest_framework import serializers

from casino.house.api import StaffSerializer
from casino.house.models import Staff
from casino.house.roles import EVERYONE, Role
from casino.records.entries import Page
from casino.records.fields import StaffField
from office.accounts import operations as accounts
from office.setup.entries.base import SetupEntry, switch, values_of
from office.setup.operations import staff as operations


class StaffEntry(SetupEntry):
    Output = StaffSerializer

    def after(self, answer: Any) -> str | None:
        return reverse("setup-person", args=[answer.pk])


class AddStaff(StaffEntry):
    """Add a person. They choose their own PIN and password through `setup/invitations`."""

    code, path, title = "add-staff", "setup/staff", "Add a person"
    operation = operations.add_staff
    acts_on = ()

    class Input(serializers.Serializer):
        number = serializers.CharField(label="Staff number", max_length=20, help_text="It never changes.")
        name = serializers.CharField(max_length=80)
        roles = serializers.MultipleChoiceField(choices=Role.choices, allow_empty=False)


class ChangeStaff(StaffEntry):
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

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        person = given["staff"]
        return Page(
            heading=str(person), initial=values_of(person, "name", "active") | {"roles": sorted(person.roles)}
        )


class FreePin(StaffEntry):
    """Free a PIN that wrong tries have locked. A manager's takes a casino manager."""

    code, path, title, button = "free-pin", "setup/pin-releases", "Free a locked PIN", "Free the PIN"
    operation = accounts.free_pin
    subject = ("staff",)
    acts_on = ()

    class Input(serializers.Serializer):
        staff = StaffField(EVERYONE)

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        return Page(facts=[("First", "Ask them whether the wrong tries were theirs.")])


class ResetTwoStep(StaffEntry):
    """Turn off two-step sign-in for someone who has lost their phone. A manager's takes a casino manager."""

    code, path = "reset-two-step", "setup/two-step-resets"
    title, button = "Turn off two-step sign-in", "Turn it off"
    operation = accounts.reset_two_step
    subject = ("staff",)
    acts_on = ()

    class Input(serializers.Serializer):
        staff = StaffField(EVERYONE)

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        return Page(facts=[("First", "Hear it from them in person. Their password alone will then sign in.")])
