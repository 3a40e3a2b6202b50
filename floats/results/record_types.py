from collections.abc import Sequence

from casino.house.roles import FLOOR_READERS
from casino.records.models import Record
from casino.records.slots import VOIDER, SignatureSlot
from floats.results.models import ESTIMATE, HourlyEstimate
from tables.floor.record_types import TimedType


class EstimateType(TimedType):
    code = ESTIMATE
    title = "Hourly estimate"
    register = "Hourly estimates"
    readers = FLOOR_READERS
    body = HourlyEstimate
    parts = {"chips": "Read"}
    amount_label = "Float, estimated"
    # On paper, readings go on the table report sheet.
    has_blank = False
    void_is_exception = False
    instead_of_void = None

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (VOIDER,)
