"""What is submitted about duty, grades, relatives and the rota."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Staff, long_date
from casino.house.roles import PIT_STAFF
from casino.records.operations import OperationContext
from casino.web.fields import MomentField, PlayerField, ReasonField, StaffField
from casino.web.submissions import PageOptions, Proposal, Submission
from tables.floor.models import Game
from tables.floor.serializers import TableField
from tables.staffing.models import (
    GRADED_STAFF,
    TOP_GRADE,
    Connection,
    Duty,
    RotaLetter,
    RotaMonth,
    Skill,
    TableGrade,
    Trainee,
)
from tables.staffing.operations import duty, grades, rota
from tables.staffing.queries.duty import (
    clock_time,
    current_duty,
    due_now,
    missed_duty,
    off_duty,
    on_duty,
    spell_of,
    spells,
)
from tables.staffing.queries.grades import ability_of, table_grades
from tables.staffing.queries.rota import Calendar
from tables.staffing.serializers import (
    ChangedSerializer,
    ConnectionField,
    ConnectionSerializer,
    DutyField,
    NamedSerializer,
    RotaDateField,
    RotaLetterSerializer,
    SpellSerializer,
    SpellsSerializer,
)

_DAY_HELP = "The gaming day. By default, the spell under way or else their next."


def _facts(noted: Duty | None) -> list[tuple[str, str]]:
    if noted is None:
        return []
    facts = [("Gaming day", long_date(noted.day))]
    if noted.rostered_from:
        facts.append(("On the rota", f"{clock_time(noted.rostered_from)}–{clock_time(noted.rostered_until)}"))
    if noted.arrived_at:
        facts.append(("Came", clock_time(noted.arrived_at)))
    return facts


def _first_due(words: str, due: Sequence[tuple[datetime, Staff]]) -> list[Proposal]:
    """One tap for all those who are due first."""
    first = min((moment for moment, _ in due), default=None)
    numbers = [staff.number for moment, staff in due if moment == first]
    label = f"{words} {clock_time(first)}"
    return [Proposal(label, {"staff": numbers}, f"{len(numbers)} people")] if len(numbers) > 1 else []


class StaffSubmission(Submission):
    subject = ("staff",)
    Output = SpellSerializer


class ReportForDuty(StaffSubmission):
    """Someone has come to work. Lateness is worked out from the rota."""

    code, path, title, button = "report-for-duty", "duty-reports", "Report for duty", "Report"
    operation = duty.report_for_duty
    acts_on = ()

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF)
        at = MomentField(label="Came at", required=False, help_text="By default, now.")
        until = MomentField(label="Works until", required=False, help_text="By default, as the rota has it.")


class ReportSeveral(Submission):
    """Several people have come to work just now."""

    code, path, title = "report-several", "group-duty-reports", "Report for duty"
    button, operation, Output = "Report those ticked", duty.report_several, SpellsSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        staff = serializers.ListField(
            child=StaffField(PIT_STAFF), label="Here now", allow_empty=False, max_length=500
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        due = due_now(timezone.now())
        people = [spell.staff for spell in due] or off_duty()
        proposals = _first_due("Everyone due at", [(spell.starts, spell.staff) for spell in due])
        return PageOptions(
            choices={"staff": [(each.number, str(each)) for each in people]}, proposals=proposals
        )


class RunningLate(StaffSubmission):
    """Someone has said when they will come. The break list leaves them out until then."""

    code, path, title, button = "running-late", "late-notices", "Running late", "Note it"
    operation, carried = duty.note_late, ("day",)
    acts_on = ()

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF)
        day = RotaDateField(required=False, help_text=_DAY_HELP)
        expected = MomentField(label="Expected at")
        reason = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        noted = missed_duty(given["staff"], given.get("day"), now := timezone.now())
        return PageOptions(facts=_facts(noted), initial={"expected": max(now, noted.due_from)})


class NotComing(StaffSubmission):
    """Someone is sick, or absent, for a whole spell."""

    code, path, title, button = "not-coming", "absences", "Sick or absent", "Note it"
    operation, carried = duty.note_absent, ("day",)
    acts_on = ()

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF)
        day = RotaDateField(required=False, help_text=_DAY_HELP)
        sick = serializers.BooleanField(label="They are sick", default=False)
        reason = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(facts=_facts(missed_duty(given["staff"], given.get("day"), timezone.now())))


class OnDutySubmission(StaffSubmission):
    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        return [(each.staff.number, str(each.staff)) for each in on_duty()] or None


class SendHome(OnDutySubmission):
    """Someone has finished, or has gone home sick."""

    code, path, title, button = "send-home", "duty-ends", "Send home", "Send home"
    operation = duty.send_home
    acts_on = ()

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF)
        sick = serializers.BooleanField(label="They are sick", default=False)
        at = MomentField(label="Left at", required=False, help_text="By default, now.")
        reason = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(facts=_facts(current_duty(given["staff"])))


class SendSeveralHome(Submission):
    """Several people have finished just now."""

    code, path, title, button = "send-several-home", "group-duty-ends", "Send home", "Send those ticked home"
    operation, Output = duty.send_several_home, SpellsSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        staff = serializers.ListField(
            child=StaffField(PIT_STAFF), label="Going now", allow_empty=False, max_length=500
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        ordered = on_duty().order_by("due_until", "staff__number")
        return PageOptions(
            choices={"staff": [(each.staff.number, str(each.staff)) for each in ordered]},
            proposals=_first_due("Everyone due to go at", [(each.due_until, each.staff) for each in ordered]),
        )


class ChangeFinish(OnDutySubmission):
    """Someone on duty will stay on, or go early."""

    code, path, title, button = "change-finish", "finish-changes", "Change the finish", "Save"
    operation = duty.change_finish
    edits = Duty

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF)
        until = MomentField(label="Works until")
        reason = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        noted = current_duty(given["staff"])
        return PageOptions(facts=_facts(noted), initial={"until": noted.due_until} if noted else {})


class AddHours(StaffSubmission):
    """A spell of work that nobody noted at the time."""

    code, path, title, button = "add-hours", "added-hours", "Enter hours", "Save"
    operation, carried = duty.add_hours, ("day",)
    acts_on = ()

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF)
        day = RotaDateField(required=False, help_text="The gaming day on whose rota the spell is.")
        arrived = MomentField(label="Came at")
        left = MomentField(label="Left at")
        reason = ReasonField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        day = given.get("day")
        found = spells(day, day, Calendar(), given["staff"]) if day else []
        return PageOptions(initial={"arrived": found[0].starts, "left": found[0].ends} if found else {})


class SpellSubmission(Submission):
    subject = ("duty",)
    Output = SpellSerializer
    edits = Duty

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        spell = spell_of(given["duty"])
        facts = [*_facts(spell.duty), ("Noted as", spell.label)]
        return PageOptions(facts=facts, initial={"arrived": spell.starts, "left": spell.ends})


class CorrectHours(SpellSubmission):
    """Put right when someone came and left. What it said before stays in the spell's notes."""

    code, path, title, button = "correct-hours", "hours-corrections", "Correct the hours", "Save"
    operation = duty.correct_hours

    class Input(serializers.Serializer):
        duty = DutyField(label="Spell")
        arrived = MomentField(label="Came at")
        left = MomentField(label="Left at")
        reason = ReasonField()


