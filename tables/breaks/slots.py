"""A shift cut into slots of real time. On a night when the clocks change it has three more or fewer."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from casino.house.models import long_date

MINUTES = 20
SLOT = timedelta(minutes=MINUTES)


@dataclass(frozen=True)
class Span:
    """One shift of one gaming day. Its ends are in UTC, because sums on local times follow the wall clock."""

    day: date
    name: str
    starts_at: datetime
    ends_at: datetime

    def __str__(self) -> str:
        return f"{self.name}, {long_date(self.day)}"

    @property
    def params(self) -> dict[str, str]:
        """The URL parameters that name it."""
        return {"day": self.day.isoformat(), "shift": self.name}

    @property
    def query(self) -> str:
        return urlencode(self.params)

    @property
    def slots(self) -> int:
        return -((self.starts_at - self.ends_at) // SLOT)

    def start(self, slot: int) -> datetime:
        return min(self.starts_at + slot * SLOT, self.ends_at)

    def slot_at(self, moment: datetime) -> int:
        """The slot in progress: 0 before the shift, and `slots` after it."""
        if moment >= self.ends_at:
            return self.slots
        return max((moment - self.starts_at) // SLOT, 0)

    def holds(self, moment: datetime) -> bool:
        return self.starts_at <= moment < self.ends_at

    def clock(self, slot: int, zone: ZoneInfo) -> str:
        """`01:20`, or `01:20 PST` in the hour that happens twice."""
        local = self.start(slot).astimezone(zone)
        twice = local.replace(fold=0).utcoffset() != local.replace(fold=1).utcoffset()
        return f"{local:%H:%M %Z}" if twice else f"{local:%H:%M}"


def in_minutes(slots: int) -> str:
    hours, minutes = divmod(slots * MINUTES, 60)
    return " ".join([*([f"{hours} h"] if hours else []), *([f"{minutes} min"] if minutes else [])]) or "0 min"
