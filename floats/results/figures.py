"""Drop, win and hold, from the ledger. Amounts are minor units, and None where they are not yet known."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from casino.house.models import Currency, Shift
from casino.rules import money
from floats.results.ledger import Ledger
from floats.slips.queries import CREDIT, FILL
from tables.floor.models import Period, Table

COUNTED, ESTIMATED, PENDING = "counted", "estimated", "pending"


@dataclass(frozen=True)
class Result:
    """One table over one period, or over several. Then `period` is None, as is `shift` for a whole day."""

    table: Table
    currency: Currency
    game: str
    shift: Shift | None
    period: Period | None
    opening: int | None
    fills: int
    credits: int
    closing: int | None
    drop: int | None
    tips: int | None
    antes: int | None
    win: int | None
    basis: str
    # How many parts have no result yet. A figure to date is the sum of the others.
    pending: int = 0

    @property
    def hold(self) -> Decimal | None:
        return None if self.pending else money.hold(self.win, self.drop)


@dataclass(frozen=True)
class Total:
    """The sum of what is known in one currency. `pending` says how many parts its win leaves out."""

    currency: Currency
    drop: int | None
    win: int | None
    tips: int | None
    antes: int | None
    basis: str
    pending: int

    @property
    def hold(self) -> Decimal | None:
        return None if self.pending else money.hold(self.win, self.drop)


def result(periods: Sequence[Period], ledger: Ledger, *, clicker_in_use: bool, shift: Shift | None) -> Result:
    """win = drop + credits − fills + closing − opening, over some of one table's periods in one day.

    A table that closed and opened again has two openings and two closings. Each pair is added in, so the
    sum holds whatever was exchanged in between.
    """
    ids = {period.pk for period in periods}
    firsts, lasts = {ledger.first[pk] for pk in ids}, {ledger.last[pk] for pk in ids if pk in ledger.last}
    opening = sum(reading.amount for reading in firsts - lasts)
    closing = sum(reading.amount for reading in lasts - firsts) if len(lasts) == len(ids) else None
    fills, credits = (sum(ledger.slips.get((pk, form), 0) for pk in ids) for form in (FILL, CREDIT))

    boxes = {box for pk in ids for box in ledger.boxes_of[pk]}
    # A box that also covers other periods cannot be shared out, so the clicker stands in for it.
    counts = {
        box: ledger.counts[box] for box in boxes if box in ledger.counts and ledger.periods_of[box] <= ids
    }
    exact = len(counts) == len(boxes)
    clicked = sum(ledger.clicks.get((pk, box), 0) for pk in ids for box in boxes - set(counts))
    drop = sum(count.drop for count in counts.values()) + clicked if exact or clicker_in_use else None

    win = None if drop is None or closing is None else drop + credits - fills + closing - opening
    is_final = exact and ledger.unsettled.isdisjoint(ids)
    return Result(
        table=periods[0].table,
        currency=periods[0].table.currency,
        game=periods[-1].game,
        shift=shift,
        period=None,
        opening=opening,
        fills=fills,
        credits=credits,
        closing=closing,
        drop=drop,
        tips=sum(count.tips for count in counts.values()) if exact else None,
        antes=sum(count.antes for count in counts.values()) if exact else None,
        win=win,
        basis=PENDING if win is None else COUNTED if is_final else ESTIMATED,
        pending=int(win is None),
    )


def known(amounts: Iterable[int | None]) -> int | None:
    found = [amount for amount in amounts if amount is not None]
    return sum(found) if found else None


def weakest(bases: Iterable[str]) -> str:
    return max(bases, key=(COUNTED, ESTIMATED, PENDING).index)


def totals(rows: Iterable[Result]) -> list[Total]:
    """One for each currency. Currencies are never added together."""
    by_currency: dict[Currency, list[Result]] = {}
    for row in rows:
        by_currency.setdefault(row.currency, []).append(row)
    return [
        Total(
            currency=currency,
            drop=known(row.drop for row in own),
            win=known(row.win for row in own),
            tips=known(row.tips for row in own),
            antes=known(row.antes for row in own),
            basis=weakest(row.basis for row in own),
            pending=sum(row.pending for row in own),
        )
        for currency, own in sorted(by_currency.items(), key=lambda pair: pair[0].pk)
    ]
