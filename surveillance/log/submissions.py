from collections.abc import Mapping
from typing import Any

from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Staff
from casino.web.fields import MomentField, PlayerField, ReasonField, RecordField, StaffField
from casino.web.submissions import PageOptions, Submission
from surveillance.log.models import WatchEntry
from surveillance.log.operations import write_note
from tables.floor.serializers import TableField
from tables.logbook.models import MAX_ACCOUNT


class WatchNoteSubmission(Submission):
    """Write in surveillance's log. A new player is kept as words, and is not added to the players' book."""

    code, path, title, button = "watch-note", "surveillance-notes", "Surveillance note", "Add to the log"
    operation = write_note
    carried = ("follows",)
    acts_on = ()
    private = True

    class Input(serializers.Serializer):
        kind = serializers.ChoiceField(WatchEntry.Kind.choices, default=WatchEntry.Kind.OBSERVATION)
        account = ReasonField(label="What was seen", max_length=MAX_ACCOUNT)
        table = TableField(required=False)
        staff = StaffField(label="Member of staff", required=False)
        camera = serializers.CharField(
            label="Camera or clip", max_length=100, required=False, allow_blank=True
        )
        seen_at = MomentField(label="Time on the recording", required=False)
        player = PlayerField(required=False)
        tell_manager = serializers.BooleanField(label="Alert the managers", default=False)
        follows = RecordField(required=False, help_text="A note, or any other form, that this follows up.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        if earlier := given.get("follows"):
            table = {"table": earlier.table.name} if earlier.table else {}
            return PageOptions(facts=[(f"Follows up {earlier}", earlier.summary)], initial=table)
        return PageOptions()

    def after(self, answer: Any) -> str:
        return reverse("watch-log")
