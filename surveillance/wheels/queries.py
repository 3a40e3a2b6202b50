"""A wheel's spins, wherever it stood and however they were recorded."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import compress
from typing import Any

import numpy as np
from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet, Subquery

from casino.chance import wheels as chance
from casino.chance.wheel_odds import Counts
from casino.records.models.records import in_effect
from casino.rounds.log import name_of
from surveillance.audit.models import RoundLog
from surveillance.wheels.models import LastCheck, ListedSpins, LoggedSpins, RouletteWheel, SpinList, Stay
from tables.floor.models import Table


@dataclass(frozen=True)
class CheckedWheel:
    wheel: RouletteWheel
    check: chance.Check
    listed: int
    logged: int
    # By record, how many spins each tally adds.
    tallied: dict[int, int]

    def as_kept(self) -> dict[str, Any]:
        """In lists, since PostgreSQL keeps no order among the keys of an object."""
        check = asdict(self.check) | {"counts": list(self.check.counts.items())}
        return {
            "check": check,
            "listed": self.listed,
            "logged": self.logged,
            "tallied": list(self.tallied.items()),
        }

    @classmethod
    def from_kept(cls, wheel: RouletteWheel, kept: dict[str, Any]) -> "CheckedWheel":
        given = kept["check"]
        given = given | {name: tuple(given[name]) for name in ("suspects", "doubts")}
        for name in filter(given.get, ("hottest", "arc")):
            given[name] = chance.HotSpot(**given[name] | {"pockets": tuple(given[name]["pockets"])})
        check = chance.Check(**given | {"counts": dict(given["counts"])})
        return cls(wheel, check, kept["listed"], kept["logged"], dict(kept["tallied"]))


@dataclass(frozen=True)
class CountedList:
    """A list or a tally that is in effect."""

    body: SpinList
    counts: Counts
    # For a running tally, the record of its last reading before this one that is not void.
    after: int | None


def wheels() -> QuerySet[RouletteWheel]:
    return RouletteWheel.objects.select_related("table", "last_check")


def tables_without_a_wheel() -> QuerySet[Table]:
    there = RouletteWheel.objects.filter(table=OuterRef("pk"))
    return Table.objects.filter(~Exists(there), has_wheel=True, active=True)


def stays(wheel: RouletteWheel) -> QuerySet[Stay]:
    return Stay.objects.filter(wheel=wheel).select_related("table").order_by("-pk")


def dated_after(moment: datetime) -> QuerySet[RouletteWheel]:
    """The wheels whose last service or last move is dated later than this."""
    moved = Stay.objects.filter(wheel=OuterRef("pk")).order_by("-pk").values("since")[:1]
    found = RouletteWheel.objects.alias(moved_at=Subquery(moved))
    return found.filter(Q(serviced_at__gt=moment) | Q(moved_at__gt=moment))


def last_checked(wheel: RouletteWheel) -> CheckedWheel:
    """Any change to its spins deletes its last check. Until the next, the spins themselves are tested."""
    kept = LastCheck.objects.filter(wheel=wheel).values_list("result", flat=True).first()
    return CheckedWheel.from_kept(wheel, kept) if kept else checked(wheel)


def checked(wheel: RouletteWheel) -> CheckedWheel:
    """Tests it for bias. Spins that are in both a list and a log count once, or it would look biased."""
    listed, logged = listed_spins(wheel), logged_spins(wheel)
    if listed and logged:
        known = chance.places(listed, wheel.pockets)
        again = chance.repeated(chance.places(logged, wheel.pockets), among=known)
        logged = list(compress(logged, ~again))
    added = _tallied(wheel)
    tallied = np.repeat(chance.POCKETS[wheel.pockets], sum(added.values(), 0)).tolist()
    check = chance.check([*listed, *logged], wheel.pockets, tallied=tallied)
    return CheckedWheel(
        wheel, check, len(listed), len(logged), {pk: int(own.sum()) for pk, own in added.items()}
    )


def spins_version(wheel: RouletteWheel) -> tuple[object, ...]:
    """A value that changes whenever the wheel's spins may have."""
    statuses = tuple(lists(wheel).values_list("record__digest", "record__standing__status"))
    logged = LoggedSpins.objects.filter(table__in=stays(wheel).values("table"))
    logs = logged.aggregate(Count("pk"), Max("pk"), Max("gleaning__log__run"))
    return wheel.serviced_at, tuple(_spans(wheel)), statuses, *logs.values()


