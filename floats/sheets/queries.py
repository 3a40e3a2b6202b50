"""What a float holds, as far as its sheets say, and whether a table may open, be counted or close."""

from datetime import datetime, timedelta
from typing import Any, cast

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from casino.house import rows
from casino.house.models import Day, Float, House, Shift
from casino.records.issuing import versions_of
from casino.records.models import Record, Status, in_effect
from casino.records.moments import Moment, in_order
from casino.records.notices import LooseEnd
from casino.records.operations import Paper
from casino.refusals import Invalid, Refused
from casino.rules import money
from floats.sheets.models import Count, Exchange
from floats.slips.queries import moved_in, on_their_way
from surveillance.cards import queries as cards
from surveillance.seals import queries as seals
from tables.colours.queries import check_none_marked
from tables.floor.models import Period, Phase, Table
from tables.floor.queries.periods import (
    current_shift,
    describe_moment,
    next_shift_today,
    open_period,
    pending_at,
    pit_shift,
    spans_around,
)

OPENING, SHIFT_COUNT = "opening", "shift_count"
CLOSING_SHEET, CHIP_SUMMARY = CLOSING_PAIR = ("closing_sheet", "chip_summary")
EXCHANGE, FLOAT_RETURN = "exchange", "float_return"
# The chip summary only confirms the closing sheet, so no total reads it.
COUNTS = (OPENING, SHIFT_COUNT, CLOSING_SHEET)
# Each recount learns which values still differ, so with no limit it would find the other sheet's figures.
MOST_RECOUNTS = 3


def last_closing(chip_float: Float, *, before: Period | None = None) -> Record | None:
    # Filter on `audience`, which has no index. With the index on `form`, SQLite reads every float's closings.
    closings = Count.objects.filter(
        in_effect(through="record"), float=chip_float, record__audience=CLOSING_SHEET
    )
    if before:
        closings = closings.filter(ends__started_at__lt=before.started_at).order_by("-ends__started_at")
        last = closings.select_related("record").first()
        return last.record if last else None
    # A closing that was moved, or entered from paper after later play, has a period id that is out of order.
    in_turn = closings.filter(record__is_correction=False, ends__followed_by=None).order_by("-ends")
    since = closings.filter(ends__gte=Coalesce(Subquery(in_turn.values("ends")[:1]), 0))
    records = [count.record for count in since.select_related("record")]
    return in_order(records, _first_written)[-1] if records else None


def _first_written(closing: Record) -> Moment:
    return Moment.of(next(each for each in versions_of(closing) if not each.is_correction))


def last_period(chip_float: Float) -> int | None:
    """The id of the period that the float is in, or that it last closed in."""
    table = Table.objects.filter(float=chip_float).first()
    if table and table.in_play:
        return table.period_id
    closing = last_closing(chip_float)
    return closing.period_id if closing else None


def closing_of(period: Period) -> Record | None:
    found = Count.objects.filter(in_effect(through="record"), ends=period, record__audience=CLOSING_SHEET)
    return next((count.record for count in found.select_related("record")), None)


def exchange_after(closing: Record) -> Record | None:
    return Record.objects.in_effect().filter(form=EXCHANGE, period=closing.period_id).first()


def after_exchange(
    count: dict[int, int], *, excess: dict[int, int], issued: dict[int, int]
) -> dict[int, int]:
    return money.difference(money.combined(count, issued), excess)


def left_by(closing: Record) -> dict[int, int]:
    """A closing count, with whatever was exchanged after it."""
    exchange = exchange_after(closing)
    excess, issued = (exchange.pieces("excess"), exchange.pieces("issued")) if exchange else ({}, {})
    return after_exchange(closing.pieces(), excess=excess, issued=issued)


def as_last_left(chip_float: Float, *, before: Period | None = None) -> dict[int, int]:
    """What the next opening should find. A float that has never been out is at par."""
    closing = last_closing(chip_float, before=before)
    left = left_by(closing) if closing else chip_float.par()
    # Correcting a closing to less than was exchanged out of it is the one way to get below zero.
    return {value: pieces for value, pieces in left.items() if pieces > 0}


