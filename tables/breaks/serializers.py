"""A list, and a proposal's changes, as the API gives them."""

from typing import Any

from rest_framework import serializers

from casino.planner import Job
from tables.breaks import outlook
from tables.breaks.models import Action
from tables.breaks.night import Night
from tables.breaks.replanning import Proposal
from tables.breaks.submissions import RulesSubmission
from tables.floor.models import Posting

_JOBS = [job.value for job in Job]
_TABLE_MOVES = "Who changes table between breaks where the house asks them to stay, and why."


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def _slots(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), **options)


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
    staff = serializers.CharField(source="hand.staff.number")
    minutes = serializers.IntegerField(help_text="Since their last break.")


class BreakFinishSerializer(serializers.Serializer):
    staff = serializers.CharField(source="hand.staff.number")
    slot = serializers.IntegerField(help_text="The first in which they have no more work.")


class BreakListSerializer(serializers.Serializer):
    day = serializers.DateField()
    shift = serializers.CharField()
    version = serializers.IntegerField(help_text="0 until the list is first changed.")
    slots = serializers.ListField(child=serializers.DateTimeField(), help_text="When each begins.")
    ends_at = serializers.DateTimeField()
    now = serializers.IntegerField(allow_null=True, help_text="The slot in progress.")
    rules = type("BreakRulesNow", (RulesSubmission.Input,), {})()
    rows = BreakRowSerializer(many=True)
    posts = BreakPostSerializer(many=True)
    tables = BreakTableSerializer(many=True)
    overdue = BreakOverdueSerializer(many=True)
    going_home = BreakFinishSerializer(many=True)
    uncovered = BreakGapSerializer(many=True, allow_null=True)
    faults = _texts(allow_null=True, help_text="What has gone wrong since it was planned.")
    cautions = _texts(allow_null=True)
    table_moves = _texts(allow_null=True, help_text=_TABLE_MOVES)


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


def whole(night: Night, *, with_reasons: bool) -> Any:
    rows = [
        {
            "staff": number,
            "name": hand.staff.name,
            "posts": night.rows[number],
            "locked": [slot for slot in range(night.span.slots) if night.mark(number, slot).locked],
            "status": hand.status if with_reasons else None,
        }
        for number, hand in night.hands.items()
    ]
    posts = [
        {"name": p.name, "job": p.job, "tables": [table.name for table in p.tables], "open": sorted(p.open)}
        for p in night.pit.posts
    ]
    found = {
        "day": night.span.day,
        "shift": night.span.name,
        "version": night.version,
        "slots": [night.span.start(slot) for slot in range(night.span.slots)],
        "ends_at": night.span.ends_at,
        "now": night.now if night.is_live else None,
        "rules": night.rules,
        "rows": rows,
        "posts": posts,
        "tables": [{**vars(station.plan), "table": name} for name, station in night.stations.items()],
        "overdue": outlook.overdue(night),
        "going_home": outlook.finishes(night),
        "uncovered": outlook.gaps(night) if with_reasons else None,
        "faults": outlook.faults(night) if with_reasons else None,
        "cautions": outlook.cautions(night) if with_reasons else None,
        "table_moves": outlook.table_moves(night) if with_reasons else None,
    }
    return BreakListSerializer(found).data


def changes(night: Night, proposal: Proposal) -> Any:
    cells = [
        {"staff": number, "slot": slot, "was": night.mark(number, slot).post, **mark._asdict()}
        for (number, slot), mark in proposal.changes.items()
    ]
    after = proposal.after
    found = {
        "basis": proposal.basis,
        "changes": cells,
        "uncovered": outlook.gaps(after),
        "warnings": outlook.faults(after) + outlook.cautions(after),
        "table_moves": outlook.table_moves(after),
    }
    return BreakChangesSerializer(found).data
