"""Naming, moving and servicing wheels, entering their spins, and testing them for bias."""

import hashlib
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from functools import lru_cache

from django.dispatch import receiver
from django.utils.translation import ngettext

from casino.chance.wheels import POCKETS, counts_of, places, repeated, too_alike
from casino.house.roles import MANAGERS, Role
from casino.records import journal, notices
from casino.records.issuing import NO_SHIFT, issue, require_reason
from casino.records.models import Record
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from casino.rules.roulette import Roulette
from surveillance.audit.models import RoundLog
from surveillance.audit.operations.logs import pre_audit_again, pre_remove_log
from surveillance.wheels import queries
from surveillance.wheels.models import (
    Gleaning,
    LastCheck,
    ListedSpins,
    LoggedSpins,
    RouletteWheel,
    SpinList,
    Stay,
)
from surveillance.wheels.record_types import SpinListType
from tables.floor.models import Table
from tables.floor.queries.periods import CLOCK_LEEWAY, pits_ahead_of
from tables.payouts.queries import rules_at

# By table and gaming day, as `LoggedSpins` keeps them.
SpinsByDay = Mapping[tuple[Table, date], list[tuple[str, str, float]]]

KEEPERS = MANAGERS | {Role.SURVEILLANCE}
_IF_ALL_NEW = "If they are other spins, say that all are new."
NOT_TAKEN = "Its spins could not be added to the wheel checks. The server's log says why."


@operation(KEEPERS, pin=Pin.RECENT)
def add_wheel(
    ctx: OperationContext, *, name: str, table: Table | None = None, pockets: int | None = None
) -> RouletteWheel:
    """By default it has the pockets of its table's game."""
    return _add_wheel(name, table, pockets, now=ctx.now)


@operation(KEEPERS, pin=Pin.RECENT)
def rename_wheel(ctx: OperationContext, *, wheel: RouletteWheel, name: str) -> RouletteWheel:
    if name.strip() != wheel.name:
        notices.log_change(f"Wheel {wheel}", f"Renamed {name.strip()}.")
        journal.put(wheel, name=_unused_name(name, wheel))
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
    logged = notices.log_change(f"Wheel {wheel}", f"Serviced, so its test starts afresh: {reason}")
    LastCheck.objects.filter(wheel=wheel).delete()
    return journal.put(wheel, serviced_at=ctx.now, serviced_entry=logged.entry, alarm=None)


def redate_wheels(now: datetime) -> None:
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
            notices.log_change(
                f"Wheel {wheel}", "The clock was put back. Its last service or move dates from now."
            )


def _add_wheel(name: str, table: Table | None, pockets: int | None, *, now: datetime) -> RouletteWheel:
    pockets = pockets or (_pockets_at(table, now) if table else None) or 37
    if pockets not in POCKETS:
        raise Invalid("A wheel has 37 or 38 pockets.", field="pockets")
    wheel = journal.add(RouletteWheel(name=_unused_name(name), pockets=pockets))
    notices.log_change(f"Wheel {wheel}", f"Added, with {pockets} pockets.")
    if table:
        _move(wheel, table, now)
    return wheel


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
    notices.log_change(f"Wheel {wheel}", f"Put on {table}." if table else "Taken out of use.")


def _pockets_at(table: Table, now: datetime) -> int | None:
    found = rules_at(table, now)
    return 37 + found.game.double_zero if found and isinstance(found.game, Roulette) else None


