"""The break list as its URLs and the API take and give it."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import django_filters
from django.db.models import Q, QuerySet
from rest_framework import serializers

from casino.house.models import Staff
from casino.planner import Job
from casino.web.fields import StaffField
from casino.web.filters import DaysFilter, IsoDateFilter, IsoMomentFilter, NameFilter
from tables.breaks.models import Action
from tables.breaks.queries import status
from tables.breaks.queries.proposals import LONGEST_MOVE, Move, PlanOptions, Proposal
from tables.breaks.queries.schedules import Schedule
from tables.floor.models import Posting
from tables.floor.queries.people import newest
from tables.floor.serializers import TableField
from tables.staffing.models import TABLE_STAFF

POST_HELP = "A table's name, another post as the list names it, `break`, `off` or `other duty`."
_MOST_SLOTS = 100
_JOBS = [job.value for job in Job]
_TABLE_MOVES = "Who changes table between breaks where the house asks them to stay, and why."


def slot_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=_MOST_SLOTS, **options)


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def _slots(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), **options)


class ShiftSerializer(serializers.Serializer):
    day = serializers.DateField(required=False, help_text="The gaming day. By default the clock's.")
    shift = serializers.CharField(max_length=30, required=False, help_text="By default the one in progress.")


class VersionedSerializer(ShiftSerializer):
    version = serializers.IntegerField(
        min_value=0, required=False, help_text="Of the list as read. A cell changed since is not overwritten."
    )


class PersonParams(ShiftSerializer):
    staff = StaffField()


class CellParams(PersonParams):
    slot = serializers.IntegerField()


class TableParams(ShiftSerializer):
    table = TableField()


class PlanOptionsSerializer(ShiftSerializer):
    afresh = serializers.BooleanField(
        label="Plan afresh", default=False, help_text="In place of moving as few people as can be."
    )
    leaving = StaffField(TABLE_STAFF, label="Send home", required=False)
    sick = serializers.BooleanField(label="They are sick", default=False)
    staff = StaffField(
        TABLE_STAFF, required=False, help_text="With `slot` and `post`: a choice to plan around."
    )
    slot = slot_field(required=False)
    post = serializers.CharField(max_length=300, required=False, help_text=POST_HELP)
    slots = serializers.IntegerField(min_value=1, max_value=LONGEST_MOVE, default=1)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if 0 < len(attrs.keys() & {"staff", "slot", "post"}) < 3:
            raise serializers.ValidationError("A choice to plan around needs all of staff, slot and post.")
        if attrs["sick"] and "leaving" not in attrs:
            raise serializers.ValidationError({"leaving": "Say who is sick."})
        return attrs


def plan_options(data: Mapping[str, Any]) -> PlanOptions:
    move = Move(data["staff"], data["slot"], data["post"], data["slots"]) if "post" in data else None
    return PlanOptions(data["afresh"], data.get("leaving"), data["sick"], move)


class OverrideFilter(DaysFilter):
    day = IsoDateFilter("sheet__day", help_text="The gaming day.")
    staff = NameFilter("staff__number")


class PostingFilter(django_filters.FilterSet):  # type: ignore[misc]
    table = NameFilter("table__name")
    since = IsoMomentFilter("since", "gte")
    before = IsoMomentFilter("since", "lt")
    at = IsoMomentFilter(method="in_force", help_text="Only the one in force at each table then.")
    staff = django_filters.CharFilter(method="in_any_job")

    def in_force(self, found: QuerySet[Posting], name: str, at: datetime) -> QuerySet[Posting]:
        return found.filter(newest(Posting.objects.filter(since__lte=at)))

    def in_any_job(self, found: QuerySet[Posting], name: str, number: str) -> QuerySet[Posting]:
        staff = Staff.objects.filter(number__folded_exact=number)
        return found.filter(Q(dealer__in=staff) | Q(inspector__in=staff) | Q(chipper__in=staff))


class BreakRulesNowSerializer(serializers.Serializer):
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
    rusty_after_days = serializers.IntegerField(label="Warn of a game not dealt for (days)", required=False)


class BreakRowSerializer(serializers.Serializer):
    staff = serializers.CharField()
    name = serializers.CharField()
    posts = _texts(help_text="One for each slot: a post's name, `break`, `off` or `other duty`.")
    locked = _slots(help_text="The slots that no plan changes.")
    status = serializers.CharField(allow_null=True, help_text="Null for those who may not see reasons.")


class BreakPostSerializer(serializers.Serializer):
    name = serializers.CharField()
    job = serializers.ChoiceField(_JOBS)
    tables = _texts()
    open = _slots()


class BreakTableSerializer(serializers.Serializer):
    table = serializers.CharField()
    opens = serializers.IntegerField(allow_null=True)
    closes = serializers.IntegerField(allow_null=True)
    chipper = serializers.BooleanField()
    action = serializers.ChoiceField(Action.choices)


class BreakGapSerializer(serializers.Serializer):
    post = serializers.CharField()
    job = serializers.ChoiceField(_JOBS)
    slot = serializers.IntegerField(source="first")
    until_slot = serializers.IntegerField(source="stop", help_text="Not included.")
    why = serializers.CharField()
    remedies = _texts()


class BreakOverdueSerializer(serializers.Serializer):
    staff = serializers.CharField(source="employee.staff.number")
    minutes = serializers.IntegerField(help_text="Since their last break.")


class BreakFinishSerializer(serializers.Serializer):
    staff = serializers.CharField(source="employee.staff.number")
    slot = serializers.IntegerField(help_text="The first in which they have no more work.")


class BreakListSerializer(serializers.Serializer):
    day = serializers.DateField()
    shift = serializers.CharField()
    version = serializers.IntegerField(help_text="0 until the list is first changed.")
    slots = serializers.ListField(child=serializers.DateTimeField(), help_text="When each begins.")
    ends_at = serializers.DateTimeField()
    now = serializers.IntegerField(allow_null=True, help_text="The slot in progress.")
    rules = BreakRulesNowSerializer()
    rows = BreakRowSerializer(many=True)
    posts = BreakPostSerializer(many=True)
    tables = BreakTableSerializer(many=True)
    overdue = BreakOverdueSerializer(many=True)
    going_home = BreakFinishSerializer(many=True)
    uncovered = BreakGapSerializer(many=True, allow_null=True)
    faults = _texts(allow_null=True, help_text="What has gone wrong since it was planned.")
    cautions = _texts(allow_null=True)
    table_moves = _texts(allow_null=True, help_text=_TABLE_MOVES)


def list_data(schedule: Schedule, *, with_reasons: bool) -> Any:
    rows = [
        {
            "staff": number,
            "name": employee.staff.name,
            "posts": schedule.rows[number],
            "locked": [slot for slot in range(schedule.span.slots) if schedule.cell(number, slot).locked],
            "status": employee.status if with_reasons else None,
        }
        for number, employee in schedule.employees.items()
    ]
    posts = [
        {"name": p.name, "job": p.job, "tables": [table.name for table in p.tables], "open": sorted(p.open)}
        for p in schedule.pit.posts
    ]
    found = {
        "day": schedule.span.day,
        "shift": schedule.span.name,
        "version": schedule.version,
        "slots": [schedule.span.start(slot) for slot in range(schedule.span.slots)],
        "ends_at": schedule.span.ends_at,
        "now": schedule.now if schedule.is_live else None,
        "rules": schedule.rules,
        "rows": rows,
        "posts": posts,
        "tables": [{**vars(station.plan), "table": name} for name, station in schedule.stations.items()],
        "overdue": status.overdue(schedule),
        "going_home": status.finishes(schedule),
        "uncovered": status.gaps(schedule) if with_reasons else None,
        "faults": status.faults(schedule) if with_reasons else None,
        "cautions": status.cautions(schedule) if with_reasons else None,
        "table_moves": status.table_moves(schedule) if with_reasons else None,
    }
    return BreakListSerializer(found).data


class BreakChangeSerializer(serializers.Serializer):
    staff = serializers.CharField()
    slot = serializers.IntegerField()
    was = serializers.CharField()
    post = serializers.CharField()
    locked = serializers.BooleanField()


class BreakChangesSerializer(serializers.Serializer):
    basis = serializers.CharField(help_text="Send it to `break-list/plans/`, with the same other fields.")
    changes = BreakChangeSerializer(many=True)
    uncovered = BreakGapSerializer(many=True)
    warnings = _texts()
    table_moves = _texts(help_text=_TABLE_MOVES)


def changes_data(schedule: Schedule, proposal: Proposal) -> Any:
    cells = [
        {"staff": number, "slot": slot, "was": schedule.post(number, slot), **cell._asdict()}
        for (number, slot), cell in proposal.changes.items()
    ]
    after = proposal.after
    found = {
        "basis": proposal.basis,
        "changes": cells,
        "uncovered": status.gaps(after),
        "warnings": status.faults(after) + status.cautions(after),
        "table_moves": status.table_moves(after),
    }
    return BreakChangesSerializer(found).data


class OverrideSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    day = serializers.DateField(source="sheet.day")
    shift = serializers.CharField(source="sheet.name")
    at = serializers.DateTimeField()
    by = serializers.CharField(source="by.number")
    staff = serializers.CharField(source="staff.number")
    post = serializers.CharField()
    since = serializers.DateTimeField()
    until = serializers.DateTimeField()
    warning = serializers.CharField()
    reason = serializers.CharField()


class PastPostingSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    table = serializers.CharField(source="table.name")
    since = serializers.DateTimeField()
    dealer = serializers.CharField(source="dealer.number", allow_null=True)
    inspector = serializers.CharField(source="inspector.number", allow_null=True)
    chipper = serializers.CharField(source="chipper.number", allow_null=True)
    posted_by = serializers.ChoiceField(Posting.Source.choices, source="source")
