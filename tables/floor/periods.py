"""The one rule that says which period, and so which shift and day, a form belongs to.

A live form goes where its table is now, whatever the clock says. One from paper goes where its table was at
the time on the paper. A correction or a reissue stays where the money moved.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import cast

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from casino.house.models import House, Shift, long_date
from casino.records.issuing import (
    CLOCK_SLACK,
    RecordScope,
    check_not_to_come,
    original_of,
    paper_of,
    versions_of,
)
from casino.records.models import Record, Status
from casino.records.operations import OperationContext, Paper
from casino.refusals import Invalid, Refused
from tables.floor import queries, shifts
from tables.floor.models import Cover, Period, Phase, Pit, Table

# The forms that end a period. They are declared above this folder, and their codes never change.
ENDINGS = ("shift_count", "closing_sheet")
# No period is looked for further back than this from a paper's time, unless it is still running.
LONGEST = timedelta(days=7)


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


def period_for(
    ctx: OperationContext, table: Table, *, named: Period | None = None, replaces: Record | None = None
) -> RecordScope:
    """For money that enters or leaves a float or a drop box. Into a period that has ended, it is late."""
    if named is not None and (named.table_id != table.pk or not queries.begun().filter(pk=named.pk).exists()):
        raise Invalid(f"{table} has no such period.", field="period")
    correcting = replaces is not None and replaces.status == Status.IN_EFFECT
    kept = kept_by(replaces, ctx.now) if replaces is not None and _has_happened(replaces) else None
    if paper := paper_of(ctx, replaces):
        check_not_to_come(paper, ctx.now)
        named = _on_paper(table, paper.happened_at, ctx.now, named=kept if correcting else named, likely=kept)
    elif correcting or named is None:
        named = kept
    if named is not None and (correcting or queries.has_ended(named)):
        return RecordScope(named.shift, table, named, late=not correcting)
    # The lid may have been locked since the money moved.
    period = queries.open_period(table, lid_may_be_locked=named is not None and bool(paper or kept))
    if not (paper or kept):
        check_live(period)
    return RecordScope(period.shift, table, period)


def kept_by(record: Record, now: datetime) -> Period | None:
    """Where its money moved. A void form is never moved, so its period may since have given way."""
    if record.status == Status.IN_EFFECT or record.period is None:
        return record.period
    moved = Record.objects.filter(replaces=record, is_correction=True, standing__effect_entry__isnull=False)
    if later := moved.order_by("pk").last():
        return kept_by(later, now)
    period, first = record.period, original_of(record)
    # Its day has been withdrawn.
    while not queries.begun().filter(pk=period.pk).exists():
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


def check_live(period: Period) -> None:
    if period.followed_by_id:
        raise Refused(
            f"{period.table} is open only for its papers of {period.shift}. Enter their closing sheets first."
        )


def where_at(
    ctx: OperationContext,
    table: Table | None = None,
    *,
    pit: Pit | None = None,
    replaces: Record | None = None,
) -> RecordScope:
    """For what needs no open table or day. From paper into a period or a day that is over, it is late."""
    if replaces is not None and replaces.status == Status.IN_EFFECT:
        return RecordScope.of(replaces)
    if paper := paper_of(ctx, replaces):
        check_not_to_come(paper, ctx.now)
        found = _where_then(paper.happened_at, ctx.now, table, table.pit if table else pit)
        counted = found.period is not None and queries.has_ended(cast(Period, found.period))
        return replace(
            found, late=counted or (found.shift is not None and found.shift.day.signed_off is not None)
        )
    if table and table.pit.active and table.pit.shift:
        return queries.where(table)
    return RecordScope(pit.shift if pit else queries.furthest_shift(signed_off_too=True), table)


def where_noted(ctx: OperationContext, table: Table) -> RecordScope:
    """As `where_at`, for a paper that changes no count and no drop. It is late only after the sign-off."""
    where = where_at(ctx, table)
    if where.shift is None:
        raise Invalid("No gaming day holds that time. Check the time on the paper.", field="happened_at")
    return replace(where, late=where.shift.day.signed_off is not None)


def spans_holding(moment: datetime, now: datetime, **within: object) -> list[Span]:
    """The periods that were running then, oldest first. `within` narrows them to a table or a pit."""
    own = queries.begun().filter(**within)
    running = Table.objects.exclude(phase__in=(Phase.CLOSED, Phase.OPENING)).values("period")
    near = own.filter(started_at__range=(moment - LONGEST, moment + timedelta(minutes=1)))
    found = near | own.filter(pk__in=running) | own.filter(started_at__gt=now + CLOCK_SLACK)
    holding = [span for span in _spans(found, now) if span.holds(moment)]
    return [span for span in holding if span.start] or holding


def span_at(ctx: OperationContext, table: Table, paper: Paper) -> Span:
    """The period that a count or a box change from paper falls in."""
    check_not_to_come(paper, ctx.now)
    holding = spans_holding(paper.happened_at, ctx.now, table=table)
    if not holding:
        raise _not_open(table, paper.happened_at)
    return holding[-1]


def around(table: Table, moment: datetime, now: datetime) -> tuple[Span | None, Span | None]:
    """The table's last period to have begun by then, and its first to begin later."""
    own = queries.begun().filter(table=table, started_at__lte=now + CLOCK_SLACK)
    last = own.filter(started_at__lte=moment).order_by("-started_at", "-pk").values("pk")[:1]
    first = own.filter(started_at__gt=moment).order_by("started_at", "pk").values("pk")[:1]
    earlier, later = (next(iter(_spans(own.filter(pk__in=each), now)), None) for each in (last, first))
    return earlier, later


