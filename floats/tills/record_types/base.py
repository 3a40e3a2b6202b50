from collections.abc import Sequence
from typing import Any, ClassVar

from casino.house.roles import DESK_READERS, Role
from casino.records.issuing import other_version
from casino.records.models import Line, Record, Status
from casino.records.record_types import RecordType, SubmissionLink
from casino.records.slots import DESK_OR_MANAGER, WITNESS, SignatureSlot
from floats.ledger.operations import RULES, Rule
from floats.tills.models import Payment

# With pit bosses among them, the desk's forms are in the day's report.
TILL_READERS = DESK_READERS | {Role.PIT_BOSS}


class DeskFormType(RecordType):
    """A form of the cash desk. It says how it posts in `rule`."""

    readers = TILL_READERS
    lines: ClassVar[tuple[type[Line], ...]] = (Payment,)
    instead_of_void: ClassVar[str | None] = None
    blank_has_lines = False
    rule: ClassVar[Rule]
    # Its page takes `replaces`, so that it can be corrected, or reissued once it is void.
    is_correctable: ClassVar[bool] = True

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "code" in vars(cls):
            RULES[cls.code] = cls.rule

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        is_untouched = record.status == Status.PENDING and not record.signatures.exists()
        return super().void_slots(record) if is_untouched else (DESK_OR_MANAGER, WITNESS)

    def subject_of(self, record: Record) -> dict[str, Any]:
        return {"currency": str(record.currency)}

    def correction_link(self, record: Record, label: str) -> SubmissionLink:
        return SubmissionLink(
            self.code.replace("_", "-"), label, {**self.subject_of(record), "replaces": record.pk}
        )

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        is_free = self.is_correctable and not (record.standing.awaiting_id or other_version(record))
        if not is_free or record.standing.effect_entry is None:
            return []
        return [self.correction_link(record, "Reissue" if record.status == Status.VOID else "Correct")]

    def on_correction(self, record: Record, replaced: Record) -> None:
        self.on_void(replaced)
        self.on_effect(record)
