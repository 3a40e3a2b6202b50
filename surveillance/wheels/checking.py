"""Testing wheels as their spins come in, and raising the alarm."""

from datetime import datetime

from django.db.models import Count, Max

from casino.records import journal, notices
from surveillance.wheels import queries
from surveillance.wheels.models import LastCheck, LoggedSpins, RouletteWheel
from surveillance.wheels.operations import KEEPERS


def check_wheel(wheel_id: int, *, now: datetime) -> None:
    with journal.snapshot():
        wheel = RouletteWheel.objects.get(pk=wheel_id)
        found, sources = queries.tested(wheel).check, _sources(wheel)
    with journal.writing("check_wheel", by=None, now=now):
        fresh = RouletteWheel.objects.select_related("table").get(pk=wheel_id)
        if _sources(fresh) != sources:
            # The next sweep tests it again.
            LastCheck.objects.filter(wheel=fresh).delete()
            return
        figures = {"at": now, "spins": found.spins, "biased": found.biased, "doubts": len(found.doubts)}
        LastCheck.objects.update_or_create(wheel=fresh, defaults=figures)
        if found.biased and fresh.alarm_id is None:
            text = f"Wheel {fresh}{f', at {fresh.table}' if fresh.table else ''}: {found.verdict}"
            journal.put(fresh, alarm=notices.alert("wheel_bias", text, to=KEEPERS))


def _sources(wheel: RouletteWheel) -> tuple[object, ...]:
    """It changes whenever the wheel's spins may have."""
    lists = list(queries.lists(wheel).values_list("pk", "record__standing__status"))
    logs = LoggedSpins.objects.filter(table__in=queries.stays(wheel).values("table"))
    return wheel.serviced_at, wheel.table_id, lists, logs.aggregate(Count("pk"), Max("pk"))