def lists(wheel: RouletteWheel) -> QuerySet[SpinList]:
    """Newest first, voids too."""
    return (
        SpinList.objects.filter(wheel=wheel).select_related("record__standing", "continues").order_by("-pk")
    )


def listed_spins(wheel: RouletteWheel, *, ever: bool = False) -> list[str]:
    """In the order spun, and so without tallies."""
    texts = _numbers(_lists_in_effect(wheel, ever=ever).filter(is_tally=None))
    return [number for text in texts.values() for number in text.split()]


def counted_lists(wheel: RouletteWheel, *, only_tallies: bool) -> dict[int, CountedList]:
    """By record id, newest first. Lists from before the last service are included."""
    bodies = _lists_in_effect(wheel, ever=True)
    bodies = bodies.filter(is_tally=True) if only_tallies else bodies
    texts, earlier = _numbers(bodies), dict(lists(wheel).values_list("record", "continues"))
    found = {}
    for body in bodies:
        after = body.continues_id
        while after and after not in texts:
            after = earlier[after]
        counts = chance.counts_of(texts[body.record_id].split(), wheel.pockets)
        found[body.record_id] = CountedList(body, counts, after)
    return found


def _tallied(wheel: RouletteWheel) -> dict[int, Counts]:
    """By record, what each tally since the last service adds to its reading before."""
    tallies, tested = (
        counted_lists(wheel, only_tallies=True),
        set(_lists_in_effect(wheel).values_list("record", flat=True)),
    )
    return {
        pk: tally.counts - (tallies[tally.after].counts if tally.after else 0)
        for pk, tally in tallies.items()
        if pk in tested
    }


def _lists_in_effect(wheel: RouletteWheel, *, ever: bool = False) -> QuerySet[SpinList]:
    counted = lists(wheel).filter(in_effect(through="record"))
    if wheel.serviced_at and not ever:
        since = Q(record__happened_at__gte=wheel.serviced_at)
        if wheel.serviced_entry:
            since = Q(entry__gt=wheel.serviced_entry) & (since | Q(record__paper_number=""))
        counted = counted.filter(since)
    return counted


def _numbers(bodies: QuerySet[SpinList]) -> dict[int, str]:
    texts = ListedSpins.objects.filter(record__in=bodies.values("record")).order_by("pk")
    return dict(texts.values_list("record", "numbers"))


def logged_spins(wheel: RouletteWheel, *, ever: bool = False) -> list[str]:
    """A round that is in two logs counts once."""
    spans, pockets = list(_spans(wheel)), set(chance.POCKETS[wheel.pockets])
    serviced = wheel.serviced_at.timestamp() if wheel.serviced_at and not ever else -math.inf
    rows = LoggedSpins.objects.filter(table__in={table for table, _, _ in spans}).order_by("day", "pk")
    found: dict[tuple[object, ...], str] = {}
    for table, day, spins in rows.values_list("table", "day", "spins").iterator():
        for start, end in [(max(start, serviced), end) for at, start, end in spans if at == table]:
            own = ((n, pocket) for n, pocket, when in spins if start <= when < end)
            # A round that is more than a number may have been stored in another spelling.
            found |= {(table, day, n if n.isascii() and n.isalnum() else name_of(n), p): p for n, p in own}
    return [pocket for pocket in found.values() if pocket in pockets]


def _spans(wheel: RouletteWheel) -> Iterator[tuple[int, float, float]]:
    """(Table, from, until). A table's first wheel counts as always there, unless it came from another."""
    every = list(Stay.objects.order_by("pk").values_list("pk", "wheel", "table", "since"))
    firsts = {table: pk for pk, _, table, _ in reversed(every)}
    own = [(pk, table, since.timestamp()) for pk, whose, table, since in every if whose == wheel.pk]
    for index, (pk, table, since) in enumerate(own, 1):
        # Any later move ends it, even one that the clock dated earlier.
        end = min((later for _, _, later in own[index:]), default=math.inf)
        if table:
            yield table, -math.inf if firsts[table] == pk == own[0][0] else since, end


def unread_logs() -> QuerySet[RoundLog]:
    """Audited logs whose spins have not been taken yet."""
    return RoundLog.objects.filter(stage=RoundLog.Stage.AUDITED, gleaning=None).order_by("pk")


def wheels_in(log: RoundLog) -> QuerySet[RouletteWheel]:
    """The wheels that have stood at a table of which this log has spins."""
    tables = LoggedSpins.objects.filter(gleaning=log.pk).values("table")
    return RouletteWheel.objects.filter(pk__in=Stay.objects.filter(table__in=tables).values("wheel"))
