from collections.abc import Mapping
from typing import Any, ClassVar

from django.db.models import QuerySet
from rest_framework import serializers

from casino.house.models import Staff
from casino.web.fields import NumberedRowField, ReasonField
from casino.web.staleness import Given, Watched, of_row
from casino.web.submissions import PageOptions, Submission
from surveillance.wheels import operations
from surveillance.wheels.models import RouletteWheel
from surveillance.wheels.serializers import RouletteWheelSerializer
from tables.floor.models import Table
from tables.floor.serializers import TableField


class WheelField(NumberedRowField):
    model = RouletteWheel

    def offered(self) -> QuerySet[RouletteWheel]:
        return RouletteWheel.objects.all()


def _name() -> serializers.CharField:
    return serializers.CharField(max_length=40, label="Serial number or name")


def _roulette_tables() -> list[tuple[str, str]]:
    return list(Table.objects.filter(has_wheel=True, active=True).values_list("name", "name"))


class WheelSubmission(Submission):
    subject: ClassVar[tuple[str, ...]] = ("wheel",)
    Output = RouletteWheelSerializer

    def after(self, answer: Any) -> str:
        return str(answer.get_absolute_url())


class AddWheel(WheelSubmission):
    """Add a physical wheel. A table's first wheel takes the spins of that table's earlier logs too."""

    code, path, title, button = "add-wheel", "wheel-additions", "Add a wheel", "Add"
    operation, subject = operations.add_wheel, ()
    acts_on = ()

    class Input(serializers.Serializer):
        name = _name()
        table = TableField(required=False, help_text="None for a spare.")
        pockets = serializers.ChoiceField(
            [37, 38], required=False, help_text="By default, as its table plays."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(choices={"table": _roulette_tables()}, folded={"pockets"})


class RenameWheel(WheelSubmission):
    """Give a wheel another name."""

    code, path, title, button = "rename-wheel", "wheel-renamings", "Rename a wheel", "Rename"
    operation = operations.rename_wheel
    edits = RouletteWheel

    class Input(serializers.Serializer):
        wheel = WheelField()
        name = _name()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(initial={"name": given["wheel"].name})


def _wheel_location(given: Given) -> list[Watched]:
    wheel = given["wheel"]
    place = f"on {wheel.table}" if wheel.table else "out of use"
    return [of_row(wheel, "table_id", now=lambda: f"{wheel} is now {place}.")]


class MoveWheel(WheelSubmission):
    """Put a wheel on a table from now on, or take it out of use. A wheel that was there goes out of use."""

    code, path, title, button = "move-wheel", "wheel-moves", "Move a wheel", "Move"
    operation = operations.move_wheel
    acts_on = (_wheel_location,)

    class Input(serializers.Serializer):
        wheel = WheelField()
        table = TableField(required=False, label="To table", help_text="None takes it out of use.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        now = str(given["wheel"].table or "Out of use")
        return PageOptions(facts=[("Now", now)], choices={"table": _roulette_tables()})


class ServiceWheel(WheelSubmission):
    """Record that a wheel has been levelled or repaired. Its test starts afresh."""

    code, path, title, button = "service-wheel", "wheel-services", "Wheel serviced", "Start afresh"
    operation = operations.service_wheel
    acts_on = ()

    class Input(serializers.Serializer):
        wheel = WheelField()
        reason = ReasonField(label="What was done")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            facts=[("What happens", "Spins up to now stay on record, and are no longer tested.")]
        )
