"""Testing wheels as their spins come in, and raising the alarm."""

from datetime import datetime

from casino.records import journal, notices
from surveillance.wheels import queries
from surveillance.wheels.models import LastCheck, RouletteWheel
from surveillance.wheels.operations import KEEPERS


def check_wheel(wheel_id: int, *, now: datetime) -> None:
    with journal.snapshot():
        wheel = RouletteWheel.objects.get(pk=wheel_id)
        found, lists = queries.tested(wheel).check, _state_of_lists(wheel)
    with journal.writing("check_wheel", by=None, now=now):
        fresh = RouletteWheel.objects.select_related("table").get(pk=wheel_id)
        if (fresh.serviced_at, _state_of_lists(fresh)) != (wheel.serviced_at, lists):
            # Whatever changed it meanwhile has asked for another check.
            return
        figures = {"at": now, "spins": found.spins, "biased": found.biased, "doubts": len(found.doubts)}
        LastCheck.objects.update_or_create(wheel=fresh, defaults=figures)
        if found.biased and fresh.alarm_id is None:
            text = f"Wheel {fresh}{f', at {fresh.table}' if fresh.table else ''}: {found.verdict}"
            journal.put(fresh, alarm=notices.alert("wheel_bias", text, to=KEEPERS))


def _state_of_lists(wheel: RouletteWheel) -> list[tuple[int, str]]:
    return list(queries.lists(wheel).values_list("pk", "record__standing__status"))
