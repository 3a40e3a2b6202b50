"""The bars and self-exclusions that stand against a person, under any of their entries."""

from datetime import date, datetime

from django.db.models import Q, QuerySet

from casino.house.models import Player, entries_of, long_date
from casino.house.queries import clock_day
from casino.records import journal, players
from tables.floor import seats
from tables.players.models import Bar

BAR_CHANGED = "bar_changed"


def in_force(player: Player, now: datetime) -> QuerySet[Bar]:
    running = Q(until=None) | Q(until__gte=clock_day(now))
    return Bar.objects.filter(entries_of(player.main_id), running, stands=True).order_by("pk")


def exclusions(player: Player, now: datetime) -> list[Bar]:
    """Longest first. `Player.bar` does not show one that a longer bar covers."""
    found = in_force(player, now).filter(kind=Player.Bar.SELF_EXCLUDED) if player.bar else []
    return sorted(found, key=lambda bar: bar.until or date.max, reverse=True)


def in_words(player: Player, bar: Bar) -> str:
    """`Wong is self-excluded until 14 March 2026`."""
    until = f" until {long_date(bar.until)}" if bar.until else ""
    return f"{player} is {bar.get_kind_display().lower()}{until}"


def spread(main: int) -> None:
    """Every entry of a person carries their longest bar, so that a warning needs no second look."""
    bars = Bar.objects.filter(entries_of(main), stands=True)
    longest = max(bars, key=lambda bar: (bar.until or date.max, bar.pk), default=None)
    kind, until = (longest.kind, longest.until) if longest else ("", None)
    for entry in Player.objects.filter(entries_of(main, "pk")):
        if (entry.bar, entry.bar_until) != (kind, until):
            journal.put(entry, bar=kind, bar_until=until)
    for seat in seats.taken().filter(entries_of(main)):
        players.named(seat.player, at=seat.table)
