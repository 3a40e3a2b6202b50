"""Counting the cash desk's chips, and changing what the house owns."""

from datetime import date as Date
from datetime import datetime

from casino.house.models import Currency, Day, Denomination, Float, Shift, long_date
from casino.house.queries import Pieces, clock_day, counted
from casino.house.roles import DESK_STAFF
from casino.records import journal
from casino.records.issuing import RecordScope, issue, require_reason
from casino.records.models import Record
from casino.records.moments import Moment
from casino.records.operations import OperationContext, operation
from casino.records.record_types import body_of
from casino.records.slots import SURVEILLANCE
from casino.refusals import Invalid
from casino.rules import money
from floats.desk import queries
from floats.desk.models import DeskCount, StockChange, Tray, TrayPar
from floats.desk.record_types import DeskCountType, StockChangeType
from floats.sheets.queries import last_period
from tables.floor.models import Pit
from tables.floor.queries.periods import begun_periods


@operation(DESK_STAFF)
def count_desk(
    ctx: OperationContext,
    *,
    currency: Currency,
    chips: Pieces,
    date: Date | None = None,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """Count the loose chips. A correction keeps the day and the moment of the count that it `replaces`."""
    if replaces:
        queries.check_correctable(replaces, currency)
        was = body_of(replaces, DeskCount)
        body, needed = DeskCount(date=was.date, at=was.at), set(replaces.pieces())
    else:
        at = ctx.paper.happened_at if ctx.paper else ctx.now
        body, needed = DeskCount(date=_day_for(currency, at, date), at=at), queries.values_to_count(currency)
    found = counted(chips, currency, field="chips", required=needed)
    if not found:
        raise Invalid("Enter the chips.", field="chips")
    if replaces and not money.difference(found, replaces.pieces()):
        raise Invalid(f"Those are the figures that {replaces} already has.", field="chips")
    record = issue(
        ctx,
        DeskCountType,
        RecordScope.of(replaces) if replaces else _scope(body.date),
        summary=f"The cash desk’s {currency} chips, for {long_date(body.date)}",
        body=body,
        pieces={"chips": found},
        currency=currency,
        amount=money.total(found),
        reason=reason,
        claim=f"desk-count-{currency.pk}",
        replaces=replaces,
    )
    if replaces:
        _copy_trays(replaces, record)
    else:
        _note_trays(record, currency, body.at)
    return record


def _day_for(currency: Currency, at: datetime, date: Date | None) -> Date:
    offered = queries.days_to_count(at)
    date = date or offered[0]
    if date not in offered:
        raise Invalid(f"This count is for {' or '.join(map(long_date, offered))}.", field="date")
    # Counts have to run in the same order by day as by the clock.
    near = queries.counts_in(currency).filter(date__in=offered).exclude(date=date)
    if other := next((each for each in near if (each.date > date) == (each.at < at)), None):
        raise Invalid(f"{other.record} is for {long_date(other.date)}, so this one is too.", field="date")
    return date


def _scope(date: Date) -> RecordScope:
    """The desk keeps its own hours: a day that has not begun, or is signed off, does not stop it."""
    shifts = Shift.objects.filter(day__in=Day.objects.filter(date=date, signed_off=None)).order_by("position")
    return RecordScope(shifts.filter(pk__in=Pit.objects.values("shift")).last() or shifts.last())


def _note_trays(count: Record, currency: Currency, at: datetime) -> None:
    begun = begun_periods().filter(started_at__lte=at).order_by("-started_at", "-pk")
    for each in Float.objects.filter(currency=currency):
        if count.paper_number:
            last = begun.filter(float=each).values_list("pk", flat=True).first()
        else:
            last = last_period(each)
        tray = journal.add(Tray(count=count, float=each, period_id=last, in_use=each.active))
        for value, pieces in ({} if last else each.par()).items():
            journal.add(TrayPar(tray=tray, value=value, pieces=pieces))


def _copy_trays(old: Record, new: Record) -> None:
    for was in Tray.objects.filter(count=old).prefetch_related("par_lines").order_by("pk"):
        tray = journal.add(Tray(count=new, float_id=was.float_id, period_id=was.period_id, in_use=was.in_use))
        for line in was.par_lines.all():
            journal.add(TrayPar(tray=tray, value=line.value, pieces=line.pieces))


@operation(DESK_STAFF)
def change_stock(
    ctx: OperationContext,
    *,
    currency: Currency,
    kind: str,
    chips: Pieces,
    plaques: Pieces | None = None,
    reason: str = "",
) -> Record:
    """State all the chips that the house owns, or record chips bought new or destroyed at the desk."""
    if kind not in StockChange.Kind.values:
        raise Invalid(
            "Say whether these are all the chips owned, or chips bought or destroyed.", field="kind"
        )
    at, is_statement = ctx.paper.happened_at if ctx.paper else ctx.now, kind == StockChange.Kind.OWNED
    found = counted(
        chips, currency, field="chips", required=queries.values_to_count(currency) if is_statement else ()
    )
    given = counted(plaques or {}, currency, field="plaques", kind=Denomination.Kind.PLAQUE)
    with_them = {value: pieces for value, pieces in given.items() if pieces}
    if is_statement and with_them:
        raise Invalid("Plaques are entered only as bought or destroyed.", field="plaques")
    if not (any(found.values()) or with_them):
        raise Invalid("Enter the chips.", field="chips")
    owned = queries.stock_of(currency).at(
        Moment(at, journal.current().number, ctx.now if ctx.paper else None)
    )
    slots = list(StockChangeType.slots)
    if kind == StockChange.Kind.DESTROYED:
        slots.append(SURVEILLANCE)
        if owned is not None and (over := [v for v, pieces in found.items() if pieces > owned.get(v, 0)]):
            raise Invalid(f"That is more {currency.face(over[0])}s than the house owns.", field="chips")
    if kind == StockChange.Kind.DESTROYED or (is_statement and owned is not None):
        require_reason(reason)
    return issue(
        ctx,
        StockChangeType,
        _scope(clock_day(at)),
        summary=f"{StockChange.Kind(kind).label}, in {currency}: "
        f"{currency.listed(money.combined(found, with_them))}",
        body=StockChange(kind=kind, at=at),
        pieces={"chips": found, "plaques": with_them},
        currency=currency,
        amount=money.total(found) + money.total(with_them),
        reason=reason,
        slots=slots,
        claim=f"chip-stock-{currency.pk}",
    )
