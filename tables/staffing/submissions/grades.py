from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from casino.house.models import Staff, long_date
from casino.house.roles import PIT_STAFF
from casino.records.operations import OperationContext
from casino.web.fields import NearDateField, PlayerField, ReasonField, StaffField
from casino.web.submissions import PageOptions, Submission
from tables.floor.models import Game
from tables.floor.serializers import TableField
from tables.staffing import queries
from tables.staffing.models import GRADED_STAFF, TOP_GRADE, Connection, Skill, TableGrade, Trainee
from tables.staffing.operations import grades as operations
from tables.staffing.serializers import (
    ChangedSerializer,
    ConnectionField,
    ConnectionSerializer,
    NamedSerializer,
)


class GradingSerializer(serializers.Serializer):
    staff = StaffField(GRADED_STAFF)
    game = serializers.ChoiceField(Game.choices)
    grade = serializers.IntegerField(min_value=0, max_value=TOP_GRADE, allow_null=True)


class GradeChanges(serializers.Serializer):
    grades = serializers.ListField(child=GradingSerializer(), allow_empty=False, max_length=5_000)


class SetGrades(Submission):
    """Grade people in games. Null takes a grade away. With no grade at all, someone counts as 1."""

    path, schema_name = "grade-changes", "grade-change"
    title, operation, Input, Output = "Set grades", operations.set_grades, GradeChanges, ChangedSerializer

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> list[Skill]:
        return operations.set_grades(ctx, grades=[operations.Grading(**each) for each in data["grades"]])


class SetTrainee(Submission):
    """A trainee is kept from the biggest action where there is a choice."""

    code, path, title, button = "trainee", "trainee-changes", "Trainee", "Save"
    operation, subject, Output = operations.set_trainee, ("staff",), NamedSerializer
    edits = Trainee

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF)
        trainee = serializers.BooleanField(label="They are a trainee")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            initial={"trainee": queries.abilities([given["staff"]])[given["staff"].pk].trainee}
        )


class SetLastDealt(Submission):
    """When someone last dealt a game, if the break list does not know."""

    code, path, title, button = "last-dealt", "last-dealt-changes", "Last dealt", "Save"
    operation, subject, Output = operations.set_last_dealt, ("staff",), NamedSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        staff = StaffField(GRADED_STAFF)
        game = serializers.ChoiceField(Game.choices)
        day = NearDateField(label="Last dealt on")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        dealt = queries.abilities([given["staff"]])[given["staff"].pk].last_dealt
        return PageOptions(facts=[(Game(game).label, long_date(day)) for game, day in dealt.items()])


class SetTableGrade(Submission):
    """The least grade that may deal or watch at a table."""

    code, path, title, button = "table-grade", "table-grade-changes", "Grade needed", "Save"
    operation, subject, Output = operations.set_table_grade, ("table",), NamedSerializer
    edits = TableGrade

    class Input(serializers.Serializer):
        table = TableField()
        grade = serializers.ChoiceField(list(range(1, TOP_GRADE + 1)), label="The least grade")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(initial={"grade": queries.table_grades().get(given["table"].pk, 1)})


class DeclareConnection(Submission):
    """Someone has a relative or close friend among the players. The break list keeps them apart."""

    code, path, title = "declare-connection", "connection-declarations", "Declare a relative or friend"
    button, operation, Output = "Declare", operations.declare_connection, ConnectionSerializer
    acts_on = ()
    private = True

    class Input(serializers.Serializer):
        staff = StaffField(PIT_STAFF, label="Member of staff")
        player = PlayerField()
        kind = serializers.ChoiceField(Connection.Kind.choices, label="The player is a")


class WithdrawConnection(Submission):
    """A declaration no longer holds, or was made in error."""

    code, path, title = "withdraw-connection", "connection-withdrawals", "Withdraw a declaration"
    button, operation, Output = "Withdraw", operations.withdraw_connection, ConnectionSerializer
    subject = ("connection",)
    acts_on = ()
    private = True

    class Input(serializers.Serializer):
        connection = ConnectionField(label="Declaration")
        reason = ReasonField()