def _unused_name(name: str, own: RouletteWheel | None = None) -> str:
    if not (name := name.strip()):
        raise Invalid("Give the wheel's serial number, or another name.", field="name")
    if any(name.casefold() == w.name.casefold() and w != own for w in RouletteWheel.objects.all()):
        raise Invalid(f"There is already a wheel called {name}.", field="name")
    return name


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
    """Spins that are not `in_order` are a tally. `all_new` takes them though their counts look familiar."""
    spins, earlier = spins_to_list(
        wheel, numbers.split(), in_order=in_order, only_new=only_new, all_new=all_new
    )
    numbers = " ".join(spins)
    body = SpinList(
        wheel=wheel, source=source, spins=len(spins), digest=hashlib.sha256(numbers.encode()).hexdigest()
    )
    summary = f"{len(spins):,} {ngettext('spin', 'spins', len(spins))} of wheel {wheel}"
    if not in_order:
        body.is_tally, summary = True, f"Tally of {summary}"
    if earlier:
        body.continues = earlier.record
        summary += f", {len(spins) - earlier.spins:,} of them since {earlier.record}"
    record = issue(ctx, SpinListType, NO_SHIFT, summary=summary, body=body)
    journal.add(ListedSpins(record=record, numbers=numbers))
    LastCheck.objects.filter(wheel=wheel).delete()
    return record


def spins_to_list(
    wheel: RouletteWheel, given: Sequence[str], *, in_order: bool, only_new: bool, all_new: bool
) -> tuple[Sequence[str], SpinList | None]:
    """Those that would be written, and the tally that they carry on from, if any."""
    if only_new and all_new:
        raise Invalid("Either leave out spins already entered, or say that all are new.", field="only_new")
    with journal.snapshot():
        return _compared(wheel, queries.spins_version(wheel), tuple(given), in_order, only_new, all_new)


@lru_cache(maxsize=2)
def _compared(
    wheel: RouletteWheel, version: object, given: Sequence[str], in_order: bool, only_new: bool, all_new: bool
) -> tuple[Sequence[str], SpinList | None]:
    """It reads all of the wheel's spins. A file's check asks first, so the write lock need not wait."""
    spins = _not_yet_entered(wheel, given, only_new=only_new) if in_order else sorted(given)
    return spins, _earlier_tally(wheel, spins, in_order=in_order, only_new=only_new, all_new=all_new)


def _not_yet_entered(wheel: RouletteWheel, spins: Sequence[str], *, only_new: bool) -> Sequence[str]:
    """Spins that count twice would make a fair wheel look biased."""
    known = [*queries.listed_spins(wheel, ever=True), *queries.logged_spins(wheel, ever=True)]
    again = repeated(places(spins, wheel.pockets), among=places(known, wheel.pockets))
    if again.all():
        raise Refused(f"Wheel {wheel} already has all of these spins, in this order. They count once.")
    if again.any() and not only_new:
        raise Refused(
            f"Wheel {wheel} already has {int(again.sum()):,} of these {len(spins):,} spins, in this order, "
            f"from spin {int(again.argmax()) + 1:,}. Take them out, or choose to leave them out.",
            field="only_new",
        )
    return [spin for spin, seen in zip(spins, again, strict=True) if not seen]


def _earlier_tally(
    wheel: RouletteWheel, spins: Sequence[str], *, in_order: bool, only_new: bool, all_new: bool
) -> SpinList | None:
    """The tally that these spins carry on from, if any. Refuses spins that might otherwise count twice."""
    # A tally has no order, so only its counts can show that the wheel already has its spins.
    counts = counts_of(spins, wheel.pockets)
    known = queries.counted_lists(wheel, only_tallies=in_order).values()
    held = [each for each in known if not in_order and each.body.is_tally and (counts >= each.counts).all()]
    earlier = max((each.body for each in held), key=lambda body: body.spins, default=None)
    if earlier and earlier.spins == len(spins):
        raise Refused(f"Wheel {wheel} already has this tally, as {earlier.record}. It counts once.")
    if all_new:
        return None
    later = [each.body.record for each in known if earlier and each.after == earlier.record_id]
    if earlier and not later:
        if only_new:
            return earlier
        raise Refused(
            f"Every count is at least that of {earlier.record}. If this is the same tally carried on, only "
            f"{len(spins) - earlier.spins:,} of these {len(spins):,} spins are new: choose to leave out "
            f"those already entered. {_IF_ALL_NEW}",
            field="only_new",
        )
    if alike := later or [each.body.record for each in known if too_alike(counts, each.counts)]:
        raise Refused(
            f"By their counts, these look like the same spins as {alike[0]}. To replace it, void it first. "
            f"{_IF_ALL_NEW}",
            field="only_new",
        )
    if not in_order and too_alike(counts, counts_of(queries.logged_spins(wheel), wheel.pockets)):
        raise Refused(
            f"By their counts, these look like the same spins as the audited logs'. {_IF_ALL_NEW}",
            field="only_new",
        )
    return None


