from collections.abc import Sequence

from casino.house.models import Shift
from casino.house.roles import OVERSIGHT
from casino.records import journal
from casino.records.models import Record
from casino.records.record_types import RecordType, body_of
from casino.records.slots import VOIDER, SignatureSlot
from surveillance.audit.record_types import OVERSEER
from surveillance.wheels.models import LastCheck, SpinList


class SpinListType(RecordType):
    code = "spin_list"
    title = "Spin list"
    register = "Wheel checks"
    readers = OVERSIGHT
    body = SpinList
    housekeeping = True
    void_is_exception = False
    has_blank = False
    instead_of_void = None

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        """A void can silence an alarm, so it takes two."""
        return (VOIDER, OVERSEER)

    def touches(self, record: Record) -> Sequence[Shift]:
        return []

    def on_void(self, record: Record) -> None:
        wheel = body_of(record, SpinList).wheel
        journal.put(wheel, alarm=None)
        LastCheck.objects.filter(wheel=wheel).delete()