def before(period: Period) -> Period | None:
    """The table's period before one that is starting from paper."""
    earlier = queries.begun().filter(table=period.table_id, started_at__lt=period.started_at)
    return earlier.order_by("-started_at", "-pk").first()


def described(period: Period) -> str:
    return f"{period.shift}, from {timezone.localtime(period.started_at, House.get().zone):%H:%M}"


def in_words(moment: datetime) -> str:
    local = timezone.localtime(moment, House.get().zone)
    return f"{local:%H:%M} on {long_date(local.date())}"


def _spans(periods: QuerySet[Period], now: datetime) -> Iterable[Span]:
    # By audience, which has no index: the form's own would lead through every count ever written.
    endings = Record.objects.filter(
        period=OuterRef("pk"), audience__in=ENDINGS, standing__effect_entry__isnull=False
    )
    # A correction is dated when it was made. A count that was moved, and so has no places, keeps its time.
    endings = endings.filter(Q(is_correction=False) | Q(place_codes="")).exclude(
        form__in=("void", "override")
    )
    ended = Subquery(endings.order_by("-pk").values("happened_at")[:1])
    found = periods.annotate(ended_at=ended).select_related("table", "shift__day")
    for period in queries.in_order(found):
        times = (period.started_at, vars(period)["ended_at"])
        ends = (at if at and at <= now + CLOCK_SLACK else None for at in times)
        yield Span(period, *ends)


def _has_happened(record: Record) -> bool:
    """Whether its money is in that period's counts. A live form that was never completed moved none."""
    return any(
        each.standing.effect_entry is not None or each.is_late or each.paper_number
        for each in versions_of(record)
    )


def _began_on_paper(period: Period, *, before: datetime) -> bool:
    written_with_it = Record.objects.filter(entry=period.entry, table=period.table_id)
    return period.started_at < before and written_with_it.exclude(paper_number="").exists()


def _on_paper(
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
    at = f"At {in_words(moment)}, {table} was in {' or '.join(map(described, holding))}."
    raise Invalid(
        f"{at} {'Choose that period, or check the time.' if named else 'Choose which.'}", field="period"
    )


def _not_open(table: Table, moment: datetime) -> Invalid:
    return Invalid(
        f"{table} was not open at {in_words(moment)}. Check the time on the paper. If the table was "
        "opened on paper, enter that opening sheet first.",
        field="happened_at",
    )


def _where_then(moment: datetime, now: datetime, table: Table | None, pit: Pit | None) -> RecordScope:
    if table and (own := spans_holding(moment, now, table=table)):
        return RecordScope(own[-1].period.shift, table, own[-1].period)
    if others := spans_holding(moment, now, **({"pit": pit} if pit else {})):
        return RecordScope(max((span.period.shift for span in others), key=lambda shift: shift.order), table)
    return RecordScope(_shift_by_the_clock(moment, pit), table)


def _shift_by_the_clock(moment: datetime, pit: Pit | None) -> Shift | None:
    """With no table in play, only the clock can say. The pit is never put ahead of where it has got to."""
    reached = pit.shift if pit else queries.furthest_shift(signed_off_too=True)
    begun = [shift for shift in shifts.due_by(moment) if reached is None or shift.order <= reached.order]
    return begun[-1] if begun else None
