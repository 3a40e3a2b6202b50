from collections.abc import Sequence

from casino.house.models import Shift
from casino.house.roles import MANAGERS, OVERSIGHT, Role
from casino.records.models import Record
from casino.records.places import SURVEILLANCE, VOIDER, Place
from casino.records.registry import Form
from surveillance.audit import readings
from surveillance.audit.models import Decision, Finding

# The usual witness could be anyone from the pit, who may not see what they would be signing.
OVERSEER = Place("overseer", "Manager or surveillance", MANAGERS | {Role.SURVEILLANCE}, approval=True)


class DecisionForm(Form):
    """Its table and shift are in its body and not its header, so that no list of the pit's names it."""

    code = "audit_decision"
    title = "Audit decision"
    register = "Payout audit"
    readers = OVERSIGHT
    body = Decision
    amount_label = "Recorded less due"
    uncounted_outcomes = (Decision.Outcome.DISMISSED,)
    places = correction_places = (SURVEILLANCE,)
    housekeeping = True
    # An exception would be printed in the report that pit bosses read.
    void_is_exception = False
    has_blank = False
    instead_of_void = None

    def void_places(self, record: Record) -> Sequence[Place]:
        return (VOIDER, OVERSEER)

    def touches(self, record: Record) -> Sequence[Shift]:
        return []

    def on_correction(self, record: Record, replaced: Record) -> None:
        """The operation that confirms a later reading settles its findings."""

    def on_void(self, record: Record) -> None:
        decided = Finding.objects.filter(decision=record)
        identities = set(decided.values_list("identity", flat=True))
        decided.update(decision=None)
        readings.settle(identities)
