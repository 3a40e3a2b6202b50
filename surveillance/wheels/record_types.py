from collections.abc import Sequence

from casino.house.models import Shift
from casino.house.roles import OVERSIGHT
from casino.records import journal
from casino.records.models import Record
from casino.records.record_types import RecordType, body_of
from casino.records.slots import VOIDER, SignatureSlot
from surveillance.audit import operations as audit
from surveillance.audit.models import RoundLog
from surveillance.audit.record_types import OVERSEER
from surveillance.wheels import queries
from surveillance.wheels.models import Gleaning, LastCheck, SpinList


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


def _forget_spins(log: RoundLog) -> None:
    LastCheck.objects.filter(wheel__in=queries.fed_by(log)).delete()
    Gleaning.objects.filter(log=log).delete()


def _withdraw_spins(log: RoundLog) -> None:
    """An alarm that rested on the wrong log must not stand in the way of a true one."""
    for wheel in queries.fed_by(log).exclude(alarm=None):
        journal.put(wheel, alarm=None)
    _forget_spins(log)


audit.BEFORE_AUDITING_AGAIN.append(_forget_spins)
audit.BEFORE_REMOVING.append(_withdraw_spins)
