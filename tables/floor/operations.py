"""What happens at an open table between its counts."""

from decimal import Decimal
from typing import cast

from casino.house.models import Staff
from casino.house.queries import minor
from casino.house.roles import PIT_DESK, PIT_LEADERS
from casino.records import signing
from casino.records.acts import Act, operation
from casino.records.issuing import Where, issue, require_reason
from casino.records.models import Record
from casino.records.places import DEALER, INSPECTOR
from casino.refusals import Invalid, Refused
from tables.floor import boxes, postings, queries
from tables.floor.declarations import BoxChangeForm, ClickForm, LidForm
from tables.floor.models import Box, BoxChange, Click, Lid, Period, Posting, Table


@operation(PIT_DESK)
def click(
    act: Act, *, table: Table, amount: Decimal, kind: str = Click.Kind.CASH, period: Period | None = None
) -> Record:
    """Note cash or plaques going into the box. Into a period that has ended, it takes a manager."""
    period, late = queries.period_for(table, period, act.paper)
    dropped = minor(amount, table.currency, field="amount")
    if not dropped:
        raise Invalid("Give the amount that was dropped.", field="amount")
    if kind not in Click.Kind.values:
        raise Invalid("What is dropped is cash or plaques.", field="kind")
    box = queries.box_at(period, act.paper.happened_at if act.paper else act.now)
    return issue(
        act,
        ClickForm,
        Where(period.shift, table, period),
        summary=f"{Click.Kind(kind).label} dropped at {table}",
        body=Click(kind=kind, box=box),
        currency=table.currency,
        amount=dropped,
        late=late or box.stage in (Box.Stage.COUNTING, Box.Stage.COUNTED),
    )


@operation(PIT_DESK)
def turn_lid(act: Act, *, table: Table, locked: bool) -> Record:
    """Lock an idle table's lid, or unlock it. Two people do it, with no count."""
    queries.open_period(table, lid_may_be_locked=True)
    state = "locked" if locked else "unlocked"
    if table.lid_locked == locked:
        raise Refused(f"The lid of {table} is already {state}.")
    summary = f"Lid of {table} {state}"
    return issue(
        act, LidForm, queries.where(table), summary=summary, body=Lid(locked=locked), claim=f"lid-{table.pk}"
    )


@operation(PIT_LEADERS)
def change_box(act: Act, *, table: Table, reason: str, box: str = "") -> Record:
    """Change a full or jammed box, with no count."""
    period = queries.open_period(table, lid_may_be_locked=True)
    require_reason(reason)
    box = box or queries.free_box(table)
    boxes.check_free(box, table=table, day=period.shift.day)
    return issue(
        act,
        BoxChangeForm,
        queries.where(table),
        summary=f"Box {table.box} off {table}, box {box} on",
        body=BoxChange(taken_off=cast(Box, table.box), put_on=box),
        reason=reason,
        claim=f"box-change-{table.pk}",
    )


@operation(PIT_DESK)
def post_staff(
    act: Act, *, table: Table, dealer: Staff | None = None, inspector: Staff | None = None
) -> Table:
    """Say who is at a table now. Forms propose these names."""
    signing.name_places([DEALER, INSPECTOR], {DEALER.code: dealer, INSPECTOR.code: inspector})
    return postings.post(table, Posting.Source.HAND, dealer=dealer, inspector=inspector)
