"""Whose licence has lapsed, or soon will."""

from datetime import date, datetime
from typing import NamedTuple

from django.utils.translation import ngettext

from casino.house.models import House, Staff
from casino.house.queries import active_staff

# The days before a licence's last on which the managers are warned.
WARNED_AT = (60, 30)


class Licensed(NamedTuple):
    staff: Staff
    # Negative once it has lapsed, and None while no licence is recorded.
    days_left: int | None

    @property
    def has_lapsed(self) -> bool:
        return self.days_left is not None and self.days_left < 0

    @property
    def is_running_out(self) -> bool:
        return self.days_left is not None and 0 <= self.days_left <= max(WARNED_AT)

    @property
    def standing(self) -> str:
        if self.days_left is None:
            return "None recorded"
        if self.days_left == 0:
            return "Ends today"
        if self.is_running_out:
            return ngettext("Ends in %d day", "Ends in %d days", self.days_left) % self.days_left
        return "Lapsed" if self.has_lapsed else "Valid"


def licensed(now: datetime) -> list[Licensed]:
    """Everyone who works here, the soonest to lapse first."""
    today = House.get().date_at(now)
    people = sorted(active_staff(), key=lambda staff: staff.licence_expires or date.max)
    return [
        Licensed(each, (each.licence_expires - today).days if each.licence_expires else None)
        for each in people
    ]
