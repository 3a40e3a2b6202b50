"""The places that forms have for signatures, and who may fill each.

Records store a place's code, so a code keeps its meaning for good.
"""

from dataclasses import dataclass

from casino.house.models import Staff
from casino.house.roles import MANAGERS, PIT_DESK, PIT_LEADERS, PIT_STAFF, WORKERS, Role, Roles, only

PLACES: dict[str, "Place"] = {}


@dataclass(frozen=True)
class Place:
    code: str
    label: str
    roles: Roles
    stand_ins: Roles = frozenset()
    barred: Roles = frozenset()
    # An approval is the whole point of its form, so it cannot be marked "nobody available".
    approval: bool = False

    def __post_init__(self) -> None:
        PLACES[self.code] = self

    def is_for(self, staff: Staff) -> bool:
        return staff.holds(self.roles) and not staff.holds(self.barred)

    def admits(self, staff: Staff) -> bool:
        return staff.holds(self.roles | self.stand_ins) and not staff.holds(self.barred)


_BOSS = only(Role.PIT_BOSS)
_COUNT = only(Role.COUNT_TEAM)
_AT_TABLE = only(Role.DEALER, Role.INSPECTOR)

DEALER = Place("dealer", "Dealer", only(Role.DEALER))
INSPECTOR = Place("inspector", "Inspector", only(Role.INSPECTOR), stand_ins=_BOSS)
PIT_BOSS = Place("pit_boss", "Pit boss", _BOSS, stand_ins=MANAGERS)
OUTGOING = Place("outgoing", "Outgoing pit boss", _BOSS, stand_ins=MANAGERS)
INCOMING = Place("incoming", "Incoming pit boss", _BOSS, stand_ins=MANAGERS)
CASHIER = Place("cashier", "Cashier", only(Role.CASHIER))
COLLECTOR = Place("collector", "Collector", _AT_TABLE, stand_ins=_BOSS)
SURVEILLANCE = Place(
    "surveillance", "Surveillance", only(Role.SURVEILLANCE), stand_ins=only(Role.DUTY_MANAGER)
)
RUNNER = Place("runner", "Runner", WORKERS - PIT_STAFF - {Role.CASHIER}, barred=PIT_STAFF | {Role.CASHIER})
RECEIVER = Place("receiver", "Receiver", _AT_TABLE | {Role.CASHIER}, stand_ins=_BOSS, approval=True)
MANAGER = Place("manager", "Manager", MANAGERS, approval=True)
WITNESS = Place("witness", "Witness", WORKERS, approval=True)
KEY_HOLDER = Place("key_holder", "Pit boss or inspector", PIT_DESK, approval=True)
DESK_OR_MANAGER = Place("desk_or_manager", "Cashier or manager", MANAGERS | {Role.CASHIER}, approval=True)
VOIDER = Place(
    "voider", "Voided by", PIT_DESK | {Role.SURVEILLANCE, Role.CASHIER, Role.COUNT_TEAM}, approval=True
)
SUPERVISOR = Place("supervisor", "Supervisor", PIT_LEADERS)
OUTSIDE_SUPERVISOR = Place("outside_supervisor", "Supervisor", MANAGERS, barred=PIT_STAFF)

_COUNTER_LABELS = ("Counter", "Second counter", "Third counter", "Fourth counter", "Fifth counter")
COUNTERS = tuple(Place(f"counter_{n}", label, _COUNT) for n, label in enumerate(_COUNTER_LABELS, 1))
OUTSIDE_COUNTERS = tuple(Place(f"outside_{p.code}", p.label, _COUNT, barred=PIT_STAFF) for p in COUNTERS)
