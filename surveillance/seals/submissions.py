from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from django.db.models import Q
from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Staff
from casino.house.roles import MANAGERS
from casino.records.models import Record
from casino.web.fields import ReasonField, SignerField, TextsField
from casino.web.staleness import Given, Watched, of_rows
from casino.web.submissions import PageOptions, Proposal, Submission
from surveillance.seals import operations, queries
from surveillance.seals.models import Condition, Wheel
from surveillance.seals.record_types import SealReadingType
from tables.floor.models import Phase
from tables.floor.serializers import TableField

_NUMBERS_HELP = "One in each box, in any order. Leading zeros count."
_ONE_SPARE = {"spare_box": True}


def _wheel_state(given: Given) -> list[Watched]:
    table = given["table"]

    def now() -> str:
        wheel = Wheel.objects.filter(table=table).first()
        if wheel and wheel.misread_id:
            return f"The seals of {table} have been read once, and did not match."
        held = ", and the table is held" if wheel and wheel.held_by_id else ""
        return f"The wheel of {table} is now {'sealed' if wheel and wheel.sealed else 'unsealed'}{held}."

    return [
        of_rows("wheel", Wheel.objects.filter(table=table), "since_id", "misread_id", "held_by_id", now=now)
    ]


class WheelSubmission(Submission):
    subject = ("table",)
    # Which tables to offer.
    table_filter: ClassVar[Q]
    acts_on = (_wheel_state,)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [(table.name, table.name) for table in queries.wheel_tables().filter(self.table_filter)]


def _boxes(count: int) -> dict[str, int]:
    # One box to spare, for a cover that takes another seal.
    return {"numbers": count + 1, "again": count + 1}


class SealsSetupSubmission(WheelSubmission):
    """Start a wheel's register with the seals that are on it now, or with none."""

    code, path, title, button = "seals-setup", "seal-setups", "Seals on the wheel now", "Record the seals"
    operation = operations.record_seals
    table_filter = Q(wheel__isnull=True)
    blind = True

    class Input(serializers.Serializer):
        table = TableField()
        numbers = TextsField(label="Seal numbers", style=_ONE_SPARE, required=False, help_text=_NUMBERS_HELP)
        again = TextsField(label="The same numbers again", style=_ONE_SPARE, required=False)
        no_seals = serializers.BooleanField(label="It has no seals on", default=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        operations.check_unrecorded(given["table"])
        return PageOptions(
            boxes=_boxes(2),
            folded={"no_seals"},
            proposals=[Proposal("No seals are on it", {"no_seals": True}, "It can open straight away")],
        )


class SealPlacingSubmission(WheelSubmission):
    """Seal the wheel of a closed table. The numbers are masked from now until the seals are removed."""

    code, path, title, button = "seal-placing", "seal-placings", "Seal the wheel", "Go on to sign"
    operation = operations.place_seals
    round_title, round_is_typed = "Seal the wheels", True
    table_filter = Q(phase=Phase.CLOSED) & ~Q(wheel__sealed=True)
    on_paper = blind = True

    class Input(serializers.Serializer):
        table = TableField()
        numbers = TextsField(label="Seal numbers", style=_ONE_SPARE, help_text=_NUMBERS_HELP)
        again = TextsField(
            label="The same numbers again", style=_ONE_SPARE, help_text="Read them off the seals afresh."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        operations.check_placeable(given["table"])
        return PageOptions(boxes=_boxes(queries.usual_count(given["table"])))


class SealRemovalSubmission(WheelSubmission):
    """Read a wheel's seals blind, to remove them.

    A first reading that does not match is answered with a `seal_reading` record: send one more. Any other
    is answered with the `seal_removal`, to be signed. If that is irregular, the table is held.
    """

    code, path, title, button = "seal-removal", "seal-removals", "Unseal the wheel", "Check the seals"
    operation = operations.remove_seals
    round_title, round_is_typed = "Unseal the wheels", True
    table_filter = Q(wheel__sealed=True)
    on_paper = blind = True

    class Input(serializers.Serializer):
        table = TableField()
        numbers = TextsField(label="Numbers on the seals", required=False, help_text=_NUMBERS_HELP)
        condition = serializers.ChoiceField(Condition.choices, default=Condition.INTACT)
        remarks = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        wheel = operations.readable_wheel(given["table"])
        options = PageOptions(
            boxes={"numbers": len(queries.numbers_on(wheel))},
            initial={"condition": Condition.INTACT},
            folded={"remarks"},
        )
        if wheel.misread:
            options.heading = f"No match on {given['table']}: read the seals again"
            options.facts = [
                ("First reading", f"It did not match the register, and is kept as {wheel.misread}."),
                ("This reading", "The last one allowed. If it does not match either, the table is held."),
            ]
        return options

    def after(self, answer: Record) -> str | None:
        if answer.form != SealReadingType.code:
            return None
        return reverse("submission", args=[self.code], query={"table": str(answer.table)})


class SealClearanceSubmission(WheelSubmission):
    """A manager lets a table open that was held over its seals."""

    code, path, title, button = "seal-clearance", "seal-clearances", "Clear a held wheel", "Clear the hold"
    operation = operations.clear_hold
    table_filter = Q(wheel__held_by__isnull=False)
    on_paper = True

    class Input(serializers.Serializer):
        table = TableField()
        reason = ReasonField(help_text="What was found, and why the table may open.")
        signer = SignerField(MANAGERS, label="Manager")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        wheel, cause = operations.hold_on(given["table"])
        return PageOptions(facts=[("Held by", str(cause)), ("Because", wheel.held_for)])
