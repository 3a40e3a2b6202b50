from collections.abc import Sequence

from casino.house.models import Shift
from casino.house.roles import MANAGERS, OVERSIGHT, Role
from casino.records.models import Record
from casino.records.record_types import RecordType
from casino.records.slots import SURVEILLANCE, VOIDER, SignatureSlot
from surveillance.audit.models import Decision, Finding
from surveillance.audit.operations import readings

# The usual witness could be anyone from the pit, who is not allowed to read what they would sign.
OVERSEER = SignatureSlot("overseer", "Manager or surveillance", MANAGERS | {Role.SURVEILLANCE}, approval=True)


class DecisionType(RecordType):
    """Its table and shift are in its body, not its header, which keeps it out of the pit's lists."""

    code = "audit_decision"
    title = "Audit decision"
    register = "Payout audit"
    readers = OVERSIGHT
    body = Decision
    amount_label = "Recorded less due"
    uncounted_outcomes = (Decision.Outcome.DISMISSED,)
    slots = correction_slots = (SURVEILLANCE,)
    housekeeping = True
    # An exception would be printed in the report that pit bosses read.
    void_is_exception = False
    has_blank = False
    instead_of_void = None

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (VOIDER, OVERSEER)

    def touches(self, record: Record) -> Sequence[Shift]:
        return []

    def on_correction(self, record: Record, replaced: Record) -> None:
        """The operation that confirms a later reading updates the findings itself."""

    def on_void(self, record: Record) -> None:
        decided = Finding.objects.filter(decision=record)
        identities = set(decided.values_list("identity", flat=True))
        decided.update(decision=None)
        readings.update_statuses(identities)
