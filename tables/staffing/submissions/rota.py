from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from rest_framework import serializers

from casino.house.models import Staff
from casino.house.roles import PIT_STAFF
from casino.records.operations import OperationContext
from casino.web.fields import NearDateField, StaffField
from casino.web.submissions import PageOptions, Submission
from tables.staffing.letters import Calendar
from tables.staffing.models import RotaLetter, RotaMonth
from tables.staffing.operations import rota as operations
from tables.staffing.serializers import ChangedSerializer, RotaLetterSerializer


class RotaCellSerializer(serializers.Serializer):
    staff = StaffField(PIT_STAFF)
    day = NearDateField()
    letter = serializers.CharField(max_length=30, allow_blank=True, help_text="Blank empties the cell.")
    was = serializers.CharField(
        max_length=2, allow_blank=True, required=False, help_text="Refuse it all if the cell holds another."
    )


class RotaChanges(serializers.Serializer):
    cells = serializers.ListField(child=RotaCellSerializer(), allow_empty=False, max_length=5_000)


class WriteRota(Submission):
    """Write these cells of the rota, and no others."""

    path, schema_name = "rota-changes", "rota-change"
    title, operation, Input, Output = "Write the rota", operations.write_rota, RotaChanges, ChangedSerializer

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> list[RotaMonth]:
        return operations.write_rota(ctx, cells=[operations.RotaCell(**cell) for cell in data["cells"]])


class AddLetter(Submission):
    """Add a letter to those that the rota is written in."""

    code, path, title, button = "add-rota-letter", "rota-letter-additions", "New rota letter", "Add"
    operation, Output = operations.add_letter, RotaLetterSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        letter = serializers.CharField(max_length=2)
        name = serializers.CharField(max_length=30)
        starts = serializers.TimeField(required=False, allow_null=True, help_text="None for a day away.")
        ends = serializers.TimeField(required=False, allow_null=True)


class ChangeLetter(Submission):
    """Change what a letter means. Spells that are over, or have been noted, keep the hours that they had."""

    code, path, title, button = "rota-letter", "rota-letter-changes", "Rota letter", "Save"
    operation, Output, subject = operations.set_letter, RotaLetterSerializer, ("letter",)
    edits = RotaLetter

    class Input(AddLetter.Input):
        active = serializers.BooleanField(label="In use", default=True)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [(each.letter, f"{each.letter}: {each}") for each in Calendar().letters.values()]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        known = Calendar().letters.get(given["letter"].upper())
        if known is None:
            return PageOptions()
        times = {name: f"{at:%H:%M}" for name in ("starts", "ends") if (at := getattr(known, name))}
        return PageOptions(initial=asdict(known) | times)
