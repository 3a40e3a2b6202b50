"""The tills, who holds each, and the other places where the house keeps money."""

from collections.abc import Sequence
from typing import NamedTuple

from casino.house import rows
from casino.house.models import Currency, Staff, folded
from casino.house.roles import OVERSIGHT
from casino.records.models import Record
from casino.records.queries import pending
from casino.refusals import Forbidden, Invalid
from floats.ledger import chart
from floats.ledger.chart import Heading
from floats.tills.models import DeskLimits, Method, Payment, Till

MAIN, SAFE, BANK = "Main", "Safe", "Bank"


def all_tills() -> list[Till]:
    """The main till is first. Until a house needs them, it and the safe are not saved."""
    return rows.where(Till) or [Till(name=MAIN), Till(name=SAFE, is_safe=True)]


def tills_in_use() -> list[Till]:
    return [till for till in all_tills() if till.active]


def drawers() -> list[Till]:
    """The tills in use, without the safe."""
    return [till for till in tills_in_use() if not till.is_safe]


def till_of(staff: Staff) -> Till | None:
    return next(iter(rows.where(Till, cashier_id=staff.pk)), None)


def may_see_expected(staff: Staff) -> bool:
    """Whatever else they are, whoever holds a till has a blind count to come."""
    return till_of(staff) is None


def check_reads_books(staff: Staff) -> None:
    if till := till_of(staff):
        raise Forbidden(f"You hold {till.title}, which is counted blind. Hand it over or close it first.")


def reads_books(staff: Staff) -> bool:
    return staff.holds(OVERSIGHT) and may_see_expected(staff)


def unsigned_at(till: Till) -> Record | None:
    """A desk form that may or may not have moved this till's money yet."""
    waiting = pending().filter(is_correction=False)
    return waiting.filter(
        pk__in=Payment.objects.filter(record__in=waiting, till=till).values("record")
    ).first()


def methods_in_use() -> list[Method]:
    return rows.where(Method, active=True)


def limits_of(currency: Currency) -> DeskLimits:
    found = rows.where(DeskLimits, currency_id=currency.pk)
    return found[0] if found else DeskLimits(currency=currency)


def without_limits() -> list[Currency]:
    return list(Currency.objects.exclude(pk__in=DeskLimits.objects.values("currency")))


class Place(NamedTuple):
    """A till, the safe, the bank or a method's account."""

    name: str
    cash: Heading
    till: Till | None = None

    def account(self, *, in_chips: bool) -> Heading:
        if not in_chips:
            return self.cash
        if self.till is None:
            raise Invalid(f"Chips are kept in a till or the safe, not in “{self.name}”.", field="in_chips")
        return self.till.chips


def places(tills: Sequence[Till]) -> list[Place]:
    """A method that is switched off may still have money to settle."""
    return [
        *(Place(till.name, till.cash, till) for till in tills),
        Place(BANK, chart.BANK),
        *(Place(method.name, method.account) for method in rows.where(Method)),
        Place("Other payments", chart.OTHER_MEANS),
    ]


def find_place(name: str, *, field: str, among: Sequence[Place]) -> Place:
    for place in among:
        if folded(place.name) == folded(name):
            return place
    names = ", ".join(place.name for place in among)
    raise Invalid(f"Money is not kept in “{name}”. Choose from: {names}.", field=field)
