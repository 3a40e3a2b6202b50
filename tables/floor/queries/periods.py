"""A table's shift and period, and so where a new record belongs.

`period_for` is the one rule that gives a record its period, and so its shift and day. A live record goes
where its table is now, whatever the clock says. One from paper goes where its table was at the time on
the paper. A correction or a reissue stays where the money moved.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import cast

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from casino.house import lookups, rows
from casino.house.models import Day, House, Shift, long_date
from casino.house.queries import clock_day, cut_over, latest_day
from casino.records.issuing import (
    CLOCK_SLACK,
    RecordScope,
    check_not_in_future,
    original_of,
    paper_of,
    versions_of,
)
from casino.records.models import JournalEntry, Record, Status
from casino.records.operations import OperationContext, Paper
from casino.refusals import Invalid, Refused
from casino.web.staleness import Given, Watched, of_row
from tables.floor.models import IN_PLAY, Cover, Period, Phase, Pit, Table

# The record types that end a period. They are declared in `floats`, and their codes never change.
ENDINGS = ("shift_count", "closing_sheet")
# No period is looked for further back than this from a paper's time, unless it is still running.
LONGEST_PERIOD = timedelta(days=7)
# The time is read before the write lock is taken, so an earlier journal entry can be this much later.
CLOCK_LEEWAY = timedelta(minutes=1)
_BUSY = {
    Phase.CLOSED: "is closed. Open it first.",
    Phase.OPENING: "is not open yet. Finish signing its opening sheet.",
    Phase.COUNTING: "is being counted. Sign the shift count, or void it.",
    Phase.CLOSING: "is closing. Sign the closing sheets, or void them.",
}


# Where a new record belongs


def period_for(
    ctx: OperationContext, table: Table, *, named: Period | None = None, replaces: Record | None = None
) -> RecordScope:
    """For money that enters or leaves a float or a drop box. Into a period that has ended, it is late."""
    if named is not None and (named.table_id != table.pk or not begun_periods().filter(pk=named.pk).exists()):
        raise Invalid(f"{table} has no such period.", field="period")
    correcting = replaces is not None and replaces.status == Status.IN_EFFECT
    kept = original_period(replaces, ctx.now) if replaces is not None and _has_happened(replaces) else None
    if paper := paper_of(ctx, replaces):
        check_not_in_future(paper, ctx.now)
        named = _period_on_paper(
            table, paper.happened_at, ctx.now, named=kept if correcting else named, likely=kept
        )
    elif correcting or named is None:
        named = kept
    if named is not None and (correcting or has_ended(named)):
        return RecordScope(named.shift, table, named, late=not correcting)
    # The lid may have been locked since the money moved.
    period = open_period(table, lid_may_be_locked=named is not None and bool(paper or kept))
    if not (paper or kept):
        check_live(period)
    return RecordScope(period.shift, table, period)


def _has_happened(record: Record) -> bool:
    """Whether its money is in that period's counts. A live record that never took effect moved none."""
    return any(
        each.standing.effect_entry is not None or each.is_late or each.paper_number
        for each in versions_of(record)
    )


def _period_on_paper(
    table: Table, moment: datetime, now: datetime, *, named: Period | None, likely: Period | None
) -> Period:
    holding = [span.period for span in spans_holding(moment, now, table=table)]
    if not holding:
        raise _not_open(table, moment)
    if named is None and likely in holding:
        named = likely
    if named is None and len(holding) == 1:
        named = holding[0]
    if named is not None and named in holding:
        return named
    at = f"At {describe_moment(moment)}, {table} was in {' or '.join(map(describe_period, holding))}."
    raise Invalid(
        f"{at} {'Choose that period, or check the time.' if named else 'Choose which.'}", field="period"
    )


def check_live(period: Period) -> None:
    if period.followed_by_id:
        raise Refused(
            f"{period.table} is open only for its papers of {period.shift}. Enter their closing sheets first."
        )


def original_period(record: Record, now: datetime) -> Period | None:
    """The period in which its money moved. A void record is never moved, so its own may be out of date."""
    if record.status == Status.IN_EFFECT or record.period is None:
        return record.period
    moved = Record.objects.filter(replaces=record, is_correction=True, standing__effect_entry__isnull=False)
    if later := moved.order_by("pk").last():
        return original_period(later, now)
    period, first = record.period, original_of(record)
    # If its day was withdrawn, the period has been replaced by a copy.
    while not begun_periods().filter(pk=period.pk).exists():
        period = Cover.objects.filter(replaces__period=period).latest("pk").period
    if first.is_late or first.happened_at > now + CLOCK_SLACK:
        return period
    # Only a period that began from paper, and was entered afterwards, can have overtaken it.
    return next(
        (
            span.period
            for span in reversed(spans_holding(first.happened_at, now, table=period.table_id))
            if span.period.entry > first.entry and _began_on_paper(span.period, before=first.happened_at)
        ),
        period,
    )


