"""The changes that can be made to a break list, from the API, their own pages or the grid."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Staff
from casino.planner import BREAK, OFF
from casino.records.operations import OperationContext
from casino.refusals import Refused
from casino.web.fields import ReasonField, StaffField
from casino.web.submissions import PageOptions, Submission
from tables.breaks import operations
from tables.breaks.models import Action, BreakRules, Step
from tables.breaks.operations import LONGEST_RUN, MOST_WATCHED
from tables.breaks.queries import proposals
from tables.breaks.queries.proposals import LONGEST_MOVE
from tables.breaks.queries.schedules import OTHER, Schedule, schedule_for
from tables.breaks.serializers import (
    POST_HELP,
    BreakRulesNowSerializer,
    PlanOptionsSerializer,
    ShiftSerializer,
    VersionedSerializer,
    plan_options,
    slot_field,
)
from tables.breaks.slots import in_minutes
from tables.floor.serializers import TableField
from tables.staffing.models import TABLE_STAFF


def slot_choices(schedule: Schedule) -> list[tuple[Any, str]]:
    return [(slot, schedule.clock(slot)) for slot in range(schedule.now, schedule.span.slots)]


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
        return reverse("break-list", query=answer.sheet.span.params)


class CellSubmission(ListSubmission):
    """Put someone at a post on the break list, and lock them there. Whoever had it swaps with them.

    A choice that breaks a rule is refused with the code `needs_reason` until it has a `reason`.
    """

    code, path, title = "break-cell", "break-list/cells", "Post on the break list"
    operation = operations.set_cell

    class Input(VersionedSerializer):
        staff = StaffField(TABLE_STAFF)
        slot = slot_field(label="From")
        post = serializers.CharField(max_length=300, help_text=POST_HELP)
        slots = serializers.IntegerField(label="Slots", min_value=1, max_value=LONGEST_MOVE, default=1)
        reason = ReasonField(required=False, help_text="Only for a choice that breaks a rule.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        schedule = schedule_for(given)
        posts = [*(post.name for post in schedule.pit.posts if post.open), BREAK, OTHER, OFF]
        return PageOptions(
            omit={"version"}, choices={"slot": slot_choices(schedule), "post": [(p, p) for p in posts]}
        )


class LockSubmission(ListSubmission):
    """Lock or unlock one cell of the break list. No plan changes a locked cell."""

    code, path, title = "break-lock", "break-list/locks", "Lock on the break list"
    operation = operations.lock_cell

    class Input(VersionedSerializer):
        staff = StaffField(TABLE_STAFF)
        slot = slot_field(label="At")
        locked = serializers.BooleanField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(omit={"version"}, choices={"slot": slot_choices(schedule_for(given))})


class PlanSubmission(ListSubmission):
    """Plan or re-plan the slots that are not over, sending `leaving` home first.

    With the `basis` of `GET break-list/changes/`, it applies exactly those changes or is refused as `stale`.
    """

    code, path, title, button = "break-plan", "break-list/plans", "Plan the break list", "Plan"
    operation = operations.apply_plan

    class Input(PlanOptionsSerializer):
        basis = serializers.CharField(max_length=64, required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(omit={"basis", "staff", "slot", "post", "slots"})

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Step:
        # Planned before the write lock is taken. The operation finds it done, and does any refusing.
        with suppress(Refused):
            proposals.propose(schedule_for(data), plan_options(data))
        which = {name: data[name] for name in ("basis", "day", "shift") if name in data}
        return operations.apply_plan(ctx, wish=plan_options(data), **which)


class UndoSubmission(ListSubmission):
    """Take back your own last change to the break list."""

    code, path, title, button = "break-undo", "break-list/undoings", "Undo on the break list", "Undo"
    operation = operations.undo
    Input = ShiftSerializer


class TableSubmission(ListSubmission):
    """Say in which slots a table wants staff. Re-plan afterwards."""

    code, path, title = "break-table", "break-list/tables", "Table on the break list"
    operation = operations.plan_table

    class Input(VersionedSerializer):
        table = TableField()
        opens = slot_field(required=False, help_text="Left out, it stays closed.")
        closes = slot_field(
            required=False, help_text="Left out, it closes when the last of the staff finishes."
        )
        chipper = serializers.BooleanField(label="It wants a chipper", required=False)
        action = serializers.ChoiceField(Action.choices, required=False)
        watched_with = TableField(
            required=False, help_text="Choose this table itself to give it an inspector of its own."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        times = slot_choices(schedule_for(given))
        return PageOptions(omit={"version"}, choices={"opens": times, "closes": times})


class RulesSubmission(Submission):
    """Change the house's rules for the break list. What is left out stays as it is."""

    code, path, title, button = "break-rules", "setup/break-rules", "Break list rules", "Save"
    operation = operations.change_break_rules
    edits = BreakRules
    Input = Output = BreakRulesNowSerializer

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        rules, runs = BreakRules.get(), [(n, in_minutes(n)) for n in range(1, LONGEST_RUN + 1)]
        watched = [(0, "Leave inspectors out"), *((n, str(n)) for n in range(1, MOST_WATCHED + 1))]
        return PageOptions(
            initial=dict(self.Input(rules).data),
            choices={"longest_run": runs, "inspectors_run": runs, "tables_per_inspector": watched},
        )

    def after(self, answer: BreakRules) -> str | None:
        return reverse("break-list")
