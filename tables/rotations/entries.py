"""The break list's writes. The grid sends these too."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.urls import reverse
from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Staff
from casino.planner import BREAK, OFF
from casino.records.acts import Act
from casino.records.entries import Entry, Page
from casino.records.fields import ReasonField, StaffField
from casino.refusals import Refused
from tables.floor.fields import TableField
from tables.rotations import operations, replanning, spans
from tables.rotations.loading import load
from tables.rotations.models import Action, BreakRules, Step
from tables.rotations.moves import LONGEST_MOVE, Move
from tables.rotations.night import OTHER, Night
from tables.rotations.operations.house import LONGEST_RUN, MOST_WATCHED
from tables.rotations.replanning import Wish
from tables.rotations.slots import in_minutes
from tables.rotations.spans import address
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


class ListEntry(Entry):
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


class CellEntry(ListEntry):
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

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        night = night_of(given)
        posts = [*(post.name for post in night.pit.posts if post.open), BREAK, OTHER, OFF]
        return Page(omit={"version"}, choices={"slot": slot_choices(night), "post": [(p, p) for p in posts]})


class LockEntry(ListEntry):
    """Lock or unlock one cell of the break list. No plan changes a locked cell."""

    code, path, title = "break-lock", "break-list/locks", "Lock on the break list"
    operation = operations.lock_cell

    class Input(AsSeen):
        staff = StaffField(TABLE_STAFF)
        slot = _slot(label="At")
        locked = serializers.BooleanField()

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        return Page(omit={"version"}, choices={"slot": slot_choices(night_of(given))})


class PlanEntry(ListEntry):
    """Plan or re-plan the slots that are not over, sending `leaving` home first.

    With the `basis` of `GET break-list/changes/`, it applies exactly those changes or is refused as `stale`.
    """

    code, path, title, button = "break-plan", "break-list/plans", "Plan the break list", "Plan"
    operation = operations.apply_plan

    class Input(WishSerializer):
        basis = serializers.CharField(max_length=64, required=False)

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        return Page(omit={"basis", "staff", "slot", "post", "slots"})

    def perform(self, act: Act, data: dict[str, Any]) -> Step:
        # Planned before the write lock is taken. The operation finds it done, and does any refusing.
        with suppress(Refused):
            replanning.propose(night_of(data), wish_of(data))
        which = {name: data[name] for name in ("basis", "day", "shift") if name in data}
        return operations.apply_plan(act, wish=wish_of(data), **which)


class UndoEntry(ListEntry):
    """Take back your own last change to the break list."""

    code, path, title, button = "break-undo", "break-list/undoings", "Undo on the break list", "Undo"
    operation = operations.undo

    class Input(WhichList):
        pass


class TableEntry(ListEntry):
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

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        times = slot_choices(night_of(given))
        return Page(omit={"version"}, choices={"opens": times, "closes": times})


class RulesEntry(Entry):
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

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        rules, runs = BreakRules.get(), [(n, in_minutes(n)) for n in range(1, LONGEST_RUN + 1)]
        watched = [(0, "Leave inspectors out"), *((n, str(n)) for n in range(1, MOST_WATCHED + 1))]
        return Page(
            initial=dict(self.Input(rules).data),
            choices={"longest_run": runs, "inspectors_run": runs, "tables_per_inspector": watched},
        )

    def after(self, answer: BreakRules) -> str | None:
        return reverse("break-list")
