from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from rest_framework import serializers

from casino.house.models import Staff
from casino.house.roles import PIT_STAFF
from casino.records.acts import Act
from casino.records.entries import Entry, Page
from casino.records.fields import StaffField
from tables.staffing.letters import Calendar
from tables.staffing.models import RotaLetter, RotaMonth
from tables.staffing.operations import rota as operations
from tables.staffing.shapes import ChangedSerializer, NearDateField, RotaLetterSerializer


class RotaCellSerializer(serializers.Serializer):
    staff = StaffField(PIT_STAFF)
    day = NearDateField()
    letter = serializers.CharField(max_length=30, allow_blank=True, help_text="Blank empties the cell.")
    was = serializers.CharField(
        max_length=2, allow_blank=True, required=False, help_text="Refuse it all if the cell holds another."
    )


class RotaChanges(serializers.Serializer):
    cells = serializers.ListField(child=RotaCellSerializer(), allow_empty=False, max_length=5_000)


class WriteRota(Entry):
    """Write these cells of the rota, and no others."""

    title, operation, Input, Output = "Write the rota", operations.write_rota, RotaChanges, ChangedSerializer

    def perform(self, act: Act, data: dict[str, Any]) -> list[RotaMonth]:
        return operations.write_rota(act, cells=[operations.RotaCell(**cell) for cell in data["cells"]])


class AddLetter(Entry):
    """Add a letter to those that the rota is written in."""

    code, path, title, button = "add-rota-letter", "rota-letter-additions", "New rota letter", "Add"
    operation, Output = operations.add_letter, RotaLetterSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        letter = serializers.CharField(max_length=2)
        name = serializers.CharField(max_length=30)
        starts = serializers.TimeField(required=False, allow_null=True, help_text="None for a day away.")
        ends = serializers.TimeField(required=False, allow_null=True)


class ChangeLetter(Entry):
    """Change what a letter means. Spells that are over, or have been noted, keep the hours that they had."""

    code, path, title, button = "rota-letter", "rota-letter-changes", "Rota letter", "Save"
    operation, Output, subject = operations.set_letter, RotaLetterSerializer, ("letter",)
    edits = RotaLetter

    class Input(AddLetter.Input):
        active = serializers.BooleanField(label="In use", default=True)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [(each.letter, f"{each.letter}: {each}") for each in Calendar().letters.values()]

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        known = Calendar().letters.get(given["letter"].upper())
        if known is None:
            return Page()
        times = {name: f"{at:%H:%M}" for name in ("starts", "ends") if (at := getattr(known, name))}
        return Page(initial=asdict(known) | times)
