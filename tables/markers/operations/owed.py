"""Pieces that were short come back, or spares take their place."""

from casino.house.roles import MANAGERS, PIT_DESK, PIT_LEADERS, Role, Roles, in_words
from casino.records import journal, notices
from casino.records.acts import Act, operation
from casino.records.issuing import Where, issue, require_reason
from casino.records.models import Record
from casino.refusals import Forbidden, Invalid, Refused
from tables.floor import queries as floor
from tables.floor.models import Phase, Table
from tables.markers import banks
from tables.markers.declarations import RedemptionForm, TopUpForm
from tables.markers.models import Debt, Redemption, TopUp
from tables.markers.palette import name_of
from tables.markers.terms import check_colour

Way = Redemption.Way
WHO_ENTERS: dict[str, Roles] = {
    Way.TABLE: PIT_DESK,
    Way.DESK: MANAGERS | {Role.CASHIER},
    Way.FOUND: PIT_LEADERS,
}


@operation(PIT_DESK | {Role.CASHIER})
def redeem_colour(act: Act, *, debt: Debt, pieces: int, way: str, reason: str = "") -> Record:
    """Pay for pieces that were short, from the float or at the cash desk, or say that they were found."""
    table, currency = debt.table, debt.table.currency
    _check_way(act, way, table, reason)
    check_still_owed(debt)
    if not 0 < pieces <= debt.outstanding:
        raise Invalid(f"Give from 1 to {debt.outstanding} pieces: no more are owed here.", field="pieces")
    bank = banks.bank_of(table, debt.colour)
    # Pieces at the cash desk, or found after the close, reach the table with the next top-up or opening.
    at_table = way != Way.DESK and table.phase in (Phase.OPEN, Phase.COUNTING)
    put_back = min(pieces, bank.missing) if at_table else 0
    summary = f"{pieces} {debt.colour} from {table} at {currency.face(debt.redeems_at)}"
    record = issue(
        act,
        RedemptionForm,
        # A debt outlives its table, and its pit.
        floor.where(table) if table.pit.active else Where(floor.furthest_shift(), table),
        summary=f"{summary}: {Way(way).label.lower()}",
        body=Redemption(debt=debt, way=way, pieces=pieces, value=debt.redeems_at, put_back=put_back),
        currency=currency,
        amount=0 if way == Way.FOUND else pieces * debt.redeems_at,
        reason=reason,
    )
    journal.put(debt, outstanding=debt.outstanding - pieces)
    banks.lose(bank, -put_back)
    if way == Way.FOUND:
        notices.raise_exception(
            "colour_found", f"{summary} found, and no longer owed: {reason}", record=record
        )
    return record


def check_still_owed(debt: Debt) -> None:
    if not debt.outstanding:
        last = Redemption.objects.filter(debt=debt).order_by("pk").last()
        first = f" {last.record.author_name} was first, with {last.record}." if last else ""
        raise Refused(f"Nothing is owed any more for the {debt.colour} short on {debt.record}.{first}")


def _check_way(act: Act, way: str, table: Table, reason: str) -> None:
    if way not in WHO_ENTERS:
        raise Invalid("Pieces are paid at the table, paid at the cash desk, or found.", field="way")
    if not act.by.holds(WHO_ENTERS[way]):
        raise Forbidden(f"“{Way(way).label}” is entered by the {in_words(WHO_ENTERS[way])}.", field="way")
    if way == Way.TABLE:
        floor.open_period(table)
    elif way == Way.FOUND:
        require_reason(reason)


@operation(PIT_LEADERS)
def top_up_colour(act: Act, *, table: Table, colour: str, pieces: int | None = None) -> Record:
    """Add spares to a colour at an open table: by default, up to par. What is owed stays owed."""
    par = check_colour(table, colour).par
    floor.open_period(table, lid_may_be_locked=True)
    bank = banks.bank_of(table, colour)
    if not bank.missing:
        raise Refused(f"{name_of(colour)} on {table} is already at its par of {par}.")
    added = bank.missing if pieces is None else pieces
    if not 0 < added <= bank.missing:
        raise Invalid(f"Give from 1 to {bank.missing} pieces, which brings it to par.", field="pieces")
    held = par - bank.missing + added
    banks.lose(bank, -added)
    return issue(
        act,
        TopUpForm,
        floor.where(table),
        summary=f"{name_of(colour)} on {table} topped up by {added}, to {held}",
        body=TopUp(colour=colour, pieces=added, held=held),
    )
