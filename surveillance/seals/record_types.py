"""The forms of the wheel seal register, and what each does to its wheel."""

from collections.abc import Sequence
from typing import cast

from casino.house.roles import CASINO_MANAGERS, FLOOR_READERS
from casino.records import journal, notices
from casino.records.models import Line, Record
from casino.records.record_types import RecordType, SubmissionLink, lines_of
from casino.records.slots import MANAGER, PIT_BOSS, SURVEILLANCE
from surveillance.seals import queries
from surveillance.seals.models import ReadingLine, Seal, SealClearance, SealLine, SealRemoval, Wheel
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


class SealSetupType(SealType):
    code = "seal_setup"
    title = "Seals at set-up"
    lines = (SealLine,)
    housekeeping = True
    instead_of_void = "Remove the seals, reading them as they are."

    def on_effect(self, record: Record) -> None:
        _put_seals_on(record)


class SealPlacingType(SealType):
    code = "seal_placing"
    title = "Seal placing"
    lines = (SealLine,)
    slots = (PIT_BOSS, SURVEILLANCE)
    housekeeping = True
    instead_of_void = "Remove the seals, reading them as they are, and put on new ones."

    def on_effect(self, record: Record) -> None:
        queries.check_sealable(table_of(record))
        _put_seals_on(record)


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
        wheel = Wheel.objects.get(table=cast(int, record.table_id))
        for seal in wheel.seals.filter(in_place=True):
            journal.put(seal, in_place=False)
        journal.put(wheel, sealed=False, since=record, removal=record, misread=None)


class SealClearanceType(SealType):
    code = "seal_clearance"
    title = "Seal clearance"
    body = SealClearance
    slots = (MANAGER,)
    housekeeping = True
    instead_of_void = "To keep the table shut, seal its wheel."

    def on_effect(self, record: Record) -> None:
        journal.put(Wheel.objects.get(table=cast(int, record.table_id)), held_by=None, held_for="")


def _put_seals_on(record: Record) -> None:
    """A number used before is recorded all the same, and reported: refusing it would give it away."""
    table, numbers = table_of(record), [line.number for line in lines_of(record, SealLine)]
    reused = Seal.objects.filter(number__in=numbers).exists()
    if wheel := queries.wheel_of(table):
        journal.put(wheel, sealed=True, since=record)
    else:
        wheel = journal.add(Wheel(table=table, sealed=bool(numbers), since=record))
    for number in numbers:
        journal.add(Seal(wheel=wheel, number=number))
    if reused:
        hold_wheel(wheel, f"A seal put on {table} has a number that was used before.", by=record)


def hold_wheel(wheel: Wheel, finding: str, *, by: Record) -> None:
    """Keep its table from opening until a manager clears it."""
    journal.put(wheel, held_by=by, held_for=f"{wheel.held_for} {finding}".strip())
    notices.raise_exception("seal", f"{by}: {finding}", record=by)
    text = f"{finding} The table is held until a manager clears it."
    notices.alert("seal", text, to=CASINO_MANAGERS, record=by)
