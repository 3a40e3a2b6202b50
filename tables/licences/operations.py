"""Recording a person's licence, and warning the managers before it lapses."""

from datetime import date, datetime

from casino.house.models import Staff, long_date
from casino.house.roles import MANAGERS, SENIOR, Role
from casino.records import journal, notices
from casino.records.issuing import NO_SHIFT, issue, require_text
from casino.records.models import Notice, Record
from casino.records.operations import OperationContext, Signer, operation
from casino.refusals import Invalid
from tables.floor.operations import stand_down_unlicensed
from tables.licences import queries
from tables.licences.models import Licence
from tables.licences.record_types import LicenceType

MOST_YEARS = 50


@operation(SENIOR)
def record_licence(
    ctx: OperationContext,
    *,
    staff: Staff,
    number: str,
    expires: date,
    signer: Signer,
    issued: date | None = None,
) -> Record:
    """It takes the place of any before it. For one that is suspended, give its last good day."""
    number = require_text(number, "Give the licence's number.", field="number")
    if Role.VISITOR in staff.roles:
        raise Invalid(f"{staff} is a visitor.", field="staff")
    if issued and issued > expires:
        raise Invalid("That is after its last day.", field="issued")
    if expires.year > ctx.now.year + MOST_YEARS:
        raise Invalid("That is too far ahead. Check the year.", field="expires")
    record = issue(
        ctx,
        LicenceType,
        NO_SHIFT,
        summary=f"{staff} holds licence {number} until {long_date(expires)}",
        body=Licence(staff=staff, number=number, issued=issued, expires=expires),
        signer=signer,
    )
    journal.put(staff, licence_number=number, licence_expires=expires)
    stand_down_unlicensed()
    return record


def warn_of_licences(now: datetime) -> None:
    """Once at each stage. A server that was off on the day catches up."""
    for each in queries.licensed(now):
        staff, last_day = each.staff, each.staff.licence_expires
        if each.days_left is None or last_day is None or not (each.has_lapsed or each.is_running_out):
            continue
        stage = min(days for days in (-1, *queries.WARNED_AT) if each.days_left <= days)
        about = f"staff-{staff.pk}-{last_day}-{stage}"
        with journal.writing("warn_of_licence", by=None, now=now):
            if not Notice.objects.filter(kind="licence", about=about).exists():
                what = "ran to" if each.has_lapsed else "runs to"
                after = "They are no longer posted." if each.has_lapsed else "After that they are not posted."
                text = f"The licence of {staff} {what} {long_date(last_day)}. {after}"
                notices.alert("licence", text, to=MANAGERS, about=about)
