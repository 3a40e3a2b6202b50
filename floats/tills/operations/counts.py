"""Opening the books, and the blind counts on which a till opens, changes hands and closes."""

from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from django.utils.text import capfirst, get_text_list

from casino.house import queries as house
from casino.house import rows
from casino.house.models import Currency, Denomination, Float, Staff, long_date
from casino.house.queries import minor
from casino.house.roles import DESK_STAFF, MANAGERS
from casino.records import signing
from casino.records.issuing import RecordScope, check_unclaimed, issue
from casino.records.journal import storable
from casino.records.models import Line, Record, Status
from casino.records.operations import OperationContext, Signer, operation
from casino.records.record_types import body_of, lines_of
from casino.records.slots import CASHIER, DESK_OR_MANAGER, MANAGER, SignatureSlot
from casino.refusals import Invalid, Refused
from casino.rules import money
from floats.ledger import chart
from floats.ledger.chart import Heading
from floats.ledger.models import Books, Kind
from floats.ledger.operations import account_for
from floats.ledger.queries import ONE_DAY, desk_day, open_books
from floats.tills.models import (
    CountedPieces,
    CountedTotal,
    Method,
    OpeningBalance,
    OpeningFloat,
    OpeningLine,
    Till,
    TillCount,
)
from floats.tills.operations.base import desk_scope
from floats.tills.operations.setup import save_first_tills
from floats.tills.queries import counts, holders
from floats.tills.queries.floats import at_start_of
from floats.tills.queries.tills import all_tills, drawers, till_of, unsigned_at
from floats.tills.record_types.counts import TAKER, OpeningBalanceType, TillCountType
from tables.floor.queries.periods import furthest_shift

Occasion = TillCount.Occasion
OPENING_CLAIM = "opening-balance"
# The parts of a count that are by value, with their kinds.
PARTS = {
    "notes": Denomination.Kind.NOTE,
    "chips": Denomination.Kind.CHIP,
    "plaques": Denomination.Kind.PLAQUE,
}


def _by_currency(given: Mapping[str, Any], *, field: str) -> Iterator[tuple[Currency, Any]]:
    known = {currency.code: currency for currency in rows.where(Currency)}
    if unknown := given.keys() - known:
        text = f"There is no currency “{storable(min(unknown), 10)}”. The house has: {', '.join(known)}."
        raise Invalid(text, field=field)
    return ((currency, given[code]) for code, currency in known.items() if code in given)


def opening_accounts() -> list[Heading]:
    """Those that an opening balance may give a figure for. It reads the floats from their own sheets."""
    return [
        *(account for till in all_tills() for account in (till.cash, till.chips)),
        chart.BANK,
        *(method.account for method in rows.where(Method)),
        *(chart.CHIPS_OWNED, chart.TIPS, chart.TAX_DUE),
    ]


