"""The house's settings, its shifts and its staff."""

from collections.abc import Mapping
from typing import Any

from django.urls import reverse
from rest_framework import serializers

from casino.house.models import PIN_LENGTHS, House, ShiftPattern, Staff
from casino.house.roles import EVERYONE, STAFF_ROLES
from casino.rules.money import NUMBER_FORMATS
from casino.web.api.house import HouseSerializer, StaffSerializer
from casino.web.fields import CurrencyField, StaffField
from casino.web.submissions import PageOptions
from office.accounts import operations as accounts
from office.setup.operations import house
from office.setup.operations.staff import add_staff, change_staff
from office.setup.queries import zone_choices
from office.setup.serializers import ShiftPatternField, ShiftPatternSerializer
from office.setup.submissions.base import SetupSubmission, switch, values_of

ROLES = [(role.value, role.label) for role in STAFF_ROLES]
_BEGINS = (
    "The gaming day then begins when this shift does. A day that has begun keeps the shifts that it had."
)


class ChangeHouse(SetupSubmission):
    """Change the house's settings. What is left out stays as it is."""

    code, path, title = "change-house", "setup/house-changes", "House settings"
    operation, Output, listed_on = house.change_house, HouseSerializer, "setup"
    edits = House

    class Input(serializers.Serializer):
        name = serializers.CharField(max_length=80, required=False)
        time_zone = serializers.CharField(max_length=60, required=False)
        number_format = serializers.ChoiceField(
            [*NUMBER_FORMATS], label="Amounts are written", required=False
        )
        paper = serializers.ChoiceField(House.Paper.choices, required=False)
        signers = serializers.ChoiceField(House.Signers.choices, label="Who signs", required=False)
        slips_in_box = switch("A copy of each slip goes into the drop box")
        rolling_float = switch("Floats roll, with no exchange back to par")
        sheets_stand_signed = switch(
            "Closing sheets that agree stand as signed", "The PINs that handed the two counts in sign both."
        )
        pin_length = serializers.ChoiceField(
            [(digits, f"{digits} digits") for digits in PIN_LENGTHS],
            label="Length of a PIN",
            required=False,
            allow_null=True,
            style={"blank": "Any, ended with OK"},
            help_text="A PIN of a fixed length is sent on its last digit. Older PINs still work, with OK.",
        )
        reporting_currency = CurrencyField(
            required=False, allow_null=True, help_text="Reports add a total in it, at the signed book rates."
        )
        licence_number = serializers.CharField(
            max_length=40, required=False, allow_blank=True, help_text="It is printed on every report."
        )
        tax_number = serializers.CharField(max_length=40, required=False, allow_blank=True)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        initial = values_of(House.get(), *self.Input().fields)
        initial["reporting_currency"] = initial["reporting_currency"] and initial["reporting_currency"].code
        initial |= {name: initial[name] or "" for name in ("licence_number", "tax_number")}
        initial["sheets_stand_signed"] = bool(initial["sheets_stand_signed"])
        return PageOptions(initial=initial, choices={"time_zone": zone_choices()})


class AddShift(SetupSubmission):
    """Add a shift to the gaming days that begin from now on."""

    code, path, title = "add-shift", "setup/shifts", "Add a shift"
    operation, Output, listed_on = house.add_shift, ShiftPatternSerializer, "setup"
    acts_on = ()

    class Input(serializers.Serializer):
        name = serializers.CharField(max_length=30)
        starts = serializers.TimeField()
        begins_day = switch("It begins the gaming day", _BEGINS)


class ChangeShift(SetupSubmission):
    """Rename a shift, move its start or switch it off. Its `id` is in `shift-patterns`."""

    code, path, title = "change-shift", "setup/shift-changes", "Change a shift"
    operation, Output, listed_on = house.change_shift, ShiftPatternSerializer, "setup"
    subject = ("shift",)
    edits = ShiftPattern

    class Input(serializers.Serializer):
        shift = ShiftPatternField()
        name = serializers.CharField(max_length=30, required=False)
        starts = serializers.TimeField(required=False)
        begins_day = switch("It begins the gaming day", _BEGINS)
        active = switch("In use")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        shift = given["shift"]
        return PageOptions(
            heading=f"Shift {shift}",
            initial=values_of(shift, "name", "active") | {"starts": f"{shift.starts:%H:%M}"},
            omit=set() if shift.position else {"begins_day"},
        )


class StaffSubmission(SetupSubmission):
    Output = StaffSerializer

    def after(self, answer: Any) -> str | None:
        return reverse("setup-person", args=[answer.pk])


class AddStaff(StaffSubmission):
    """Add a person. They choose their own PIN and password through `setup/invitations`."""

    code, path, title = "add-staff", "setup/staff", "Add a person"
    operation = add_staff
    acts_on = ()

    class Input(serializers.Serializer):
        number = serializers.CharField(label="Staff number", max_length=20, help_text="It never changes.")
        name = serializers.CharField(max_length=80)
        roles = serializers.MultipleChoiceField(choices=ROLES, allow_empty=False)


class ChangeStaff(StaffSubmission):
    """Change a person's name or roles, or switch a leaver off. What is left out stays as it is."""

    code, path, title = "change-staff", "setup/staff-changes", "Change a person"
    operation = change_staff
    subject = ("staff",)
    edits = Staff

    class Input(serializers.Serializer):
        staff = StaffField(EVERYONE)
        name = serializers.CharField(max_length=80, required=False)
        roles = serializers.MultipleChoiceField(choices=ROLES, allow_empty=False, required=False)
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
