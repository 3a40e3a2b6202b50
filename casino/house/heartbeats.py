"""Whether scheduled work is being done. Beat and the workers write heartbeats, and the site reads them."""

import time
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db import models
from django.dispatch import Signal
from django.utils import timezone

from casino.house.models import Heartbeat

# Sent by `/healthz` with `house` and `now`. Each receiver returns more to report, by name.
health_requested = Signal()
_started = time.monotonic()


class State(models.TextChoices):
    OK = "ok"
    PENDING = "pending"
    LATE = "late"


@dataclass(frozen=True)
class Schedule:
    state: str
    # When it was last known to be working, from beat through to a worker.
    succeeded_at: datetime | None
    # While it is late, the part to look at.
    silent: str | None = None


def note_start() -> None:
    """The site is about to serve. Background work starts with it, and is given time to be heard."""
    global _started
    _started = time.monotonic()


def write(part: str) -> None:
    Heartbeat.objects.bulk_create(
        [Heartbeat(part, timezone.now())], update_conflicts=True, unique_fields=["part"], update_fields=["at"]
    )


def schedule(now: datetime) -> Schedule:
    """Without beat the workers have nothing to do, so beat is blamed first. A future time proves nothing."""
    heard = dict(Heartbeat.objects.values_list("part", "at"))
    parts = (Heartbeat.Part.BEAT.value, Heartbeat.Part.WORKER.value)
    last = min(heard[part] for part in parts) if heard.keys() >= set(parts) else None
    for part in parts:
        if part not in heard or abs(now - heard[part]).total_seconds() > settings.SILENCE_SECONDS:
            is_starting = time.monotonic() - _started < settings.SILENCE_SECONDS
            return Schedule(State.PENDING, last) if is_starting else Schedule(State.LATE, last, part)
    return Schedule(State.OK, last)
