"""The two counts that start a period."""

from datetime import timedelta

from casino.house.models import Float, Shift, Staff
from casino.house.queries import Pieces, counted
from casino.house.roles import PIT_DESK
from casino.records import journal
from casino.records.acts import Act, operation
from casino.records.issuing import Where, check_day_is_open, check_unclaimed, issue
from casino.records.models import Record
from casino.records.places import DEALER, INSPECTOR
from casino.refusals import Invalid, Refused
from casino.rules import money
from floats.sheets import checks, queries
from floats.sheets.declarations import OpeningForm, ShiftCountForm
from floats.sheets.models import Count
from surveillance.cards import queries as cards
from surveillance.seals import queries as seals
from tables.floor import boxes, shifts
from tables.floor import queries as floor
from tables.floor.models import Period, Phase, Table
from tables.markers import counting


@operation(PIT_DESK)
def open_table(
    act: Act,
    *,
    table: Table,
    chips: Pieces,
    box: str = "",
    dealer: Staff | None = None,
    inspector: Staff | None = None,
    reason: str = "",
    shift: str = "",
    colours: counting.Counted | None = None,
) -> Record:
    """Count the float in. A difference from how it was last left is kept, explained and reported."""
    claim = f"count-{table.pk}"
    check_unclaimed(claim)
    if table.phase != Phase.CLOSED:
        raise checks.was_done(table, queries.OPENING, "is already open")
    into = _opens_in(act, table, shift)
    check_day_is_open(into)
    chip_float = checks.may_open(table, into.day)
    checks.nothing_unsigned(table, queries.EXCHANGE, "float_return", to="open")
    expected = queries.as_last_left(chip_float)
    found = counted(chips, table.currency, field="chips", required={*expected, *chip_float.par()})
    if (gaps := money.difference(found, expected)) and not reason.strip():
        each = ", ".join(f"the {table.currency.face(v)}s are {money.variance(n, 0)}" for v, n in gaps.items())
        raise Invalid(f"Against how the float was left, {each}. Recount, or give the reason.", field="reason")
    colour_lines = counting.opening_lines(table, colours, reason=reason)
    box = box or floor.free_box(table)
    boxes.check_free(box, table=table, day=into.day)
    _report_what_was_left_out(table, into)
    period = _new_period(act, table, into, chip_float)
    journal.put(table, phase=Phase.OPENING)
    return issue(
        act,
        OpeningForm,
        Where(into, table, period, late=into != floor.current_shift(table)),
        summary=f"{table} opens with {str(chip_float).lower()}, {'not ' if gaps else ''}as it was left",
        body=Count(float=chip_float, par=chip_float.par_total, starts=period, box=box),
        lines=colour_lines,
        pieces={"chips": found, "expected": expected},
        currency=table.currency,
        amount=money.total(found),
        reason=reason,
        claim=claim,
        named={DEALER.code: dealer, INSPECTOR.code: inspector},
    )


@operation(PIT_DESK)
def count_shift(
    act: Act, *, table: Table, chips: Pieces, change_box: bool | None = None, box: str = ""
) -> Record:
    """End one period and start the next. Unless told, the box is changed only for a new day."""
    claim = f"count-{table.pk}"
    check_unclaimed(claim)
    ending = checks.may_count(table, to="be counted")
    if ending.shift.order > floor.pit_shift(table.pit).order:
        raise checks.was_done(table, queries.SHIFT_COUNT, f"has been counted into {ending.shift}")
    found = counted(chips, table.currency, field="chips", required=queries.values_to_count(ending))
    shift = counted_into(table) or shifts.following(ending.shift)
    check_day_is_open(shift)
    new_day = shift.day_id != ending.shift.day_id
    if new_day and change_box is False:
        raise Refused(
            "A box belongs to one gaming day, so this count needs a change of box.", field="change_box"
        )
    if new_day or change_box or (box and change_box is None):
        box = box or floor.free_box(table)
        boxes.check_free(box, table=table, day=shift.day)
    else:
        box = ""
    boxed = f"box {box} on" if box else "the box stays on"
    starting = _new_period(act, table, shift, ending.float)
    journal.put(table, phase=Phase.COUNTING)
    return issue(
        act,
        ShiftCountForm,
        Where(ending.shift, table, ending),
        summary=f"{table} from {ending.shift.name} into {shift}; {boxed}",
        body=Count(float=ending.float, par=ending.float.par_total, ends=ending, starts=starting, box=box),
        pieces={"chips": found},
        currency=table.currency,
        amount=money.total(found),
        claim=claim,
    )


def counted_into(table: Table) -> Shift | None:
    """The shift that a count would start: the pit's, if the table is behind it. None means a new day."""
    now, pit = floor.current_shift(table), floor.pit_shift(table.pit)
    return pit if now.order < pit.order else shifts.later_today(now)


def _opens_in(act: Act, table: Table, name: str) -> Shift:
    """The present shift, unless an opening from paper names one that the pit has since left."""
    now, handed_over_at = floor.current_shift(table), table.pit.handed_over_at
    if not name:
        if act.paper and handed_over_at and act.paper.happened_at < handed_over_at:
            raise Invalid("The paper is from before the last handover. Choose its shift.", field="shift")
        return now
    offered = shifts_to_open_in(table) if act.paper else [now]
    for shift in offered:
        if shift.name.casefold() == name.casefold():
            return shift
    raise Invalid(f"{table} can open in: {'; '.join(map(str, offered))}.", field="shift")


def shifts_to_open_in(table: Table) -> list[Shift]:
    """Latest first: the last day's worth, back to the table's own last period."""
    now = floor.current_shift(table)
    recent = Shift.objects.filter(day__date__range=(now.day.date - timedelta(days=1), now.day.date))
    by_name = {
        shift.name: shift
        for shift in recent.select_related("day").order_by("day__date", "position")
        if shift.order <= now.order and not (table.period and shift.order < table.period.shift.order)
    }
    return sorted(by_name.values(), key=lambda shift: shift.order, reverse=True)


def _new_period(act: Act, table: Table, shift: Shift, chip_float: Float) -> Period:
    return journal.add(
        Period(
            table=table,
            shift=shift,
            pit=table.pit,
            float=chip_float,
            game=table.game,
            minimum=table.minimum,
            maximum=table.maximum,
            started_at=act.paper.happened_at if act.paper else act.now,
        )
    )


def _report_what_was_left_out(table: Table, shift: Shift) -> None:
    """Opening would otherwise hide that the wheel or the cards had been out since an earlier day."""
    if table.period and table.period.shift.day_id != shift.day_id:
        day = table.period.shift.day
        for loose in [*seals.loose_ends(day), *cards.loose_ends(day)]:
            if loose.table == table.pk:
                loose.report()
