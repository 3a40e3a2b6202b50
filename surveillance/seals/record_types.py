from collections.abc import Sequence
from typing import cast

from casino.house.roles import FLOOR_READERS
from casino.records import journal
from casino.records.models import Line, Record
from casino.records.record_types import RecordType, SubmissionLink, lines_of
from casino.records.slots import MANAGER, PIT_BOSS, SURVEILLANCE
from surveillance.seals import queries, wheels
from surveillance.seals.models import ReadingLine, SealClearance, SealLine, SealRemoval, Wheel
from tables.floor.record_types import table_of


class SealType(RecordType):
    register = "Wheel seal register"
    readers = FLOOR_READERS

    def mask(self, lines: Sequence[Line]) -> None:
        queries.mask(cast(Sequence[SealLine | ReadingLine], lines))

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        wheel = Wheel.objects.select_related("table").filter(table=record.table_id).first()
        if wheel is None:
            return []
        params = {"table": wheel.table.name}
        if wheel.held_by_id == record.pk:
            return [SubmissionLink("seal-clearance", "Clear the hold", params)]
        if wheel.misread_id == record.pk and not wheel.held_by_id:
            return [SubmissionLink("seal-removal", "Read the seals again", params)]
        return []


def _numbers(record: Record) -> list[str]:
    return [line.number for line in lines_of(record, SealLine)]


class SealSetupType(SealType):
    code = "seal_setup"
    title = "Seals at set-up"
    lines = (SealLine,)
    housekeeping = True
    instead_of_void = "Remove the seals, reading them as they are."

    def on_effect(self, record: Record) -> None:
        wheels.seal(table_of(record), _numbers(record), by=record)


class SealPlacingType(SealType):
    code = "seal_placing"
    title = "Seal placing"
    lines = (SealLine,)
    slots = (PIT_BOSS, SURVEILLANCE)
    housekeeping = True
    instead_of_void = "Remove the seals, reading them as they are, and put on new ones."

    def on_effect(self, record: Record) -> None:
        table = table_of(record)
        wheels.check_sealable(table)
        wheels.seal(table, _numbers(record), by=record)


class SealReadingType(SealType):
    """A first reading that did not match."""

    code = "seal_reading"
    title = "Seal reading"
    lines = (ReadingLine,)
    instead_of_void = "Read the seals once more. Both readings are kept."


class SealRemovalType(SealType):
    code = "seal_removal"
    title = "Seal removal"
    body = SealRemoval
    lines = (ReadingLine,)
    slots = (PIT_BOSS, SURVEILLANCE)
    instead_of_void = "The seals are off. Put on new ones."

    def on_effect(self, record: Record) -> None:
        wheels.unseal(by=record)


class SealClearanceType(SealType):
    code = "seal_clearance"
    title = "Seal clearance"
    body = SealClearance
    slots = (MANAGER,)
    housekeeping = True
    instead_of_void = "To keep the table shut, seal its wheel."

    def on_effect(self, record: Record) -> None:
        journal.put(Wheel.objects.get(table=cast(int, record.table_id)), held_by=None, held_for="")
