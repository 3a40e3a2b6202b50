"""Letting a visitor in to read, for a few days. They choose a password by a one-time link, as staff do."""

from datetime import datetime, timedelta
from itertools import count

from casino.house.models import Staff
from casino.house.roles import MANAGERS, VISITORS, Role
from casino.records import cells, journal, notices
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from office.accounts import operations as accounts
from office.inspection import queries
from office.setup.operations.changes import clean_text

MOST_DAYS = 30


@operation(MANAGERS, pin=Pin.EACH_TIME)
def admit_visitor(ctx: OperationContext, *, name: str, organisation: str, days: int) -> Staff:
    if not 1 <= days <= MOST_DAYS:
        raise Invalid(f"A visit lasts from 1 to {MOST_DAYS} days.", field="days")
    name = clean_text(name, field="name", most=40)
    called = f"{name}, {clean_text(organisation, field='organisation', most=38)}"
    taken = {number.upper() for number in Staff.objects.values_list("number", flat=True)}
    number = next(f"V{n}" for n in count(1) if f"V{n}" not in taken)
    ends_at = ctx.now + timedelta(days=days)
    visitor = journal.add(Staff(number=number, name=called, role_codes=Role.VISITOR, visit_ends_at=ends_at))
    accounts.open_account(visitor)
    notices.log_change(visitor, f"Admitted as a visitor, until {cells.moment(ends_at).text}")
    return visitor


@operation(MANAGERS, pin=Pin.EACH_TIME)
def end_visit(ctx: OperationContext, *, visitor: Staff) -> Staff:
    return _end(check_visiting(visitor), "Visit ended early")


def check_visiting(visitor: Staff) -> Staff:
    if not visitor.holds(VISITORS):
        raise Refused(f"{visitor} is not a visitor, or their visit has been ended.", field="visitor")
    return visitor


def _end(visitor: Staff, text: str) -> Staff:
    accounts.close_account(visitor)
    notices.log_change(visitor, text)
    return journal.put(visitor, active=False)


def end_lapsed_visits(now: datetime) -> None:
    """Their sign-ins have stopped already. After this, not even a clock that is put back revives one."""
    if (lapsed := queries.visitors().filter(active=True, visit_ends_at__lte=now)).exists():
        with journal.writing("end_visits", by=None, now=now):
            for visitor in lapsed:
                _end(visitor, "Visit over")
