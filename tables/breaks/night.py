"""One shift's list as it stands, with all that the planner needs to judge it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple
from zoneinfo import ZoneInfo

from casino import planner
from casino.house.models import Staff
from casino.planner import BREAK, OFF, Breach, Job, Rule
from casino.refusals import Invalid, Refused
from tables.breaks.models import BreakList, BreakRules
from tables.breaks.slots import Span
from tables.breaks.stations import Station
from tables.staffing.models import Duty

# Work away from the tables, such as training or checking cards.
OTHER = "other duty"
RESTING = (BREAK, OFF)
GONE = (Duty.Status.SICK, Duty.Status.ABSENT, Duty.Status.LEFT)

# A staff number and a slot.
Place = tuple[str, int]


class Mark(NamedTuple):
    """What a cell holds."""

    post: str = OFF
    locked: bool = False
    excused: str = ""
    reason: str = ""


@dataclass(frozen=True)
class Hand:
    """Someone with a row on the list."""

    staff: Staff
    status: str
    person: planner.Person

    def is_gone(self, slot: int) -> bool:
        return (self.status in GONE or not self.staff.active) and slot not in self.person.on


@dataclass(frozen=True)
class Night:
    span: Span
    # None until it is first changed.
    sheet: BreakList | None
    rules: BreakRules
    zone: ZoneInfo
    moment: datetime
    hands: Mapping[str, Hand]
    stations: Mapping[str, Station]
    has_inspectors: bool
    marks: Mapping[Place, Mark]
    versions: Mapping[Place, int]
    # Who an opening or closing keeps where, in the slot in progress.
    held: Mapping[Place, str]

    @cached_property
    def now(self) -> int:
        return self.span.slot_at(self.moment)

    @property
    def is_live(self) -> bool:
        return self.span.holds(self.moment)

    @property
    def version(self) -> int:
        return self.sheet.version if self.sheet else 0

    @cached_property
    def is_planned(self) -> bool:
        return any(mark.post != OFF and not mark.locked for mark in self.marks.values())

    def clock(self, slot: int) -> str:
        return self.span.clock(slot, self.zone)

    def between(self, first: int, stop: int) -> str:
        return f"{self.clock(first)}–{self.clock(stop)}"

    def mark(self, number: str, slot: int) -> Mark:
        return self.marks.get((number, slot), _EMPTY)

    def hand(self, staff: Staff) -> Hand:
        if staff.number not in self.hands:
            raise Invalid(f"{staff} is not on this list. Report them for duty first.", field="staff")
        return self.hands[staff.number]

    def name(self, number: str) -> str:
        return self.hands[number].staff.name

    def after(self, changes: Mapping[Place, Mark]) -> "Night":
        return replace(self, marks={**self.marks, **changes})

    @cached_property
    def rows(self) -> dict[str, list[str]]:
        rows = {number: [OFF] * self.span.slots for number in self.hands}
        for (number, slot), mark in self.marks.items():
            rows[number][slot] = mark.post
        return rows

    @cached_property
    def holders(self) -> dict[tuple[str, int], str]:
        """The staff number at each post in each slot, of those who are there to work it."""
        return {
            (mark.post, slot): number
            for (number, slot), mark in self.marks.items()
            if mark.post not in (*RESTING, OTHER) and (slot < self.now or self.can_work(number, slot))
        }

    def can_work(self, number: str, slot: int) -> bool:
        hand = self.hands[number]
        stays_on = Rule.HOURS in self.mark(number, slot).excused.split() or (number, slot) in self.held
        return slot in hand.person.on or (stays_on and not hand.is_gone(slot))

    @cached_property
    def pit(self) -> planner.Pit:
        """With no cell locked: locks bind the planner, not the pit boss."""
        watched: dict[str, list[str]] = {}
        for station in self.stations.values() if self.has_inspectors else ():
            watched.setdefault(station.plan.watch, []).append(station.name)
        try:
            return planner.Pit(
                self.span.slots,
                self.rules.longest_run,
                [station.for_planner() for station in self.stations.values()],
                [hand.person for hand in self.hands.values()],
                [planner.Watch(name, tuple(tables)) for name, tables in watched.items()],
                stay_put=self.rules.stay_put,
                now=self.now,
            )
        except planner.BadPit as error:
            raise Refused(f"The break list cannot be drawn up. {error}") from error

    def is_open(self, post: str, slot: int) -> bool:
        known = self.pit.post_named.get(post)
        return slot in known.open if known else post in (*RESTING, OTHER)

    def is_chipping(self, post: str) -> bool:
        return post in self.pit.post_named and self.pit.post_named[post].job is Job.CHIPPER

    @cached_property
    def breaches(self) -> list[Breach]:
        """Every rule that is broken from now on, excused or not."""
        found = planner.breaches(self.pit, self.rows)
        for (number, slot), mark in self.marks.items():
            if (
                slot >= self.now
                and mark.post not in self.pit.post_named
                and not self.is_open(mark.post, slot)
            ):
                found.append(Breach(Rule.CLOSED, number, slot, f"{mark.post} is no longer a post."))
        for (number, slot), post in self.held.items():
            if self.mark(number, slot).post != post:
                found.append(Breach(Rule.STEADY, number, slot, self.must_stay(number, slot)))
        return sorted(found, key=lambda breach: (breach.slot, breach.person))

    def is_excused(self, breach: Breach) -> bool:
        excused = breach.rule in self.mark(breach.person, breach.slot).excused.split()
        return excused and not self.hands[breach.person].is_gone(breach.slot)

    def must_stay(self, number: str, slot: int) -> str:
        return f"{self.name(number)} stays at {self.held[number, slot]} until its opening or closing is done."


_EMPTY = Mark()
