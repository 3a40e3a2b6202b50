from collections.abc import Sequence

from casino.house.roles import FLOOR_READERS
from casino.records.models import Record
from casino.records.places import VOIDER, Place
from floats.results.models import ESTIMATE, HourlyEstimate
from tables.floor.carrying import TimedForm


class EstimateForm(TimedForm):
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

    def void_places(self, record: Record) -> Sequence[Place]:
        return (VOIDER,)
