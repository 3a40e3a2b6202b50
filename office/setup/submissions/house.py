from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from casino.house.models import House, ShiftPattern, Staff
from casino.rules.money import NUMBER_FORMATS
from casino.web.api.house import HouseSerializer
from casino.web.submissions import PageOptions
from office.setup.forms import zone_choices
from office.setup.operations import house
from office.setup.serializers import ShiftPatternSerializer
from office.setup.submissions.base import SetupSubmission, ShiftPatternField, switch, values_of

_BEGINS = "Its start becomes the cut-over. A day that has begun keeps the shifts that it had."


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

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            initial=values_of(House.get(), *self.Input().fields), choices={"time_zone": zone_choices()}
        )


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
