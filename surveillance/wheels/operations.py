"""Naming, moving and servicing wheels, and entering their spins."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

from casino.chance import wheel_data
from casino.chance.wheels import POCKETS, places
from casino.house.roles import MANAGERS, Role
from casino.records import journal
from casino.records.issuing import RecordScope, issue, require_reason
from casino.records.models import Record
from casino.records.notices import log_change
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from casino.rules.roulette import Roulette
from surveillance.wheels import queries, tallies
from surveillance.wheels.models import LastCheck, ListedSpins, RouletteWheel, SpinList, Stay
from surveillance.wheels.record_types import SpinListType
from tables.floor.models import Table
from tables.floor.queries import CLOCK_LEEWAY, pits_ahead_of
from tables.payouts.queries import rules_at

KEEPERS = MANAGERS | {Role.SURVEILLANCE}


@operation(KEEPERS, pin=Pin.RECENT)
def add_wheel(
    ctx: OperationContext, *, name: str, table: Table | None = None, pockets: int | None = None
) -> RouletteWheel:
    """By default it has the pockets of its table's game."""
    return register(name, table, pockets, now=ctx.now)


def register(name: str, table: Table | None, pockets: int | None, *, now: datetime) -> RouletteWheel:
    pockets = pockets or (_pockets_at(table, now) if table else None) or 37
    if pockets not in POCKETS:
        raise Invalid("A wheel has 37 or 38 pockets.", field="pockets")
    wheel = journal.add(RouletteWheel(name=_free(name), pockets=pockets))
    log_change(f"Wheel {wheel}", f"Added, with {pockets} pockets.")
    if table:
        _move(wheel, table, now)
    return wheel


@operation(KEEPERS, pin=Pin.RECENT)
def rename_wheel(ctx: OperationContext, *, wheel: RouletteWheel, name: str) -> RouletteWheel:
    if name.strip() != wheel.name:
        log_change(f"Wheel {wheel}", f"Renamed {name.strip()}.")
        journal.put(wheel, name=_free(name, wheel))
    return wheel


@operation(KEEPERS, pin=Pin.RECENT)
def move_wheel(ctx: OperationContext, *, wheel: RouletteWheel, table: Table | None = None) -> RouletteWheel:
    """With no table it goes out of use, and so does any wheel that it displaces."""
    if table == wheel.table:
        raise Refused(f"{wheel} is already {f'at {table}' if table else 'out of use'}.", field="table")
    _move(wheel, table, ctx.now)
    return wheel


@operation(MANAGERS, pin=Pin.EACH_TIME)
def service_wheel(ctx: OperationContext, *, wheel: RouletteWheel, reason: str) -> RouletteWheel:
    """Its test starts afresh. Earlier spins stay in the register."""
    require_reason(reason)
    logged = log_change(f"Wheel {wheel}", f"Serviced, so its test starts afresh: {reason}")
    LastCheck.objects.filter(wheel=wheel).delete()
    return journal.put(wheel, serviced_at=ctx.now, serviced_entry=logged.entry, alarm=None)


def redate(now: datetime) -> None:
    """A service or a move made before the clock was put back dates from now, so that later spins count."""
    latest = now + CLOCK_LEEWAY
    if not queries.dated_after(latest).exists() or pits_ahead_of(now):
        return
    with journal.writing("redate_wheels", by=None, now=now):
        for wheel in queries.dated_after(latest):
            if wheel.serviced_at and wheel.serviced_at > latest:
                journal.put(wheel, serviced_at=now)
            if (stay := queries.stays(wheel).first()) and stay.since > latest:
                journal.add(Stay(wheel=wheel, table=stay.table, since=now))
            LastCheck.objects.filter(wheel=wheel).delete()
            log_change(f"Wheel {wheel}", "The clock was put back. Its last service or move dates from now.")