def next_opening(closing: Record, chip_float: Float) -> Record | None:
    openings = Count.objects.filter(in_effect(through="record"), float=chip_float, record__form=OPENING)
    period = cast(Period, closing.period)
    later = Q(starts=period.followed_by_id) | Q(starts__gt=period.pk, starts__followed_by=None)
    following = openings.filter(later).order_by("starts").first()
    return following.record if following else None


def first_count(period: Period) -> Record:
    return Count.objects.get(in_effect(through="record"), starts=period).record


def on_the_books(period: Period) -> dict[int, int]:
    """The period's first count, with its fills and credits. Play has moved the real float since."""
    return money.combined(first_count(period).pieces(), moved_in(period))


def values_to_count(period: Period) -> set[int]:
    """The chip values for which a blank would be an oversight."""
    return {*period.float.par(), *(value for value, pieces in on_the_books(period).items() if pieces)}


def to_restore_par(count: dict[int, int], par: dict[int, int]) -> tuple[dict[int, int], dict[int, int]]:
    """The excess to hand in, and the chips to issue."""
    gaps = money.difference(count, par)
    return {v: gap for v, gap in gaps.items() if gap > 0}, {v: -gap for v, gap in gaps.items() if gap < 0}


def awaiting_exchange() -> set[int]:
    """Closed tables whose float has not been back to the cash desk since it was counted."""
    return set() if House.get().rolling_float else {pk for (pk,) in _not_exchanged()}


@rows.prepared
def _not_exchanged() -> QuerySet[Any]:
    exchanged = Record.objects.standing_or_pending().filter(form=EXCHANGE, period=OuterRef("period"))
    moved = Record.objects.in_effect().filter(form=FLOAT_RETURN, period=OuterRef("period"))
    closed = Table.objects.filter(phase=Phase.CLOSED, float__isnull=False, period__isnull=False)
    return closed.filter(~Exists(exchanged), ~Exists(moved)).values_list("pk")


def loose_ends(day: Day) -> list[LooseEnd]:
    """Floats that closed off par, on this day or before, and have not been back to the cash desk."""
    left = Table.objects.filter(pk__in=awaiting_exchange(), period__shift__day__date__lte=day.date)
    closings = Count.objects.filter(
        in_effect(through="record"), record__form=CLOSING_SHEET, ends__in=left.values("period")
    ).exclude(record__amount=F("par"))
    return [
        LooseEnd(
            "float_left_out",
            f"float-out-{count.ends_id}",
            f"{count.float} was left at {count.record.table} off par, with no exchange.",
            cast(Shift, count.record.shift),
            count.record.table_id,
        )
        for count in closings.select_related("float", "record__table", "record__shift__day").order_by("pk")
    ]


def count_claim(table: Table) -> str:
    return f"count-{table.pk}"


def float_claim(table: Table) -> str:
    return f"float-at-{table.pk}"


def already_done(table: Table, form: str, what: str) -> Refused:
    """The refusal for a second attempt at what someone else has finished."""
    done = Record.objects.in_effect().filter(table=table, form=form, is_correction=False)
    first = done.order_by("pk").last()
    who = f" {first.author_name} was first, with {first}." if first else ""
    return Refused(f"{table} {what}.{who}")


def check_closed(table: Table) -> None:
    if table.phase != Phase.CLOSED:
        raise Refused(f"{table} is not closed. Close it first.")


def check_nothing_unsigned(table: Table, *forms: str, to: str) -> None:
    if waiting := pending_at(table, *forms).filter(is_correction=False).first():
        raise Refused(f"{table} cannot {to}: {waiting} is still unsigned. Sign it or void it.")


def check_float_may_go_out(chip_float: Float, table: Table) -> None:
    if not (table.active and chip_float.active):
        raise Refused(f"{chip_float if table.active else table} has been taken out of use. Ask a manager.")
    if chip_float.currency_id != table.currency_id:
        raise Refused(
            f"{chip_float} is in {chip_float.currency} and {table} in {table.currency}.", field="float"
        )
    if table.float:
        raise Refused(f"{table} already has {table.float}. Return that one first.")
    if other := Table.objects.filter(float=chip_float).first():
        raise Refused(f"{chip_float} is out on {other}. Choose another.", field="float")
    exchanges = Exchange.objects.filter(float=chip_float).values("record")
    if waiting := Record.objects.pending().filter(pk__in=exchanges).first():
        raise Refused(f"{chip_float} cannot go out while {waiting} is unsigned. Sign it or void it.")