def _began_on_paper(period: Period, *, before: datetime) -> bool:
    written_with_it = Record.objects.filter(entry=period.entry, table=period.table_id)
    return period.started_at < before and written_with_it.exclude(paper_number="").exists()


def current_scope(table: Table) -> RecordScope:
    """What a record made at this table now belongs to."""
    return RecordScope(current_shift(table), table, table.period if table.in_play else None)


def closed_scope(table: Table) -> RecordScope:
    """For tidying up after a close, which stays in the table's own shift until that day is signed off."""
    if table.period and not table.in_play and table.period.shift.day.signed_off is None:
        return RecordScope(table.period.shift, table, table.period)
    return current_scope(table)


def scope_at(
    ctx: OperationContext,
    table: Table | None = None,
    *,
    pit: Pit | None = None,
    replaces: Record | None = None,
) -> RecordScope:
    """For a record that needs no open table or day. From paper, it is late if its period or day is over."""
    if replaces is not None and replaces.status == Status.IN_EFFECT:
        return RecordScope.of(replaces)
    if paper := paper_of(ctx, replaces):
        check_not_in_future(paper, ctx.now)
        found = _scope_then(paper.happened_at, ctx.now, table, table.pit if table else pit)
        counted = found.period is not None and has_ended(cast(Period, found.period))
        return replace(
            found, late=counted or (found.shift is not None and found.shift.day.signed_off is not None)
        )
    if table and table.pit.active and table.pit.shift:
        return current_scope(table)
    return RecordScope(pit.shift if pit else furthest_shift(signed_off_too=True), table)


def note_scope(ctx: OperationContext, table: Table) -> RecordScope:
    """As `scope_at`, for a paper that changes no count and no drop. It is late only after the sign-off."""
    scope = scope_at(ctx, table)
    if scope.shift is None:
        raise Invalid("No gaming day holds that time. Check the time on the paper.", field="happened_at")
    return replace(scope, late=scope.shift.day.signed_off is not None)


def _scope_then(moment: datetime, now: datetime, table: Table | None, pit: Pit | None) -> RecordScope:
    if table and (own := spans_holding(moment, now, table=table)):
        return RecordScope(own[-1].period.shift, table, own[-1].period)
    if others := spans_holding(moment, now, **({"pit": pit} if pit else {})):
        return RecordScope(max((span.period.shift for span in others), key=lambda shift: shift.order), table)
    return RecordScope(_shift_by_the_clock(moment, pit), table)


def _shift_by_the_clock(moment: datetime, pit: Pit | None) -> Shift | None:
    """With no table in play, only the clock can say. The pit is never put ahead of where it has got to."""
    reached = pit.shift if pit else furthest_shift(signed_off_too=True)
    begun = [shift for shift in shifts_due_by(moment) if reached is None or shift.order <= reached.order]
    return begun[-1] if begun else None


# Shifts and the clock


def pit_shift(pit: Pit) -> Shift:
    if pit.shift is None:
        raise Refused(f"No gaming day has been started in {pit}. Start one from the board.")
    return pit.shift


def any_table_in_play() -> bool:
    return Table.objects.filter(phase__in=IN_PLAY).exists()


def furthest_shift(*, signed_off_too: bool = False) -> Shift | None:
    """The latest shift that any pit has reached, for a record that belongs to no pit."""
    pits = Pit.objects.filter(active=True).select_related("shift__day")
    shifts = [pit.shift for pit in pits if pit.shift and (signed_off_too or pit.shift.day.signed_off is None)]
    return max(shifts, key=lambda shift: shift.order, default=None)


def current_shift(table: Table) -> Shift:
    """An open table's period decides. A closed one follows its pit, but never goes back in time."""
    if table.period and table.in_play:
        return table.period.shift
    shifts = [pit_shift(table.pit), *([table.period.shift] if table.period else [])]
    return max(shifts, key=lambda shift: shift.order)


def next_shift_today(shift: Shift) -> Shift | None:
    later = [each for each in rows.where(Shift, day_id=shift.day_id) if each.position > shift.position]
    return min(later, key=lambda each: each.position, default=None)


def describe_next_shift(shift: Shift) -> str:
    """Unlike `operations.next_shift`, it never begins a day."""
    return str(
        next_shift_today(shift) or f"the first shift of {long_date(shift.day.date + timedelta(days=1))}"
    )