@operation(KEEPERS)
def list_spins(
    ctx: OperationContext,
    *,
    wheel: RouletteWheel,
    numbers: str,
    source: str,
    only_new: bool = False,
    in_order: bool = True,
    all_new: bool = False,
) -> Record:
    """Spins that are not `in_order` are a tally. `all_new` answers a doubt that rests on counts alone."""
    spins, earlier = spins_to_list(
        wheel, numbers.split(), in_order=in_order, only_new=only_new, all_new=all_new
    )
    numbers = " ".join(spins)
    body = SpinList(
        wheel=wheel, source=source, spins=len(spins), digest=hashlib.sha256(numbers.encode()).hexdigest()
    )
    summary = f"{len(spins):,} spin{'s' * (len(spins) > 1)} of wheel {wheel}"
    if not in_order:
        body.is_tally, summary = True, f"Tally of {summary}"
    if earlier:
        body.continues = earlier.record
        summary += f", {len(spins) - earlier.spins:,} of them since {earlier.record}"
    record = issue(ctx, SpinListType, RecordScope(None), summary=summary, body=body)
    journal.add(ListedSpins(record=record, numbers=numbers))
    LastCheck.objects.filter(wheel=wheel).delete()
    return record


def spins_to_list(
    wheel: RouletteWheel, given: Sequence[str], *, in_order: bool, only_new: bool, all_new: bool
) -> tuple[Sequence[str], SpinList | None]:
    """Those that would be written, and the tally that they carry on from, if any."""
    if only_new and all_new:
        raise Invalid("Either leave out spins already entered, or say that all are new.", field="only_new")
    spins = _not_yet_entered(wheel, given, only_new=only_new) if in_order else sorted(given)
    return spins, tallies.earlier_reading(wheel, spins, in_order=in_order, only_new=only_new, all_new=all_new)


def _not_yet_entered(wheel: RouletteWheel, spins: Sequence[str], *, only_new: bool) -> Sequence[str]:
    """Spins that count twice would make a fair wheel look biased."""
    known = [*queries.listed_spins(wheel, ever=True), *queries.logged_spins(wheel, ever=True)]
    again = wheel_data.repeated(places(spins, wheel.pockets), among=places(known, wheel.pockets))
    if again.all():
        raise Refused(f"Wheel {wheel} already has all of these spins, in this order. They count once.")
    if again.any() and not only_new:
        raise Refused(
            f"Wheel {wheel} already has {int(again.sum()):,} of these {len(spins):,} spins, in this order, "
            f"from spin {int(again.argmax()) + 1:,}. Take them out, or choose to leave them out.",
            field="only_new",
        )
    return [spin for spin, seen in zip(spins, again, strict=True) if not seen]


def _move(wheel: RouletteWheel, table: Table | None, now: datetime) -> None:
    if table and not table.has_wheel:
        raise Invalid(f"{table} has no wheel. Choose a roulette table.", field="table")
    if table and (needed := _pockets_at(table, now)) not in (None, wheel.pockets):
        raise Invalid(f"{table} plays with {needed} pockets, and {wheel} has {wheel.pockets}.", field="table")
    if table and (displaced := RouletteWheel.objects.filter(table=table).first()):
        _move(displaced, None, now)
    journal.put(wheel, table=table)
    journal.add(Stay(wheel=wheel, table=table, since=now))
    LastCheck.objects.filter(wheel=wheel).delete()
    log_change(f"Wheel {wheel}", f"Put on {table}." if table else "Taken out of use.")


def _pockets_at(table: Table, now: datetime) -> int | None:
    found = rules_at(table, now)
    return 37 + found.game.double_zero if found and isinstance(found.game, Roulette) else None


def _free(name: str, own: RouletteWheel | None = None) -> str:
    if not (name := name.strip()):
        raise Invalid("Give the wheel's serial number, or another name.", field="name")
    if any(name.casefold() == w.name.casefold() and w != own for w in RouletteWheel.objects.all()):
        raise Invalid(f"There is already a wheel called {name}.", field="name")
    return name