def save_logged_spins(log: RoundLog, found: SpinsByDay, *, now: datetime) -> None:
    """A table that has never had a wheel is given one."""
    with journal.writing("glean_spins", by=None, now=now):
        if not _is_still_unread(log):
            return
        gleaning = Gleaning.objects.create(log=log)
        LoggedSpins.objects.bulk_create(
            LoggedSpins(gleaning=gleaning, table=table, day=day, spins=spins)
            for (table, day), spins in found.items()
        )
        for table in dict.fromkeys(table for table, _ in found):
            if not Stay.objects.filter(table=table).exists():
                _add_wheel(_name_for(table), table, None, now=now)
        LastCheck.objects.filter(wheel__in=queries.wheels_in(log)).delete()


def give_up_on_log(log: RoundLog, *, now: datetime) -> None:
    """Take no spins from it until it is audited again, and say so in its notes."""
    with journal.writing("glean_spins", by=None, now=now):
        if _is_still_unread(log):
            Gleaning.objects.create(log=log)
            RoundLog.objects.filter(pk=log.pk).update(notes=[*log.notes, NOT_TAKEN])


def _is_still_unread(log: RoundLog) -> bool:
    return queries.unread_logs().filter(pk=log.pk, run=log.run).exists()


def _name_for(table: Table) -> str:
    taken = {name.casefold() for name in RouletteWheel.objects.values_list("name", flat=True)}
    names = (f"{table}-{n}" for n in range(1, len(taken) + 2))
    return next(name for name in names if name.casefold() not in taken)


@receiver(pre_audit_again)
def forget_spins(log: RoundLog, **_: object) -> None:
    LastCheck.objects.filter(wheel__in=queries.wheels_in(log)).delete()
    Gleaning.objects.filter(log=log).delete()


@receiver(pre_remove_log)
def withdraw_spins(log: RoundLog, **_: object) -> None:
    """It also clears the wheels' alarms, since a wheel that has one raises no other."""
    for wheel in queries.wheels_in(log).exclude(alarm=None):
        journal.put(wheel, alarm=None)
    forget_spins(log)


def check_wheel(wheel_id: int, *, now: datetime) -> None:
    """Test it for bias, outside the write lock. Then keep the result, and raise the alarm once."""
    with journal.snapshot():
        wheel = RouletteWheel.objects.get(pk=wheel_id)
        checked, version = queries.checked(wheel), queries.spins_version(wheel)
    found = checked.check
    with journal.writing("check_wheel", by=None, now=now):
        fresh = RouletteWheel.objects.select_related("table").get(pk=wheel_id)
        if queries.spins_version(fresh) != version:
            # The next sweep tests it again.
            LastCheck.objects.filter(wheel=fresh).delete()
            return
        figures = {"at": now, "spins": found.spins, "biased": found.biased, "doubts": len(found.doubts)}
        LastCheck.objects.update_or_create(wheel=fresh, defaults=figures | {"result": checked.as_kept()})
        if found.biased and fresh.alarm_id is None:
            text = f"Wheel {fresh}{f', at {fresh.table}' if fresh.table else ''}: {found.verdict}"
            journal.put(fresh, alarm=notices.alert("wheel_bias", text, to=KEEPERS))
