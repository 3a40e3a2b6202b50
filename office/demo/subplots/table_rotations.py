"""Tonight's break list: proposed as the late shift begins, and mended as tables open and close."""

from math import ceil
from typing import TYPE_CHECKING

from casino.planner import BREAK, Job
from casino.records.operations import OperationContext
from office.demo.subplots import Subplot
from office.demo.timetable import Story
from tables.breaks import operations
from tables.breaks.queries import schedules
from tables.breaks.queries.proposals import PlanOptions
from tables.breaks.queries.schedules import Schedule, load_schedule
from tables.floor.models import Phase
from tables.staffing.operations.duty import send_home

if TYPE_CHECKING:
    from office.demo.days import GamingDay


class Rotations(Subplot):
    def during(self, day: "GamingDay") -> Story:
        if day.ago:
            return
        yield day.at(22.12)
        operations.apply_plan(self._boss(), wish=PlanOptions())
        span = schedules.find_span(self.hands.now)
        for slot in range(1, span.slots):
            yield span.start(slot)
            operations.follow_break_list(self.hands.now)

    def tonight(self, day: "GamingDay") -> None:
        # So that the slot that a visitor finds in progress is the one that was mended.
        self.hands.now = self.hands.end
        night = self._night()
        for station in night.stations.values():
            if station.table.phase == Phase.CLOSED:
                operations.plan_table(self._boss(), table=station.table, opens=night.now + 1)
        self._let_spare_dealers_go(night)
        operations.apply_plan(self._boss(), wish=PlanOptions(afresh=True))
        self._promise_a_break(self._night())

    def _let_spare_dealers_go(self, night: Schedule) -> None:
        """Four to every three tables are kept, and one more, so that a visitor can send someone home sick."""
        tables = sum(each.table.phase != Phase.CLOSING for each in night.stations.values())
        dealers = [
            h for h in night.employees.values() if Job.DEALER in h.person.jobs and night.now in h.person.on
        ]
        spare = max(len(dealers) - ceil(4 * tables / 3) - 1, 0)
        free = [hand for hand in reversed(dealers) if (hand.staff.number, night.now) not in night.held]
        for hand in free[:spare]:
            send_home(self._boss(), staff=hand.staff, reason="A quiet night")

    def _promise_a_break(self, night: Schedule) -> None:
        slot = night.now + 3
        resting = [hand.staff for n, hand in night.employees.items() if night.post(n, slot) == BREAK]
        for staff in resting[:1]:
            operations.lock_cell(self._boss(), staff=staff, slot=slot, locked=True)

    def _night(self) -> Schedule:
        return load_schedule(schedules.find_span(self.hands.now), self.hands.now)

    def _boss(self) -> OperationContext:
        return self.hands.act(self.hands.casino.stations[0].late.boss)
