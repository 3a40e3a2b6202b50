"""The pool of tips, each person's points, and their shares: pool × hours × points ÷ the sum of those."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, TypeVar, cast

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils.text import get_text_list

from casino.house import rows
from casino.house.models import Currency, Day, Staff, long_date
from casino.house.roles import MANAGERS
from casino.records.models import JournalEntry, in_effect
from casino.refusals import Invalid, Refused
from floats.ledger import chart
from floats.ledger import queries as ledger
from floats.ledger.models import Transfer
from floats.tips.models import FormerRoles, Share, ShareOut, TipPoints
from tables.staffing.queries.duty import MOST_DAYS, in_hours, minutes, spells
from tables.staffing.queries.rota import Calendar

SHARE_OUT = "tip_share_out"
SHARES_SHOWN = 12
MOST_NAMED = 6
Key = TypeVar("Key")
Change = TypeVar("Change", TipPoints, FormerRoles)


def _current(model: type[Change]) -> list[Change]:
    """In the order first written. One that was given its true date keeps its place."""
    return list({row.replaces_id or row.pk: row for row in rows.where(model)}.values())


def all_points() -> list[TipPoints]:
    """Earliest first. Of one day's, the last holds."""
    found = _current(TipPoints)
    rows.follow_all(found, "staff")
    return sorted(found, key=lambda row: row.since)


class DatedChange(NamedTuple):
    row: TipPoints | FormerRoles
    # The first gaming day on which it holds.
    day: date
    # The journal entry in which it was first written.
    written: JournalEntry


def changes_from(since: date) -> list[DatedChange]:
    """The changes of points and of roles that begin on that day or later."""
    found: list[TipPoints | FormerRoles] = [*_current(TipPoints), *_current(FormerRoles)]
    entries = JournalEntry.objects.only("at")
    return [
        DatedChange(row, day, entries.get(entry=(row.replaces or row).entry))
        for row in found
        if (day := getattr(row, row.day_column)) >= since
    ]


class Points:
    def __init__(self) -> None:
        self.rows = all_points()[::-1]
        self.former: dict[int, list[FormerRoles]] = defaultdict(list)
        for row in _current(FormerRoles):
            self.former[row.staff_id].append(row)

    def _set(self, day: date, *, role: str = "", staff: int | None = None) -> str:
        found = (row for row in self.rows if (row.role, row.staff_id) == (role, staff) and row.since <= day)
        return next((row.points for row in found), "")

    def of_role(self, role: str, day: date) -> Decimal:
        """Managers have none, and any other role one, unless the house has said otherwise."""
        return Decimal(self._set(day, role=role) or (0 if role in MANAGERS else 1))

    def own(self, staff: Staff, day: date) -> Decimal | None:
        return Decimal(points) if (points := self._set(day, staff=staff.pk)) else None

    def of(self, staff: Staff, day: date) -> Decimal:
        """Their own, or else their best role's on that day. A manager who also deals counts as a manager."""
        if (own := self.own(staff, day)) is not None:
            return own
        then = next((each for each in self.former[staff.pk] if each.changed_on > day), staff)
        roles = frozenset(then.role_codes.split())
        return max((self.of_role(role, day) for role in roles & MANAGERS or roles), default=Decimal(0))


