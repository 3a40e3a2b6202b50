from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Staff, long_date
from casino.house.roles import PIT_STAFF
from casino.web.fields import MomentField, NearDateField, ReasonField, StaffField
from casino.web.submissions import PageOptions, Proposal, Submission
from tables.staffing.letters import Calendar
from tables.staffing.models import Duty
from tables.staffing.operations import duty as operations
from tables.staffing.operations.noting import clock, missed, present
from tables.staffing.roll import due_now, off_duty
from tables.staffing.serializers import DutyField, SpellSerializer, SpellsSerializer
from tables.staffing.spells import spell_of, spells

_BY_DEFAULT = "The gaming day. By default, the spell under way or else their next."


def _facts(duty: Duty | None) -> list[tuple[str, str]]:
    if duty is None:
        return []
    facts = [("Gaming day", long_date(duty.day))]
    if duty.rostered_from:
        facts.append(("On the rota", f"{clock(duty.rostered_from)}–{clock(duty.rostered_until)}"))
    if duty.arrived_at:
        facts.append(("Came", clock(duty.arrived_at)))
    return facts


def _everyone(words: str, due: Sequence[tuple[datetime, Staff]]) -> list[Proposal]:
    """One tap for all those who are due first."""
    first = min((moment for moment, _ in due), default=None)
    numbers = [staff.number for moment, staff in due if moment == first]
    label = f"{words} {clock(first)}"
    return [Proposal(label, {"staff": numbers}, f"{len(numbers)} people")] if len(numbers) > 1 else []


class OfSomeone(Submission):
    subject = ("staff",)
    Output = SpellSerializer


class ReportForDuty(OfSomeone):
    """Someone has come to work. Lateness is worked out from the rota."""

    code, path, title, button = "report-for-duty", "duty-reports", "Report for duty", "Report"
    operation = operations.report_for_duty
    acts_on = ()

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF)
        at = MomentField(label="Came at", required=False, help_text="By default, now.")
        until = MomentField(label="Works until", required=False, help_text="By default, as the rota has it.")


class ReportSeveral(Submission):
    """Several people have come to work just now."""

    code, path, title, button = (
        "report-several",
        "group-duty-reports",
        "Report for duty",
        "Report those ticked",
    )
    operation, Output = operations.report_several, SpellsSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        staff = serializers.ListField(
            child=StaffField(PIT_STAFF), label="Here now", allow_empty=False, max_length=500
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        due = due_now(timezone.now())
        people = [spell.staff for spell in due] or off_duty()
        proposals = _everyone("Everyone due at", [(spell.starts, spell.staff) for spell in due])
        return PageOptions(
            choices={"staff": [(each.number, str(each)) for each in people]}, proposals=proposals
        )


class RunningLate(OfSomeone):
    """Someone has said when they will come. The break list leaves them out until then."""

    code, path, title, button = "running-late", "late-notices", "Running late", "Note it"
    operation, carried = operations.note_late, ("day",)
    acts_on = ()

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF)
        day = NearDateField(required=False, help_text=_BY_DEFAULT)
        expected = MomentField(label="Expected at")
        reason = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        duty = missed(given["staff"], given.get("day"), now := timezone.now())
        return PageOptions(facts=_facts(duty), initial={"expected": max(now, duty.due_from)})


class NotComing(OfSomeone):
    """Someone is sick, or absent, for a whole spell."""

    code, path, title, button = "not-coming", "absences", "Sick or absent", "Note it"
    operation, carried = operations.note_absent, ("day",)
    acts_on = ()

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF)
        day = NearDateField(required=False, help_text=_BY_DEFAULT)
        sick = serializers.BooleanField(label="They are sick", default=False)
        reason = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(facts=_facts(missed(given["staff"], given.get("day"), timezone.now())))


class OfSomeoneOnDuty(OfSomeone):
    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        on_duty = Duty.objects.filter(status=Duty.Status.PRESENT).select_related("staff")
        return [(duty.staff.number, str(duty.staff)) for duty in on_duty] or None


class SendHome(OfSomeoneOnDuty):
    """Someone has finished, or has gone home sick."""

    code, path, title, button = "send-home", "duty-ends", "Send home", "Send home"
    operation = operations.send_home
    acts_on = ()

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF)
        sick = serializers.BooleanField(label="They are sick", default=False)
        at = MomentField(label="Left at", required=False, help_text="By default, now.")
        reason = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(facts=_facts(present(given["staff"])))


class SendSeveralHome(Submission):
    """Several people have finished just now."""

    code, path, title, button = "send-several-home", "group-duty-ends", "Send home", "Send those ticked home"
    operation, Output = operations.send_several_home, SpellsSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        staff = serializers.ListField(
            child=StaffField(PIT_STAFF), label="Going now", allow_empty=False, max_length=500
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        on_duty = Duty.objects.filter(status=Duty.Status.PRESENT).select_related("staff")
        ordered = on_duty.order_by("due_until", "staff__number")
        return PageOptions(
            choices={"staff": [(duty.staff.number, str(duty.staff)) for duty in ordered]},
            proposals=_everyone("Everyone due to go at", [(duty.due_until, duty.staff) for duty in ordered]),
        )


class ChangeFinish(OfSomeoneOnDuty):
    """Someone on duty will stay on, or go early."""

    code, path, title, button = "change-finish", "finish-changes", "Change the finish", "Save"
    operation = operations.change_finish
    edits = Duty

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF)
        until = MomentField(label="Works until")
        reason = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        duty = present(given["staff"])
        return PageOptions(facts=_facts(duty), initial={"until": duty.due_until} if duty else {})


class AddHours(OfSomeone):
    """A spell of work that nobody noted at the time."""

    code, path, title, button = "add-hours", "added-hours", "Enter hours", "Save"
    operation, carried = operations.add_hours, ("day",)
    acts_on = ()

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF)
        day = NearDateField(required=False, help_text="The gaming day whose rota the spell answers.")
        arrived = MomentField(label="Came at")
        left = MomentField(label="Left at")
        reason = ReasonField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        day = given.get("day")
        found = spells(day, day, Calendar(), given["staff"]) if day else []
        return PageOptions(initial={"arrived": found[0].starts, "left": found[0].ends} if found else {})


class OfASpell(Submission):
    subject = ("duty",)
    Output = SpellSerializer
    edits = Duty

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        spell = spell_of(given["duty"])
        facts = [*_facts(spell.duty), ("Noted as", spell.label)]
        return PageOptions(facts=facts, initial={"arrived": spell.starts, "left": spell.ends})


class CorrectHours(OfASpell):
    """Put right when someone came and left. What it said before stays in the spell's notes."""

    code, path, title, button = "correct-hours", "hours-corrections", "Correct the hours", "Save"
    operation = operations.correct_hours

    class Input(serializers.Serializer):
        duty = DutyField(label="Spell")
        arrived = MomentField(label="Came at")
        left = MomentField(label="Left at")
        reason = ReasonField()


class VoidDuty(OfASpell):
    """Strike out a spell that was noted in error. The rota stands again."""

    code, path, title, button = "void-duty", "duty-voids", "Strike out", "Strike it out"
    operation = operations.void_duty

    class Input(serializers.Serializer):
        duty = DutyField(label="Spell")
        reason = ReasonField()
