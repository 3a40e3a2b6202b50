"""The month at the cash desk: tips, adjustments, over and short, and what the house owes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from casino.house.models import Currency, House
from floats.rates.queries import Converted, Figures, converted
from floats.results.queries.adjustments import desk_adjustments
from floats.results.queries.kept import daily_lines
from office.analysis.queries.results import ResultReader
from office.books.queries import Proof, proof_of
from office.reports.figures import Span


class DeskLine(NamedTuple):
    """What needs the books is None while they are closed."""

    currency: Currency
    # From the boxes that have been counted.
    tips: int
    adjustments: int
    over_short: int | None = None
    outstanding: int | None = None
    front_money: int | None = None
    owed: int | None = None
    # A table or a till is uncounted, so the over or short and the chips outstanding are only so far.
    pending: bool = False


@dataclass(frozen=True)
class DeskMonth:
    lines: Sequence[DeskLine]
    proof: Proof | None


def desk_month(span: Span, *, with_books: bool) -> DeskMonth:
    tips, paid = Counter[int](), Counter[int]()
    for line in daily_lines(*span.ends):
        tips[line.currency] += line.tips or 0
    for _, currency_id, amount in desk_adjustments(*span.ends):
        paid[currency_id] -= amount
    proof = proof_of(*span.ends) if span and with_books else None
    booked = {each.currency.pk: each for each in proof.currencies} if proof else {}
    lines = []
    for currency in Currency.objects.filter(pk__in={*tips, *paid, *booked}):
        always = currency, tips[currency.pk], paid[currency.pk]
        if own := booked.get(currency.pk):
            held = own.outstanding, own.front_money, own.owed
            lines.append(DeskLine(*always, own.over_short, *held, own.pending))
        else:
            lines.append(DeskLine(*always))
    return DeskMonth(lines, proof)


def converted_totals(reader: ResultReader, spans: Mapping[str, Span]) -> dict[str, Converted]:
    """For each span that has results, if the house has a reporting currency."""
    into, found = House.get().reporting_currency, {}
    if into is None:
        return {}
    for name, span in spans.items():
        # Only the other currencies have a rate for each day.
        own = [n for n in reader.by_month(span) if n.currency == into.pk]
        figures = [Figures(n.date, n.currency, n.drop, n.win, n.basis, n.results) for n in own]
        figures += (
            Figures(r.date, r.currency, r.drop, r.win, r.basis) for r in reader.rows(span, besides=into.pk)
        )
        if total := converted(figures, into):
            found[name] = total
    return found