def shifts_due_by(moment: datetime) -> list[Shift]:
    """The shifts of that gaming day and the one before that were due to have started by then, in order."""
    first, time, day = cut_over(), timezone.localtime(moment, House.get().zone).time(), clock_day(moment)
    recent = Shift.objects.filter(day__in=Day.objects.filter(date__range=(day - timedelta(days=1), day)))
    return [
        shift
        for shift in recent.select_related("day").order_by("day__date", "position")
        if shift.day.date < day or (shift.starts < first, shift.starts) <= (time < first, time)
    ]


def find_pit(name: str | None) -> Pit | None:
    """By a name in any case or accents. None if no name is given."""
    pit = next(iter(lookups.named(Pit.objects.all(), "name", name)), None) if name else None
    if name and pit is None:
        names = ", ".join(Pit.objects.values_list("name", flat=True))
        raise Invalid(f"There is no pit “{name[:40]}”. The pits are: {names}.", field="pit")
    return pit


def pits_ahead_of(now: datetime) -> set[int]:
    """The ids of the pits whose gaming day shows that the clock is days behind."""
    ahead = Pit.objects.filter(shift__day__date__gt=latest_day(now))
    return set(ahead.values_list("pk", flat=True))


def last_trusted_time(now: datetime) -> datetime:
    """The time of the journal's last entry from before the clock lost a day or more."""
    later = JournalEntry.objects.filter(at__gt=now + timedelta(days=1)).order_by("-entry")
    return later.values_list("at", flat=True).first() or now


# Periods


def open_period(table: Table, *, lid_may_be_locked: bool = False) -> Period:
    rows.follow(table, "period", "shift", "day")
    rows.follow(table, "currency")
    if table.phase != Phase.OPEN or table.period is None:
        raise Refused(f"{table} {_BUSY[Phase(table.phase)]}")
    if table.lid_locked and not lid_may_be_locked:
        raise Refused(f"The lid of {table} is locked. Unlock it first.")
    return table.period


def has_ended(period: Period) -> bool:
    table = rows.by_key(Table, period.table_id)
    return table.period_id != period.pk or not table.in_play


def begun_periods() -> QuerySet[Period]:
    """Periods whose first count is in effect."""
    return Period.objects.filter(Exists(Cover.objects.standing().filter(period=OuterRef("pk"))))


def periods_in_order(periods: Iterable[Period]) -> list[Period]:
    """One table's periods, in the order in which they followed each other."""
    ordered: list[Period] = []
    for period in sorted(periods, key=lambda each: each.pk):
        keys = [each.pk for each in ordered]
        ordered.insert(
            keys.index(period.followed_by_id) if period.followed_by_id in keys else len(keys), period
        )
    return sorted(ordered, key=lambda period: period.shift.order)


def period_before(period: Period) -> Period | None:
    """The table's period before one that is starting from paper."""
    earlier = begun_periods().filter(table=period.table_id, started_at__lt=period.started_at)
    return earlier.order_by("-started_at", "-pk").first()


def period_choices(table: Table) -> Sequence[tuple[int, str]]:
    """The table's last twelve periods, to offer for a record that is entered late."""
    recent = begun_periods().filter(table=table).select_related("table", "shift__day").order_by("-pk")[:12]
    return [(period.pk, describe_period(period)) for period in recent]


def describe_period(period: Period) -> str:
    return f"{period.shift}, from {timezone.localtime(period.started_at, House.get().zone):%H:%M}"


def describe_moment(moment: datetime) -> str:
    local = timezone.localtime(moment, House.get().zone)
    return f"{local:%H:%M} on {long_date(local.date())}"


def pending_at(table: Table, *codes: str) -> QuerySet[Record]:
    return Record.objects.pending().filter(Q(form__in=codes) if codes else Q(), table=table).order_by("pk")


@dataclass(frozen=True)
class Span:
    """When a period ran. An end is None while it runs, and either is None if a wrong clock recorded it."""

    period: Period
    start: datetime | None
    end: datetime | None

    def holds(self, moment: datetime) -> bool:
        # A paper gives only the minute.
        if self.start is None:
            begun = self.period.shift.day.date - timedelta(days=1) <= moment.date()
        else:
            begun = self.start.replace(second=0, microsecond=0) <= moment
        return begun and (self.end is None or moment <= self.end)