def divided(pool: int, weights: Mapping[Key, Fraction], *, unit: int) -> dict[Key, int]:
    """Each share is rounded down to a multiple of `unit`."""
    total = sum(weights.values())
    return {key: pool * weight / total // unit * unit for key, weight in weights.items()}


def share_outs() -> QuerySet[ShareOut]:
    """Those in effect, latest first."""
    return (
        ShareOut.objects.filter(in_effect(through="record"))
        .select_related("record__currency")
        .order_by("-pk")
    )


def last_share_out(currency: Currency) -> ShareOut | None:
    return share_outs().filter(record__currency=currency).first()


def first_unshared_day(currency: Currency) -> date:
    last = last_share_out(currency)
    return last.until + ledger.ONE_DAY if last else ledger.open_books().first_day


def pool_until(day: date, currency: Currency) -> int:
    """All the tips of that day and earlier ones that have not been shared."""
    if (account := ledger.find_account(chart.TIPS, currency)) is None:
        return 0
    later = Transfer.objects.filter(ledger.later_than(day), ledger.touching([account]))
    # What the books began with was given before them.
    earned = later.exclude(record__audience=SHARE_OUT).exclude(debit__name=chart.OPENING.name)
    earned = earned.exclude(credit__name=chart.OPENING.name)
    return ledger.movements(earned)[account.pk] - account.balance


class Earning(NamedTuple):
    staff: Staff
    minutes: int
    points: Sequence[Decimal]
    amount: int


@dataclass(frozen=True)
class Proposal:
    pool: int
    shares: Sequence[Earning]

    @property
    def shared(self) -> int:
        return sum(share.amount for share in self.shares)


def propose(currency: Currency, since: date, until: date, *, unit: int) -> Proposal:
    _check_period(currency, since, until)
    if (pool := pool_until(until, currency)) <= 0:
        raise Refused(f"There are no {currency} tips to share up to {long_date(until)}.")
    return Proposal(pool, earnings(pool, since, until, unit=unit))


def earnings(pool: int, since: date, until: date, *, unit: int) -> list[Earning]:
    points, worked, unknown = Points(), defaultdict(list), dict[str, None]()
    for spell in spells(since, until, Calendar()):
        if own := points.of(spell.staff, spell.day):
            if spell.worked is None:
                unknown[f"{spell.staff.name} on {long_date(spell.day)}"] = None
            elif length := minutes(spell.worked):
                worked[spell.staff].append((length, own))
    if unknown:
        more = [f"{len(unknown) - MOST_NAMED} more"] if len(unknown) > MOST_NAMED else []
        names = get_text_list([*list(unknown)[:MOST_NAMED], *more], "and")
        raise Refused(f"The hours of {names} are not known. Note them, or the absence, under On duty.")
    if not worked:
        raise Refused(
            "Nobody who shares in the tips has any hours on those days. Hours are noted under On duty."
        )
    weights = {staff: Fraction(sum(length * own for length, own in each)) for staff, each in worked.items()}
    amounts = divided(pool, weights, unit=unit)
    return [
        Earning(
            staff, sum(length for length, _ in each), list(dict.fromkeys(p for _, p in each)), amounts[staff]
        )
        for staff, each in sorted(worked.items(), key=lambda item: item[0].number)
    ]


def _check_period(currency: Currency, since: date, until: date) -> None:
    if (last := last_share_out(currency)) and since <= last.until:
        raise Refused(
            f"{last.record} covers the days up to {long_date(last.until)}. Start after that.", field="since"
        )
    if not 0 <= (until - since).days < MOST_DAYS:
        raise Invalid(f"Give a first day and a last that span from 1 to {MOST_DAYS} days.", field="until")
    first, before = min(since, first_unshared_day(currency)), since - ledger.ONE_DAY
    if unfinished := Day.objects.filter(date__range=(first, until), signed_off=None).first():
        raise Refused(f"{unfinished} has not been signed off, so its tips may not all be in.", field="until")
    skips_tips = first < since and pool_until(before, currency) > pool_until(first - ledger.ONE_DAY, currency)
    if skips_tips and spells(first, before, Calendar()):
        text = f"The tips since {long_date(first)} belong to those who worked then, and are not shared yet."
        raise Refused(f"{text} Start with that day.", field="since")


class OwnShare(NamedTuple):
    share_out: ShareOut
    share: Share
    currency: Currency

    @property
    def hours(self) -> str:
        return in_hours(self.share.minutes)


def shares_of(staff: Staff, *, since: date | None = None, until: date = date.max) -> list[OwnShare]:
    """Latest first: the last few, or all whose last day is from `since` to `until`."""
    theirs = _shares(staff)
    if since:
        theirs = theirs.filter(record__in=ShareOut.objects.filter(until__range=(since, until)).values("pk"))
    own = {share.record_id: share for share in (theirs if since else theirs[:SHARES_SHOWN])}
    found = share_outs().filter(pk__in=own)
    return [OwnShare(each, own[each.pk], cast(Currency, each.record.currency)) for each in found]


def last_day_shared(staff: Staff, until: date) -> date | None:
    last_day = Subquery(ShareOut.objects.filter(pk=OuterRef("record")).values("until"))
    theirs = _shares(staff).annotate(until=last_day).filter(until__lte=until)
    return theirs.values_list("until", flat=True).first()


def _shares(staff: Staff) -> QuerySet[Share]:
    return Share.objects.filter(in_effect(through="record"), staff=staff).order_by("-record")