class VoidDuty(SpellSubmission):
    """Strike out a spell that was noted in error. The rota stands again."""

    code, path, title, button = "void-duty", "duty-voids", "Strike out", "Strike it out"
    operation = duty.void_duty

    class Input(serializers.Serializer):
        duty = DutyField(label="Spell")
        reason = ReasonField()


class GradingSerializer(serializers.Serializer):
    staff = StaffField(GRADED_STAFF)
    game = serializers.ChoiceField(Game.choices)
    grade = serializers.IntegerField(min_value=0, max_value=TOP_GRADE, allow_null=True)


class GradeChanges(serializers.Serializer):
    grades = serializers.ListField(child=GradingSerializer(), allow_empty=False, max_length=5_000)


class SetGrades(Submission):
    """Grade people in games. Null takes a grade away. With no grade at all, someone counts as 1."""

    path, schema_name = "grade-changes", "grade-change"
    title, operation, Input, Output = "Set grades", grades.set_grades, GradeChanges, ChangedSerializer

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> list[Skill]:
        return grades.set_grades(ctx, grades=[grades.Grading(**each) for each in data["grades"]])


class SetTrainee(Submission):
    """A trainee is kept from the biggest action where there is a choice."""

    code, path, title, button = "trainee", "trainee-changes", "Trainee", "Save"
    operation, subject, Output = grades.set_trainee, ("staff",), NamedSerializer
    edits = Trainee

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF)
        trainee = serializers.BooleanField(label="They are a trainee")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(initial={"trainee": ability_of(given["staff"]).trainee})


