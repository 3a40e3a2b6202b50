"""Reading the house: its clock, and typed amounts and counts against its currencies."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from operator import attrgetter

from django.db.models import QuerySet
from django.dispatch import Signal

from casino.house import rows
from casino.house.models import Currency, Day, Denomination, House, ShiftPattern, Staff
from casino.house.roles import Roles, in_words
from casino.refusals import Forbidden, Invalid
from casino.rules import money

# Pieces by face value in major units, as people and the API give them: {Decimal("2.50"): 73}.
Pieces = Mapping[Decimal, int]
# A receiver answers with staff numbers.
on_duty_requested = Signal()


def cut_over() -> time:
    first = min(rows.where(ShiftPattern, active=True), key=attrgetter("position"), default=None)
    return first.starts if first else time(0)


def clock_day(now: datetime, cut_over_at: time | None = None) -> date:
    """The gaming day that the house's clock proposes. Only people move the real one on."""
    local = now.astimezone(House.get().zone)
    return local.date() - timedelta(days=local.time() < (cut_over_at or cut_over()))


def latest_day(now: datetime, cut_over_at: time | None = None) -> date:
    """The latest gaming day that may have begun: the clock's tomorrow. A later one means a wrong clock."""
    return clock_day(now, cut_over_at) + timedelta(days=1)


def day_on(on: date) -> Day | None:
    return next((day for day in rows.where(Day, date=on.isoformat()) if day.withdrawn is None), None)


def first_day() -> date | None:
    return Day.objects.values_list("date", flat=True).first()


def all_staff() -> QuerySet[Staff]:
    """Leavers too, but no visitors."""
    return Staff.objects.filter(visit_ends_at=None)


def active_staff() -> QuerySet[Staff]:
    return all_staff().filter(active=True)


def on_duty() -> set[str]:
    """The staff numbers of those who have reported for duty, and have not gone home."""
    return {number for _, numbers in on_duty_requested.send(None) for number in numbers or ()}


def denominations(currency: Currency, kind: str) -> list[Denomination]:
    found = rows.where(Denomination, currency_id=currency.pk, kind=str(kind))
    return sorted(found, key=attrgetter("value"), reverse=True)


def minor(amount: Decimal, currency: Currency, *, field: str) -> int:
    try:
        found = money.to_minor(amount, currency.decimals)
    except money.BadAmount as error:
        raise Invalid(str(error), field=field) from error
    if found < 0:
        raise Invalid("An amount cannot be negative.", field=field)
    return found


def positive(amount: Decimal, currency: Currency, *, field: str = "amount") -> int:
    """As `minor`, where nothing is no answer."""
    if found := minor(amount, currency, field=field):
        return found
    raise Invalid("Give the amount.", field=field)


def counted(
    pieces: Pieces,
    currency: Currency,
    *,
    field: str,
    kind: str = Denomination.Kind.CHIP,
    required: Iterable[int] = (),
) -> dict[int, int]:
    """Pieces by minor value, largest first. A `required` value needs a figure: blank is not zero."""
    known = {each.value for each in denominations(currency, kind)}
    found: dict[int, int] = {}
    for face, count in pieces.items():
        value = minor(face, currency, field=field)
        if value not in known:
            faces = ", ".join(currency.face(v) for v in sorted(known)) or "none"
            raise Invalid(
                f"{currency} has no {kind} of {currency.face(value)}. It has: {faces}.", field=field
            )
        if not 0 <= count <= money.MAX_PIECES:
            raise Invalid(
                f"Give from 0 to {money.MAX_PIECES:,} pieces of {currency.face(value)}.", field=field
            )
        found[value] = count
    if blank := sorted(set(required) - set(found), reverse=True):
        faces = " and the ".join(f"{currency.face(value)}s" for value in blank)
        raise Invalid(f"Give a figure for the {faces}. If there are none, enter 0.", field=field)
    if money.total(found) > money.MAX_MINOR:
        raise Invalid(f"That is beyond the largest amount, {currency.show(money.MAX_MINOR)}.", field=field)
    return dict(sorted(found.items(), reverse=True))


def show_rate(rate: Decimal | str) -> str:
    """A rate or a percentage with the house's decimal mark, and no needless zeros."""
    return f"{Decimal(rate).normalize():f}".replace(".", money.NUMBER_FORMATS[House.get().number_format][1])


def require(staff: Staff, roles: Roles) -> None:
    if not staff.active:
        raise Forbidden(f"{staff} has been switched off. Ask a manager.")
    if not staff.holds(roles):
        who = f"the {in_words(roles)}" if roles else "nobody"
        raise Forbidden(f"This is for {who}. {staff} does not hold that role.")
