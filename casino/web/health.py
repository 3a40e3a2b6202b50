"""What `/healthz` answers."""

import logging
import math
from dataclasses import asdict
from time import monotonic
from typing import Any

from django.db import Error
from django.http import HttpResponse, JsonResponse
from django.utils import timezone

from casino import faults
from casino.house import heartbeats
from casino.house.models import Heartbeat, House

# Anyone may ask, at any rate, and must not keep the write lock busy by it.
WRITE_AT_MOST_EVERY_S = 0.1
log = logging.getLogger(__name__)
NO_STORE = {"Cache-Control": "no-store"}


class HealthCheck:
    def __init__(self) -> None:
        self.written = -math.inf
        heartbeats.note_start()

    def __call__(self) -> HttpResponse:
        try:
            background = _background()
        except Error as error:
            return _failure("database unavailable", error)
        try:
            self._write()
        except Error as error:
            return _failure("database cannot be written", error)
        return JsonResponse({"status": "ok", **background}, headers=NO_STORE)

    def _write(self) -> None:
        faults.require_room()
        if monotonic() - self.written > WRITE_AT_MOST_EVERY_S:
            heartbeats.write(Heartbeat.Part.SERVER)
            self.written = monotonic()


def _failure(status: str, error: Error) -> HttpResponse:
    log.error("Health check failed, %s: %s", status, error)
    return JsonResponse({"status": status}, status=503, headers=NO_STORE)


def _background() -> dict[str, object]:
    """States and times only, because anyone may ask. None changes the status: the server still serves."""
    house, now = House.find(), timezone.now()
    if house is None:
        return {}
    answers: list[tuple[Any, Any]] = heartbeats.health_requested.send(None, house=house, now=now)
    found = {name: state for _, answer in answers for name, state in answer.items()}
    return {**found, "schedule": asdict(heartbeats.schedule(now))}
