"""What goes on around the day's forms. Each module here has one `Subplot`, and is found by itself."""

import pkgutil
from importlib import import_module
from random import Random
from typing import TYPE_CHECKING

from office.demo.hands import Hands
from office.demo.timetable import Story

if TYPE_CHECKING:
    from office.demo.days import GamingDay


class Subplot:
    def __init__(self, hands: Hands, seed: int) -> None:
        self.hands = hands
        # Its own, so that one subplot's draws never change another's amounts.
        self.luck = Random(f"{seed}/{type(self).__name__}")

    def set_up(self) -> None:
        """Once, before the first day."""

    def during(self, day: "GamingDay") -> Story:
        """Beside the tables' own stories. They open by hour 12 and close from 27. Tonight it is cut off."""
        return iter(())

    def tonight(self, day: "GamingDay") -> None:
        """Minutes before now, to leave something for a visitor to see. `day.in_play()` may be short."""


def subplots(hands: Hands, seed: int) -> list[Subplot]:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return [kind(hands, seed) for kind in sorted(Subplot.__subclasses__(), key=lambda kind: kind.__module__)]
