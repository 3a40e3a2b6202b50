from copy import copy
from datetime import date
from decimal import Decimal

from casino.house.models import Currency, Day, Staff, long_date
from casino.house.queries import clock_day, positive, show_rate
from casino.house.roles import MANAGERS, STAFF_ROLES
from casino.records import journal, notices
from casino.records.issuing import NO_SHIFT, check_unclaimed, issue
from casino.records.models import Record
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from floats.ledger.queries import ONE_DAY, desk_day
from floats.tips import queries
from floats.tips.models import FormerRoles, Share, ShareOut, TipPoints
from floats.tips.record_types import ShareOutType
from tables.floor.queries.periods import any_table_in_play, begun_periods

MOST_POINTS = 1000


@operation(MANAGERS, pin=Pin.RECENT)
def set_tip_points(
    ctx: OperationContext,
    *,
    points: Decimal | None,
    role: str = "",
    staff: Staff | None = None,
    since: date | None = None,
) -> TipPoints:
    """For a role or for one person, by default from the present gaming day. None goes back to the usual."""
    if bool(role) == bool(staff) or (role and role not in STAFF_ROLES):
        raise Invalid("Choose a role, or else a person.", field="role")
    if points is not None and not 0 <= points <= MOST_POINTS:
        raise Invalid(f"Give from 0 to {MOST_POINTS:,} points.", field="points")
    since = since or desk_day(ctx.now)
    if shared := queries.share_outs().filter(until__gte=since).first():
        raise Refused(
            f"{shared.record} has shared the tips up to {long_date(shared.until)}. Give a later day.",
            field="since",
        )
    row = TipPoints(
        role=role, staff=staff, since=since, points="" if points is None else f"{points.normalize():f}"
    )
    given = "the usual" if points is None else show_rate(points)
    notices.log_change(
        staff or f"Tips of each {str(row).lower()}", f"Points for tips: {given}, from {long_date(since)}"
    )
    return journal.add(row)


def note_former_roles(staff: Staff) -> None:
    """Call it inside the operation that changes their roles, before it does."""
    today = desk_day(journal.current().now)
    is_played = begun_periods().filter(shift__day__date=today).exists()
    is_over = is_played and not any_table_in_play()
    journal.add(FormerRoles(staff=staff, changed_on=today + ONE_DAY * is_over, role_codes=staff.role_codes))


def redate_tips(wrong: Day, true_date: date) -> None:
    """Points and roles that took their day from a wrong date, or the day after it. Inside an operation."""
    begun_in = min(shift.entry for shift in wrong.shifts.all())
    is_ahead = wrong.date > clock_day(journal.current().now)
    for row, day, written in queries.changes_from(wrong.date):
        is_wrong = written.entry > begun_in or (is_ahead and clock_day(written.at) == wrong.date)
        # After a date that is past, the next may be the true one.
        if is_wrong and day <= wrong.date + ONE_DAY * (wrong.date > true_date):
            again = copy(row)
            again.pk, again.replaces_id = None, row.replaces_id or row.pk
            setattr(again, row.day_column, true_date + (day - wrong.date))
            journal.add(again)


def usual_unit(currency: Currency) -> int:
    last = queries.last_share_out(currency)
    return last.unit if last else int(10**currency.decimals)


def claim_for(currency: Currency) -> str:
    return f"tips-{currency.pk}"


@operation(MANAGERS)
def share_tips(
    ctx: OperationContext,
    *,
    currency: Currency,
    until: date,
    since: date | None = None,
    unit: Decimal | None = None,
) -> Record:
    """By default from the day after the last share-out, and rounded down as that one was."""
    check_unclaimed(claim_for(currency))
    first, today = queries.first_unshared_day(currency), desk_day(ctx.now)
    since, step = (
        since or first,
        usual_unit(currency) if unit is None else positive(unit, currency, field="unit"),
    )
    if until >= today:
        raise Invalid(f"{long_date(until)} is not over. Give an earlier day.", field="until")
    proposal = queries.propose(currency, since, until, unit=step)
    if not proposal.shared:
        raise Refused(
            f"A pool of {currency.show(proposal.pool)} is too small to share by {currency.face(step)}s.",
            field="unit",
        )
    return issue(
        ctx,
        ShareOutType,
        NO_SHIFT,
        summary=f"The {currency} tips of {long_date(since)} to {long_date(until)}",
        body=ShareOut(
            since=since,
            until=until,
            pool=proposal.pool,
            unit=step,
            carried=proposal.pool - proposal.shared,
            day=today,
        ),
        lines=[
            Share(
                staff=each.staff,
                minutes=each.minutes,
                points=", then ".join(map(show_rate, each.points))[:100],
                amount=each.amount,
            )
            for each in proposal.shares
        ],
        currency=currency,
        amount=proposal.shared,
        claim=claim_for(currency),
    )
