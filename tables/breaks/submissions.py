"""The break list's writes. The grid sends these too."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.urls import reverse
from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Staff
from casino.planner import BREAK, OFF
from casino.records.operations import OperationContext
from casino.refusals import Refused
from casino.web.fields import ReasonField, StaffField
from casino.web.submissions import PageOptions, Submission
from tables.breaks import operations, replanning, spans
from tables.breaks.loading import load
from tables.breaks.models import Action, BreakRules, Step
from tables.breaks.moves import LONGEST_MOVE, Move
from tables.breaks.night import OTHER, Night
from tables.breaks.operations.house import LONGEST_RUN, MOST_WATCHED
from tables.breaks.replanning import Wish
from tables.breaks.slots import in_minutes
from tables.breaks.spans import address
from tables.floor.serializers import TableField
from tables.staffing.models import TABLE_STAFF

MOST_SLOTS = 100
_POST = "A table's name, another post as the list names it, `break`, `off` or `other duty`."


def _slot(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=MOST_SLOTS, **options)


class WhichList(serializers.Serializer):
    day = serializers.DateField(required=False, help_text="The gaming day. By default the clock's.")
    shift = serializers.CharField(max_length=30, required=False, help_text="By default the one in progress.")


class AsSeen(WhichList):
    version = serializers.IntegerField(
        min_value=0,
        required=False,
        help_text="Of the list as read. A cell changed since then is not overwritten.",
    )


class WishSerializer(WhichList):
    afresh = serializers.BooleanField(
        label="Plan afresh", default=False, help_text="In place of moving as few people as can be."
    )
    leaving = StaffField(TABLE_STAFF, label="Send home", required=False)
    sick = serializers.BooleanField(label="They are sick", default=False)
    staff = StaffField(
        TABLE_STAFF, required=False, help_text="With `slot` and `post`: a choice to plan around."
    )
    slot = _slot(required=False)
    post = serializers.CharField(max_length=300, required=False, help_text=_POST)
    slots = serializers.IntegerField(min_value=1, max_value=LONGEST_MOVE, default=1)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if 0 < len(attrs.keys() & {"staff", "slot", "post"}) < 3:
            raise serializers.ValidationError("A choice to plan around needs all of staff, slot and post.")
        if attrs["sick"] and "leaving" not in attrs:
            raise serializers.ValidationError({"leaving": "Say who is sick."})
        return attrs


def wish_of(data: Mapping[str, Any]) -> Wish:
    move = Move(data["staff"], data["slot"], data["post"], data["slots"]) if "post" in data else None
    return Wish(data["afresh"], data.get("leaving"), data["sick"], move)


def night_of(data: Mapping[str, Any]) -> Night:
    now = timezone.now()
    return load(spans.find(now, data.get("day"), data.get("shift", "")), now)


def slot_choices(night: Night) -> list[tuple[Any, str]]:
    return [(slot, night.clock(slot)) for slot in range(night.now, night.span.slots)]


class ListSubmission(Submission):
    button = "Save"
    carried = ("day", "shift")
    # The list has versions of its own, which are checked cell by cell.
    acts_on = ()

    class Output(serializers.Serializer):
        day = serializers.DateField(source="sheet.day")
        shift = serializers.CharField(source="sheet.name")
        version = serializers.IntegerField()
        text = serializers.CharField(help_text="What was done, in words.")

    def after(self, answer: Step) -> str | None:
        return f"{reverse('break-list')}?{address(answer.sheet.span)}"


class CellSubmission(ListSubmission):
    """Put someone at a post on the break list, and lock them there. Whoever had it swaps with them.

    A choice that breaks a rule is refused with the code `needs_reason` until it has a `reason`.
    """

    code, path, title = "break-cell", "break-list/cells", "Post on the break list"
    operation = operations.set_cell

    class Input(AsSeen):
        staff = StaffField(TABLE_STAFF)
        slot = _slot(label="From")
        post = serializers.CharField(max_length=300, help_text=_POST)
        slots = serializers.IntegerField(label="Slots", min_value=1, max_value=LONGEST_MOVE, default=1)
        reason = ReasonField(required=False, help_text="Only for a choice that breaks a rule.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        night = night_of(given)
        posts = [*(post.name for post in night.pit.posts if post.open), BREAK, OTHER, OFF]
        return PageOptions(
            omit={"version"}, choices={"slot": slot_choices(night), "post": [(p, p) for p in posts]}
        )


class LockSubmission(ListSubmission):
    """Lock or unlock one cell of the break list. No plan changes a locked cell."""

    code, path, title = "break-lock", "break-list/locks", "Lock on the break list"
    operation = operations.lock_cell

    class Input(AsSeen):
        staff = StaffField(TABLE_STAFF)
        slot = _slot(label="At")
        locked = serializers.BooleanField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(omit={"version"}, choices={"slot": slot_choices(night_of(given))})


class PlanSubmission(ListSubmission):
    """Plan or re-plan the slots that are not over, sending `leaving` home first.

    With the `basis` of `GET break-list/changes/`, it applies exactly those changes or is refused as `stale`.
    """

    code, path, title, button = "break-plan", "break-list/plans", "Plan the break list", "Plan"
    operation = operations.apply_plan

    class Input(WishSerializer):
        basis = serializers.CharField(max_length=64, required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(omit={"basis", "staff", "slot", "post", "slots"})

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Step:
        # Planned before the write lock is taken. The operation finds it done, and does any refusing.
        with suppress(Refused):
            replanning.propose(night_of(data), wish_of(data))
        which = {name: data[name] for name in ("basis", "day", "shift") if name in data}
        return operations.apply_plan(ctx, wish=wish_of(data), **which)


class UndoSubmission(ListSubmission):
    """Take back your own last change to the break list."""

    code, path, title, button = "break-undo", "break-list/undoings", "Undo on the break list", "Undo"
    operation = operations.undo

    class Input(WhichList):
        pass


class TableSubmission(ListSubmission):
    """Say in which slots a table wants staff. Re-plan afterwards."""

    code, path, title = "break-table", "break-list/tables", "Table on the break list"
    operation = operations.plan_table

    class Input(AsSeen):
        table = TableField()
        opens = _slot(required=False, help_text="Left out, it stays closed.")
        closes = _slot(required=False, help_text="Left out, it closes when the last of the staff finishes.")
        chipper = serializers.BooleanField(label="It wants a chipper", required=False)
        action = serializers.ChoiceField(Action.choices, required=False)
        watched_with = TableField(required=False, help_text="Itself, for an inspector of its own.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        times = slot_choices(night_of(given))
        return PageOptions(omit={"version"}, choices={"opens": times, "closes": times})


class RulesSubmission(Submission):
    """Change the house's rules for the break list. What is left out stays as it is."""

    code, path, title, button = "break-rules", "setup/break-rules", "Break list rules", "Save"
    operation = operations.change_break_rules
    edits = BreakRules

    class Input(serializers.Serializer):
        longest_run = serializers.IntegerField(
            label="Longest run without a break", required=False, help_text="In slots of 20 minutes."
        )
        inspectors_run = serializers.IntegerField(label="Longest run for an inspector", required=False)
        stay_put = serializers.BooleanField(
            label="Stay at one table between breaks", required=False, help_text="If not, dealers move round."
        )
        tables_per_inspector = serializers.IntegerField(
            label="Tables to an inspector", required=False, help_text="For lists that are not yet begun."
        )
        rusty_after_days = serializers.IntegerField(
            label="Warn of a game not dealt for (days)", required=False
        )

    Output = Input

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        rules, runs = BreakRules.get(), [(n, in_minutes(n)) for n in range(1, LONGEST_RUN + 1)]
        watched = [(0, "Leave inspectors out"), *((n, str(n)) for n in range(1, MOST_WATCHED + 1))]
        return PageOptions(
            initial=dict(self.Input(rules).data),
            choices={"longest_run": runs, "inspectors_run": runs, "tables_per_inspector": watched},
        )

    def after(self, answer: BreakRules) -> str | None:
        return reverse("break-list")