@operation(DESK_STAFF, title="opening balance")
def open_the_books(
    ctx: OperationContext,
    *,
    balances: Mapping[str, Mapping[str, Decimal]],
    day: date | None = None,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """`balances` are by currency and account, as they are now. The cashier who signs takes the main till."""
    check_may_open(replaces)
    save_first_tills()
    today = desk_day(ctx.now)
    day = day or today
    if replaces:
        # It keeps its day, unless that came from a clock that was ahead.
        first_day = open_books().first_day
        day = first_day if first_day <= today + ONE_DAY else today
    if not replaces and day not in (today, today + ONE_DAY):
        raise Invalid(f"The books begin with {long_date(today)}, or with the day after.", field="day")
    stated = list(_opening_lines(balances))
    floats = [
        OpeningFloat(float=each.float, currency=each.currency, amount=each.amount)
        for each in (lines_of(replaces, OpeningFloat) if replaces else _floats_at(day))
    ]
    with_chips = {each.currency for each in floats if each.amount}
    with_chips |= {each.currency for each in stated if each.amount and each.account.kind == Kind.CHIPS}
    if lacking := with_chips - {
        each.currency for each in stated if each.account.name == chart.CHIPS_OWNED.name
    }:
        codes = " and ".join(sorted(map(str, lacking)))
        raise Invalid(f"Give all the {codes} chips that the house owns, wherever they are.", field="balances")
    return issue(
        ctx,
        OpeningBalanceType,
        RecordScope.of(replaces) if replaces else RecordScope(furthest_shift()),
        summary=f"The books begin with {long_date(day)}",
        body=OpeningBalance(day=day),
        lines=[*stated, *floats],
        claim=OPENING_CLAIM,
        replaces=replaces,
        reason=reason,
    )


def check_may_open(replaces: Record | None) -> None:
    books = Books.find()
    if replaces is None and books:
        raise Refused(f"The books are open, by {books.opening}. A manager can correct that.")
    if replaces is not None and not (books and books.opening_id == replaces.pk):
        raise Invalid("That is not the opening balance in effect.", field="replaces")
    check_unclaimed(OPENING_CLAIM)


def _opening_lines(balances: Mapping[str, Mapping[str, Decimal]]) -> Iterator[OpeningLine]:
    headings = {heading.name: heading for heading in opening_accounts()}
    for currency, amounts in _by_currency(balances, field="balances"):
        if unknown := amounts.keys() - headings:
            text = f"“{storable(min(unknown), 60)}” has no opening balance. These may: {', '.join(headings)}."
            raise Invalid(text, field="balances")
        for name, heading in headings.items():
            if name in amounts:
                amount = minor(amounts[name], currency, field="balances")
                yield OpeningLine(account=account_for(heading, currency), currency=currency, amount=amount)


def _floats_at(day: date) -> list[OpeningFloat]:
    return [
        OpeningFloat(float=each, currency=each.currency, amount=at_start_of(day, each) if each.active else 0)
        for each in Float.objects.select_related("currency")
    ]


@operation(DESK_STAFF)
def count_till(
    ctx: OperationContext,
    *,
    counted: Mapping[str, Mapping[str, Any]],
    signer: Signer,
    till: Till | None = None,
    occasion: str = "",
    incoming: Staff | None = None,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """By currency: `notes`, `chips` and `plaques` by value, and `coins` as a sum. The answer says no more.

    By default it is the signer's own till, which opens if it is closed and closes if it is open.
    """
    open_books()
    at = desk_scope(ctx, replaces, form=TillCountType.code)
    books = at.require_books()
    if replaces:
        if replaces.status != Status.IN_EFFECT or ctx.paper:
            raise Refused(
                "Only a count that is in effect is corrected, and it keeps its time.", field="replaces"
            )
        was = body_of(replaces, TillCount)
        body = TillCount(
            till=was.till, occasion=was.occasion, day=was.day, outgoing=was.outgoing, incoming=was.incoming
        )
        last = replaces
    else:
        till = till or till_of(signer.staff) or drawers()[0]
        check_may_count(till)
        holder = holders.holder_at(till, at.moment, books)
        outgoing = rows.by_key(Staff, holder) if holder else None
        body = TillCount(till=till, day=at.day, outgoing=outgoing)
        body.occasion, body.incoming = _occasion(till, outgoing, occasion, incoming or signer.staff)
        if body.incoming and not ctx.paper and (other := till_of(body.incoming)) and other != till:
            raise Refused(f"{body.incoming} holds {other.title}. Close that first.", field="incoming")
        last = counts.last_count(till, books).record
    lines = _count_lines(counted, body.till, None if ctx.paper else last)
    slots, cashier = _slots(body, signer.staff, is_live=at.is_live)
    record = issue(
        ctx,
        TillCountType,
        at.scope,
        summary=_summary(body),
        body=body,
        lines=lines,
        slots=slots,
        named={CASHIER.code: cashier, TAKER.code: body.incoming},
        claim=count_claim(body.till),
        author=signer.staff,
        replaces=replaces,
        reason=reason,
    )
    signing.sign_first_free_slot(record, signer)
    return record


def _slots(count: TillCount, counter: Staff, *, is_live: bool) -> tuple[list[SignatureSlot], Staff | None]:
    """With the cashier whom the first is kept for."""
    second = TAKER if count.occasion == Occasion.HANDOVER else DESK_OR_MANAGER
    cashier = count.outgoing or count.incoming
    if cashier and not CASHIER.admits(cashier):
        # They have left, or lost the role, with the till still theirs. A manager answers for the count.
        return [MANAGER, second], None
    has_manager = any(each and each.holds(MANAGERS) for each in (cashier, count.incoming))
    if is_live or has_manager or not holders.changes_till_used(count):
        return [CASHIER, second], cashier
    # A paper may move later forms to another till, which takes a manager.
    needs_second = second is TAKER or not (counter == cashier or counter.holds(MANAGERS))
    return [CASHIER, second, MANAGER] if needs_second else [CASHIER, MANAGER], cashier


def count_claim(till: Till) -> str:
    return f"till-{till.pk}"


def check_may_count(till: Till) -> None:
    if not till.active:
        raise Refused(f"{capfirst(till.title)} has been taken out of use.", field="till")
    check_unclaimed(count_claim(till))
    if waiting := unsigned_at(till):
        raise Refused(
            f"{capfirst(till.title)} cannot be counted: {waiting} is still unsigned. Sign it or void it."
        )


def occasions_for(till: Till, *, is_held: bool) -> list[TillCount.Occasion]:
    """The usual one first."""
    if till.is_safe:
        return [Occasion.CHECK]
    return [Occasion.CLOSE, Occasion.HANDOVER, Occasion.CHECK] if is_held else [Occasion.OPEN, Occasion.CHECK]


def _occasion(till: Till, outgoing: Staff | None, asked: str, taker: Staff) -> tuple[str, Staff | None]:
    """With who has the till afterwards."""
    allowed = occasions_for(till, is_held=outgoing is not None)
    if (occasion := asked or allowed[0].value) not in allowed:
        state = f"is held by {outgoing}" if outgoing else "is nobody’s"
        kinds = get_text_list([each.label.lower() for each in allowed], "or")
        raise Refused(f"{capfirst(till.title)} {state}, so this count is for its {kinds}.", field="occasion")
    if occasion in (Occasion.CLOSE, Occasion.CHECK):
        return occasion, outgoing if occasion == Occasion.CHECK else None
    if taker == outgoing or not CASHIER.admits(taker):
        raise Invalid(f"Choose the cashier who takes {till.title}.", field="incoming")
    return occasion, taker


def _summary(count: TillCount) -> str:
    till = capfirst(count.till.title)
    return {
        Occasion.OPEN: f"{till} opens with {count.incoming}",
        Occasion.HANDOVER: f"{till} goes from {count.outgoing} to {count.incoming}",
        Occasion.CHECK: f"{till} is checked",
        Occasion.CLOSE: f"{till} is closed by {count.outgoing}",
    }[Occasion(count.occasion)]


def _count_lines(given: Mapping[str, Mapping[str, Any]], till: Till, last: Record | None) -> list[Line]:
    """Blank is not zero, for a currency that the till has held, or a value that it had at its last count."""
    had, lines = counts.pieces_of(last) if last else {}, list[Line]()
    found = {currency: parts for currency, parts in _by_currency(given, field="counted") if parts}
    if lacking := [
        c.code for c in rows.where(Currency) if c.pk in counts.currencies_to_count(till) and c not in found
    ]:
        raise Invalid(
            f"Count the {' and the '.join(lacking)}. If there is none, enter 0 for its coins.",
            field="counted",
        )
    if not found:
        raise Invalid("Enter the count.", field="counted")
    for currency, parts in found.items():
        totals = {"coins": minor(parts.get("coins", Decimal(0)), currency, field="counted")}
        for part, kind in PARTS.items():
            required = had.get((currency.pk, kind), {})
            try:
                pieces = house.counted(
                    parts.get(part, {}), currency, field="counted", kind=kind, required=required
                )
            except Invalid as fault:
                raise Invalid(f"{currency} {part}: {fault.message}", field="counted") from fault
            totals[part] = money.total(pieces)
            lines += [
                CountedPieces(currency=currency, kind=kind, value=v, pieces=n) for v, n in pieces.items() if n
            ]
        lines.append(CountedTotal(currency=currency, **totals, total=sum(totals.values())))
    return lines
