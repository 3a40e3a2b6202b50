from collections.abc import Sequence

from casino.house.roles import OVERSIGHT
from casino.records.models import Record
from casino.records.record_types import RecordType
from casino.records.slots import MANAGER, SignatureSlot
from office.reports.models import ResultImport


class ResultImportType(RecordType):
    """It belongs to no shift, and revises no report. Voiding it withdraws all its results."""

    code = "result_import"
    title = "Import of results"
    register = "Imported results"
    readers = OVERSIGHT
    body = ResultImport
    housekeeping = True
    has_blank = False
    instead_of_void = None

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (MANAGER,)
