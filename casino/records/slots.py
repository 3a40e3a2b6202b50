"""The slots that records have for signatures, and who may fill each.

Pages, columns and the API call a slot a "place". Records store its code, so a code never changes its meaning.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from casino.house.models import Staff
from casino.house.roles import MANAGERS, PIT_DESK, PIT_LEADERS, PIT_STAFF, SENIOR, WORKERS, Role, Roles, only
from casino.registry import Registry

SLOTS: Registry["SignatureSlot"] = Registry()


@dataclass(frozen=True)
class SignatureSlot:
    code: str
    label: str
    roles: Roles
    stand_ins: Roles = frozenset()
    barred: Roles = frozenset()
    # An approval is the whole point of its form, so it cannot be marked "nobody available".
    approval: bool = False

    def __post_init__(self) -> None:
        SLOTS[self.code] = self

    def is_for(self, staff: Staff) -> bool:
        return staff.holds(self.roles) and not staff.holds(self.barred)

    def admits(self, staff: Staff) -> bool:
        return staff.holds(self.roles | self.stand_ins) and not staff.holds(self.barred)


_BOSS = only(Role.PIT_BOSS)
_COUNT = only(Role.COUNT_TEAM)
_AT_TABLE = only(Role.DEALER, Role.INSPECTOR)

DEALER = SignatureSlot("dealer", "Dealer", only(Role.DEALER))
INSPECTOR = SignatureSlot("inspector", "Inspector", only(Role.INSPECTOR), stand_ins=_BOSS)
PIT_BOSS = SignatureSlot("pit_boss", "Pit boss", _BOSS, stand_ins=MANAGERS)
OUTGOING = SignatureSlot("outgoing", "Outgoing pit boss", _BOSS, stand_ins=MANAGERS)
INCOMING = SignatureSlot("incoming", "Incoming pit boss", _BOSS, stand_ins=MANAGERS)
CASHIER = SignatureSlot("cashier", "Cashier", only(Role.CASHIER))
COLLECTOR = SignatureSlot("collector", "Collector", _AT_TABLE, stand_ins=_BOSS)
SURVEILLANCE = SignatureSlot(
    "surveillance", "Surveillance", only(Role.SURVEILLANCE), stand_ins=only(Role.DUTY_MANAGER)
)
RUNNER = SignatureSlot(
    "runner", "Runner", WORKERS - PIT_STAFF - {Role.CASHIER}, barred=PIT_STAFF | {Role.CASHIER}
)
RECEIVER = SignatureSlot("receiver", "Receiver", _AT_TABLE | {Role.CASHIER}, stand_ins=_BOSS, approval=True)
MANAGER = SignatureSlot("manager", "Manager", MANAGERS, approval=True)
OFFICER = SignatureSlot("officer", "Manager or compliance officer", SENIOR, approval=True)
WITNESS = SignatureSlot("witness", "Witness", WORKERS, approval=True)
KEY_HOLDER = SignatureSlot("key_holder", "Pit boss or inspector", PIT_DESK, approval=True)
DESK_OR_MANAGER = SignatureSlot(
    "desk_or_manager", "Cashier or manager", MANAGERS | {Role.CASHIER}, approval=True
)
VOIDER = SignatureSlot(
    "voider", "Voided by", PIT_DESK | {Role.SURVEILLANCE, Role.CASHIER, Role.COUNT_TEAM}, approval=True
)
SUPERVISOR = SignatureSlot("supervisor", "Supervisor", PIT_LEADERS)
OUTSIDE_SUPERVISOR = SignatureSlot("outside_supervisor", "Supervisor", MANAGERS, barred=PIT_STAFF)

_COUNTER_LABELS = ("Counter", "Second counter", "Third counter", "Fourth counter", "Fifth counter")
COUNTERS = tuple(SignatureSlot(f"counter_{n}", label, _COUNT) for n, label in enumerate(_COUNTER_LABELS, 1))
OUTSIDE_COUNTERS = tuple(
    SignatureSlot(f"outside_{p.code}", p.label, _COUNT, barred=PIT_STAFF) for p in COUNTERS
)


@dataclass(frozen=True)
class Vacancies:
    """A record's empty slots, matched with those who could fill them, so that no signature strands it."""

    slots: Sequence[SignatureSlot]
    # Who a slot is kept for, by its code, and who has signed. People are given by their keys.
    named: Mapping[str, int]
    signed: Collection[int]
    # Read only when someone could fill two of the slots.
    people: Iterable[Staff]
    # Whether the form takes this person's signature at all.
    allows: Callable[[Staff], bool] = lambda _: True

    def is_open_to(self, staff: Staff, slot: SignatureSlot) -> bool:
        return self._could_fill(staff, slot) and self.stranded_by(staff, slot) is None

    def stranded_by(self, staff: Staff, slot: SignatureSlot) -> SignatureSlot | None:
        """The slot that could no longer be filled if this person took that one.

        A house with too few people for a form is not held up. They go to its approvals first, since any
        other slot can be marked "nobody available".
        """
        others = [each for each in self.slots if each != slot]
        if not any(self._could_fill(staff, each) for each in others):
            return None
        best, left = self._fillable(self.slots), self._fillable(others, without=staff.pk)
        if _worth([slot, *left]) >= _worth(best):
            return None
        return next(each for each in best if each != slot and each not in left)

    def unfillable(self) -> list[SignatureSlot]:
        """The slots that stay empty when as many as possible are filled."""
        filled = self._fillable(self.slots)
        return [slot for slot in self.slots if slot not in filled]

    def without_name(self, slot: SignatureSlot) -> "Vacancies":
        """As if that slot were kept for nobody."""
        return replace(self, named={code: key for code, key in self.named.items() if code != slot.code})

    def _could_fill(self, staff: Staff, slot: SignatureSlot) -> bool:
        if staff.pk in self.signed or not (slot.admits(staff) and self.allows(staff)):
            return False
        if slot.code in self.named:
            return self.named[slot.code] == staff.pk
        return staff.pk not in self.named.values()

    @cached_property
    def _candidates(self) -> dict[SignatureSlot, list[int]]:
        """By slot. One more candidate than there are slots is enough for any matching."""
        found = {}
        for slot in self.slots:
            # Most of a large staff are dealers, who are passed over in one step.
            roles = slot.roles | slot.stand_ins
            likely = (each for each in self.people if not roles.isdisjoint(each.roles))
            able = (each.pk for each in likely if self._could_fill(each, slot))
            found[slot] = list(islice(able, len(self.slots) + 1))
        return found

    def _fillable(self, slots: Sequence[SignatureSlot], *, without: int | None = None) -> list[SignatureSlot]:
        """A largest matching, by augmenting paths. A slot that has been matched stays matched."""
        given: dict[int, SignatureSlot] = {}

        def fill(slot: SignatureSlot, tried: set[int | None]) -> bool:
            for person in self._candidates[slot]:
                if person not in tried:
                    tried.add(person)
                    if person not in given or fill(given[person], tried):
                        given[person] = slot
                        return True
            return False

        return [slot for slot in sorted(slots, key=lambda each: not each.approval) if fill(slot, {without})]


def _worth(filled: Sequence[SignatureSlot]) -> tuple[int, int]:
    return sum(slot.approval for slot in filled), len(filled)
