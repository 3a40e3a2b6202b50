"""Tonight's break list: proposed as the late shift begins, and mended as tables open and close."""

from typing import TYPE_CHECKING

from casino.planner import BREAK
from casino.records.acts import Act
from office.demo.subplots import Subplot
from office.demo.timetable import Story
from tables.rotations import following, operations, spans
from tables.rotations.loading import load
from tables.rotations.replanning import Wish

if TYPE_CHECKING:
    from office.demo.days import GamingDay


class Rotations(Subplot):
    def during(self, day: "GamingDay") -> Story:
        if day.ago:
            return
        yield day.at(22.12)
        operations.apply_plan(self._boss(), wish=Wish())
        span = spans.find(self.hands.now)
        for slot in range(1, span.slots):
            yield span.start(slot)
            following.follow(self.hands.now)

    def tonight(self, day: "GamingDay") -> None:
        # So that the slot that a visitor finds in progress is the one that was mended.
        self.hands.now = self.hands.end
        self._promise_a_break()
        operations.apply_plan(self._boss(), wish=Wish())

    def _promise_a_break(self) -> None:
        night = load(spans.find(self.hands.now), self.hands.now)
        slot = night.now + 3
        resting = [hand.staff for n, hand in night.hands.items() if night.mark(n, slot).post == BREAK]
        for staff in resting[:1]:
            operations.lock_cell(self._boss(), staff=staff, slot=slot, locked=True)

    def _boss(self) -> Act:
        return self.hands.act(self.hands.casino.stations[0].late.boss)