class SetLastDealt(Submission):
    """When someone last dealt a game, if the break list does not know."""

    code, path, title, button = "last-dealt", "last-dealt-changes", "Last dealt", "Save"
    operation, subject, Output = grades.set_last_dealt, ("staff",), NamedSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        staff = StaffField(GRADED_STAFF)
        game = serializers.ChoiceField(Game.choices)
        day = RotaDateField(label="Last dealt on")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        dealt = ability_of(given["staff"]).last_dealt
        return PageOptions(facts=[(Game(game).label, long_date(day)) for game, day in dealt.items()])


class SetTableGrade(Submission):
    """The least grade that may deal or watch at a table."""

    code, path, title, button = "table-grade", "table-grade-changes", "Grade needed", "Save"
    operation, subject, Output = grades.set_table_grade, ("table",), NamedSerializer
    edits = TableGrade

    class Input(serializers.Serializer):
        table = TableField()
        grade = serializers.ChoiceField(list(range(1, TOP_GRADE + 1)), label="The least grade")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(initial={"grade": table_grades().get(given["table"].pk, 1)})


class DeclareConnection(Submission):
    """Someone has a relative or close friend among the players. The break list keeps them apart."""

    code, path, title = "declare-connection", "connection-declarations", "Declare a relative or friend"
    button, operation, Output = "Declare", grades.declare_connection, ConnectionSerializer
    acts_on = ()
    private = True

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF, label="Member of staff")
        player = PlayerField()
        kind = serializers.ChoiceField(Connection.Kind.choices, label="The player is a")


class WithdrawConnection(Submission):
    """A declaration no longer holds, or was made in error."""

    code, path, title = "withdraw-connection", "connection-withdrawals", "Withdraw a declaration"
    button, operation, Output = "Withdraw", grades.withdraw_connection, ConnectionSerializer
    subject = ("connection",)
    acts_on = ()
    private = True

    class Input(serializers.Serializer):
        connection = ConnectionField(label="Declaration")
        reason = ReasonField()


class RotaCellSerializer(serializers.Serializer):
    staff = StaffField(PIT_STAFF)
    day = RotaDateField()
    letter = serializers.CharField(max_length=30, allow_blank=True, help_text="Blank empties the cell.")
    was = serializers.CharField(
        max_length=2, allow_blank=True, required=False, help_text="Refuse it all if the cell holds another."
    )


class RotaChanges(serializers.Serializer):
    cells = serializers.ListField(child=RotaCellSerializer(), allow_empty=False, max_length=5_000)


class WriteRota(Submission):
    """Write these cells of the rota, and no others."""

    path, schema_name = "rota-changes", "rota-change"
    title, operation, Input, Output = "Write the rota", rota.write_rota, RotaChanges, ChangedSerializer

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> list[RotaMonth]:
        return rota.write_rota(ctx, cells=[rota.RotaCell(**cell) for cell in data["cells"]])


class AddLetter(Submission):
    """Add a letter to those that the rota is written in."""

    code, path, title, button = "add-rota-letter", "rota-letter-additions", "New rota letter", "Add"
    operation, Output = rota.add_letter, RotaLetterSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        letter = serializers.CharField(max_length=2)
        name = serializers.CharField(max_length=30)
        starts = serializers.TimeField(required=False, allow_null=True, help_text="None for a day away.")
        ends = serializers.TimeField(required=False, allow_null=True)


class ChangeLetter(Submission):
    """Change what a letter means. Spells that are over, or have been noted, keep the hours that they had."""

    code, path, title, button = "rota-letter", "rota-letter-changes", "Rota letter", "Save"
    operation, Output, subject = rota.set_letter, RotaLetterSerializer, ("letter",)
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