def check_may_open(table: Table, day: Day) -> Float:
    if not table.active:
        raise Refused(f"{table} has been taken out of use. Ask a manager.")
    if why := seals.why_not_open(table) or cards.why_not_open(table, day):
        raise Refused(why)
    if table.float is None:
        raise Refused(f"{table} cannot open without a float. Sign one out from the cash desk.")
    return table.float


def check_may_begin_opening(table: Table, day: Day) -> Float:
    chip_float = check_may_open(table, day)
    check_nothing_unsigned(table, EXCHANGE, FLOAT_RETURN, to="open")
    return chip_float


def shifts_to_open_in(table: Table) -> list[Shift]:
    """The latest shift of each name, up to the table's present one. Latest first."""
    now = current_shift(table)
    days = Day.objects.filter(date__range=(now.day.date - timedelta(days=1), now.day.date))
    recent = Shift.objects.filter(day__in=days).select_related("day").order_by("day__date", "position")
    by_name = {shift.name: shift for shift in recent if shift.order <= now.order}
    return sorted(by_name.values(), key=lambda shift: shift.order, reverse=True)


def check_may_count(table: Table, *, to: str) -> Period:
    period = open_period(table)
    if slip := on_their_way(period).first():
        raise Refused(
            f"{table} cannot {to}: {str(slip).lower()} is still on its way. Sign for it or void it."
        )
    check_nothing_unsigned(table, "lid", "box_change", to=to)
    return period


def is_ahead_of_its_pit(table: Table, period: Period) -> bool:
    """Whether it has been counted into a shift that its pit has not been handed over into."""
    return period.shift.order > pit_shift(table.pit).order


def counted_into(table: Table) -> Shift | None:
    """The shift that a count would start: the pit's, if the table is behind it. None means a new day."""
    now, pit = current_shift(table), pit_shift(table.pit)
    return pit if now.order < pit.order else next_shift_today(now)


def period_to_close(table: Table) -> Period:
    if table.phase == Phase.CLOSED:
        raise already_done(table, CLOSING_SHEET, "is closed")
    if table.phase == Phase.CLOSING:
        return cast(Period, table.period)
    open_period(table)
    check_none_marked(table)
    return check_may_count(table, to="close")


def sheets_in(table: Table) -> dict[str, Record]:
    """The closing sheets that have been written and are not yet signed, by form."""
    return {r.form: r for r in pending_at(table, *CLOSING_PAIR).filter(is_correction=False)}


def may_be_recounted(sheet: Record) -> bool:
    return len(list(versions_of(sheet))) <= MOST_RECOUNTS


def check_correctable(record: Record) -> None:
    if record.form not in (*COUNTS, CHIP_SUMMARY) or record.status != Status.IN_EFFECT:
        raise Refused("Only an opening, shift or closing count that is in effect is corrected here.")


def closing_to_exchange(table: Table, paper: Paper | None = None, now: datetime | None = None) -> Record:
    """The table's last close or, from paper, its last before that time."""
    if House.get().rolling_float:
        raise Refused("Floats roll in this house, so there is no exchange. Return the float as it is.")
    if paper and now:
        span, _ = spans_around(table, paper.happened_at, now)
        closing = closing_of(span.period) if span else None
        if closing is None:
            raise Invalid(
                f"{table} had not closed by {describe_moment(paper.happened_at)}. Check the time on "
                "the paper. If it was closed on paper, enter those sheets first.",
                field="happened_at",
            )
    else:
        check_closed(table)
        closing = last_closing(table.period.float) if table.period else None
        if closing is None or closing.period_id != table.period_id:
            raise Refused(f"{table} has no float that it has just closed with.")
        holders = Table.objects.filter(float=cast(Period, closing.period).float)
        if other := holders.exclude(pk=table.pk).first():
            raise Refused(
                f"{other.float} has since gone out to {other}. Any difference shows at its opening."
            )
    if done := exchange_after(closing):
        later = " If this follows a later close that is on paper, enter those sheets first." if paper else ""
        raise Refused(f"{done.author_name} was first: {done} has already dealt with this float.{later}")
    return closing