def spans_holding(moment: datetime, now: datetime, **within: object) -> list[Span]:
    """The periods that were running then, oldest first. `within` narrows them to a table or a pit."""
    own = begun_periods().filter(**within)
    running = Table.objects.exclude(phase__in=(Phase.CLOSED, Phase.OPENING)).values("period")
    near = own.filter(started_at__range=(moment - LONGEST_PERIOD, moment + timedelta(minutes=1)))
    found = near | own.filter(pk__in=running) | own.filter(started_at__gt=now + CLOCK_SLACK)
    holding = [span for span in _spans(found, now) if span.holds(moment)]
    return [span for span in holding if span.start] or holding


def span_at(ctx: OperationContext, table: Table, paper: Paper) -> Span:
    """The period that a count or a box change from paper falls in."""
    check_not_in_future(paper, ctx.now)
    holding = spans_holding(paper.happened_at, ctx.now, table=table)
    if not holding:
        raise _not_open(table, paper.happened_at)
    return holding[-1]


def spans_around(table: Table, moment: datetime, now: datetime) -> tuple[Span | None, Span | None]:
    """The table's last period to have begun by then, and its first to begin later."""
    own = begun_periods().filter(table=table, started_at__lte=now + CLOCK_SLACK)
    last = own.filter(started_at__lte=moment).order_by("-started_at", "-pk").values("pk")[:1]
    first = own.filter(started_at__gt=moment).order_by("started_at", "pk").values("pk")[:1]
    earlier, later = (next(iter(_spans(own.filter(pk__in=each), now)), None) for each in (last, first))
    return earlier, later


def _spans(periods: QuerySet[Period], now: datetime) -> Iterable[Span]:
    # `audience` has no index. Filtering on `form` would use its index, and read every count ever written.
    endings = Record.objects.filter(
        period=OuterRef("pk"), audience__in=ENDINGS, standing__effect_entry__isnull=False
    )
    # A correction is dated when it was made. A count that was moved, and so has no slots, keeps its time.
    endings = endings.filter(Q(is_correction=False) | Q(place_codes="")).exclude(
        form__in=("void", "override")
    )
    ended = Subquery(endings.order_by("-pk").values("happened_at")[:1])
    found = periods.annotate(ended_at=ended).select_related("table", "shift__day")
    for period in periods_in_order(found):
        times = (period.started_at, vars(period)["ended_at"])
        ends = (at if at and at <= now + CLOCK_SLACK else None for at in times)
        yield Span(period, *ends)


def _not_open(table: Table, moment: datetime) -> Invalid:
    return Invalid(
        f"{table} was not open at {describe_moment(moment)}. Check the time on the paper. If the table was "
        "opened on paper, enter that opening sheet first.",
        field="happened_at",
    )


# For a submission's `acts_on`: the state that its page was drawn from


def watch_shift(given: Given) -> list[Watched]:
    """The shift of the given pit, or of the given table's pit, or else of every pit."""
    named = given.get("pit") or (given["table"].pit if "table" in given else None)
    return [_watched_shift(pit) for pit in ([named] if named else Pit.objects.filter(active=True))]


def _watched_shift(pit: Pit) -> Watched:
    return of_row(pit, "shift_id", now=lambda: f"{pit} is now in {pit.shift or 'no shift'}.")


def watch_period(given: Given) -> list[Watched]:
    """The period that the table is in or, once it has closed, that it was last in."""
    return [watched_period(given["table"])]


def watch_live_period(given: Given) -> list[Watched]:
    """As `watch_period`, unless the record names its period, has a paper's time, or is a correction."""
    replaced = given.get("replaces")
    is_correction = replaced is not None and replaced.standing.effect_entry is not None
    return [] if given.get("period") or given.get("happened_at") or is_correction else watch_period(given)


def watched_period(table: Table) -> Watched:
    def now() -> str:
        if table.in_play and table.period:
            return f"{table} is now in a new period, in {table.period.shift}."
        return f"{table} is now closed."

    moved_by = "period_id" if table.in_play else "phase"
    row = Table.objects.filter(pk=table.pk)
    return Watched(f"period of {table.pk}", (table.period_id, table.in_play), now, row, [moved_by])


def watch_box(given: Given) -> list[Watched]:
    table = given["table"]
    return [of_row(table, "box_id", now=lambda: f"The box on {table} is now {table.box or 'off'}.")]


def watch_lid(given: Given) -> list[Watched]:
    table = given["table"]
    state = "locked" if table.lid_locked else "unlocked"
    return [of_row(table, "lid_locked", now=lambda: f"The lid of {table} is now {state}.")]


def watch_float(given: Given) -> list[Watched]:
    table = given["table"]
    return [of_row(table, "float_id", now=lambda: f"{table} now has {table.float or 'no float'}.")]
