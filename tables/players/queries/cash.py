"""The cash log: cash in and cash out, kept apart, for each person, currency and gaming day by the clock."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from casino.house.models import Currency, Player, Staff
from casino.house.queries import clock_day
from casino.house.rows import where
from casino.records.models import Notice, Record, in_effect
from tables.floor.models import Click
from tables.players.models import DeskDeal, DeskMovement, DeskPayment, Filing, Flag, Identity, Thresholds
from tables.players.presets import US_DOLLAR, no_figures, preset
from tables.players.queries.people import NOBODY, Person, people_by_id
from tables.players.roles import sees_tables

# Codes of record types.
CASH_OUT, DESK_BUY_IN = "cash_out", "desk_buy_in"
# Kinds of alert.
CASH_FLAG, FLAG_LOWERED, UNNAMED_CASH = "cash_flag", "cash_flag_lowered", "unnamed_cash"
_HEADER = ("record", "record__label", "record__happened_at", "record__author_name", "record__currency")


def cash_day_now() -> date:
    return clock_day(timezone.now())


class ThresholdHistory:
    """Every currency's thresholds on any day, from two queries."""

    def __init__(self, as_of: int | None = None) -> None:
        self.currencies = {each.pk: each for each in where(Currency)}
        self._rows = [each for each in reversed(where(Thresholds)) if as_of is None or each.entry <= as_of]

    def on(self, day: date, currency_id: int) -> Thresholds:
        currency = self.currencies[currency_id]
        found = next((t for t in self._rows if t.currency_id == currency_id and t.since <= day), None)
        if found is None:
            # Stored reports depend on this: before its first row, only the dollar had figures.
            return preset(currency) if currency.code == US_DOLLAR else no_figures(currency)
        found.currency = currency
        return found

    def all_on(self, day: date) -> list[Thresholds]:
        """For display. A currency that is about to be given its preset shows the preset."""
        coming = self.unset()
        if coming and day < cash_day_now():
            coming = []
        return [preset(each) if each in coming else self.on(day, pk) for pk, each in self.currencies.items()]

    def unset(self) -> list[Currency]:
        """The currencies that have no thresholds yet."""
        written = {each.currency_id for each in self._rows}
        return [each for pk, each in self.currencies.items() if pk not in written and each.code != US_DOLLAR]

    def least(self) -> dict[int, int]:
        """By currency id, an amount below which no single sum has ever been logged or flagged."""
        figures = defaultdict(list)
        for each in [*self._rows, *(self.on(date.min, pk) for pk in self.currencies)]:
            if (figure := each.log_from or each.flag_above) is not None:
                figures[each.currency_id].append(figure)
        return {pk: min(found) for pk, found in figures.items()}


class CashMovement(NamedTuple):
    record_id: int
    label: str
    at: datetime
    written_by: str
    currency_id: int
    player_id: int | None
    day: date
    amount: int
    form: str
    # None at the cash desk.
    table: str | None
    shift_id: int | None
    # The method of payment, for a sum that is not cash.
    method: str = ""

    @property
    def is_out(self) -> bool:
        return self.form == CASH_OUT

    @property
    def place(self) -> str:
        return self.table or "Cash desk"


class FiledReport(NamedTuple):
    record_id: int
    label: str
    at: datetime
    written_by: str
    currency_id: int
    player_id: int
    day: date
    cash_in: int
    cash_out: int
    reference: str


@dataclass(frozen=True)
class CashDay:
    """One person's cash in a day. A sum that nobody is named for stands alone, and is added to no other."""

    person: Person
    day: date
    currency: Currency
    thresholds: Thresholds
    movements: Sequence[CashMovement]
    # The latest report marked as filed.
    filed: FiledReport | None
    # Only the cash desk's side, from which it cannot be told whether a report is due.
    desk_only: bool

    @property
    def is_unnamed(self) -> bool:
        return self.person == NOBODY

    def _total(self, *, is_out: bool, is_cash: bool) -> int:
        return sum(
            each.amount for each in self.movements if (each.is_out, not each.method) == (is_out, is_cash)
        )

    @property
    def cash_in(self) -> int:
        return self._total(is_out=False, is_cash=True)

    @property
    def cash_out(self) -> int:
        return self._total(is_out=True, is_cash=True)

    @property
    def other_in(self) -> int:
        """By a method such as mobile money. It is logged, and never flagged."""
        return self._total(is_out=False, is_cash=False)

    @property
    def other_out(self) -> int:
        return self._total(is_out=True, is_cash=False)

    @property
    def larger(self) -> int:
        """In and out are never added, nor netted."""
        return max(self.cash_in, self.cash_out)

    @property
    def flagged(self) -> bool:
        return self.thresholds.flag_above is not None and self.larger > self.thresholds.flag_above

    @property
    def logged(self) -> bool:
        if self.is_unnamed and not self.thresholds.log_from:
            return self.flagged
        largest = max(self.larger, self.other_in, self.other_out)
        return self.flagged or self.filed is not None or largest >= self.thresholds.log_from

    @property
    def is_due(self) -> bool:
        """A report is to be filed, or amended because the figures are no longer those reported."""
        if self.filed:
            return (self.filed.cash_in, self.filed.cash_out) != (self.cash_in, self.cash_out)
        return self.flagged and not self.desk_only

    @property
    def file_by(self) -> date | None:
        days = self.thresholds.days_to_file
        return self.day + timedelta(days=days) if self.is_due and days is not None else None

    @property
    def figures(self) -> str:
        ways = (("in", self.cash_in), ("out", self.cash_out))
        return " and ".join(f"{self.currency} {self.currency.show(n)} cash {way}" for way, n in ways if n)


def cash_days(chosen: Q, *, as_of: int | None = None, desk_only: bool = False) -> list[CashDay]:
    """Latest and largest first. `chosen` filters on `player` and `cash_day`.

    It must match all of a person's entries, or none. `desk_only` is for those who may not see the clicker.
    """
    standing, history = in_effect(as_of, through="record") & chosen, ThresholdHistory(as_of)
    own = ("player", "cash_day", "record__amount", "record__form", "record__table__name", "record__shift")
    deals = DeskDeal.objects.filter(standing, worth_logging(history), means=DeskDeal.Means.CASH)
    rows = list(deals.values_list(*_HEADER, *own))
    filings = []
    if not desk_only:
        bought = Click.objects.filter(standing, worth_logging(history), kind=Click.Kind.CASH)
        rows += bought.values_list(*_HEADER, *own)
        reported = ("player", "cash_day", "cash_in", "cash_out", "reference")
        filings = [
            FiledReport(*row) for row in Filing.objects.filter(standing).values_list(*_HEADER, *reported)
        ]
    movements = [*(CashMovement(*row) for row in rows), *_paid_out(chosen, as_of), *_at_the_desk(standing)]
    movements.sort(key=lambda each: each.record_id)
    who = people_by_id(
        [*(m.player_id for m in movements if m.player_id), *(f.player_id for f in filings)], as_of
    )
    filed = {(who[f.player_id], f.day, f.currency_id): f for f in sorted(filings)}
    grouped: dict[tuple[Person, date, int], list[CashMovement]] = defaultdict(
        list, {key: [] for key in filed}
    )
    unnamed = []
    for each in movements:
        if each.player_id:
            grouped[who[each.player_id], each.day, each.currency_id].append(each)
        else:
            unnamed.append(((NOBODY, each.day, each.currency_id), [each]))
    found = []
    for key, moved in [*grouped.items(), *unnamed]:
        person, day, currency = key
        thresholds = history.on(day, currency)
        found.append(CashDay(person, day, thresholds.currency, thresholds, moved, filed.get(key), desk_only))
    return sorted(found, key=lambda row: (-row.day.toordinal(), row.currency.pk, -row.larger, row.person.id))


def worth_logging(history: ThresholdHistory) -> Q:
    """Filters out the small sums with nobody named, which are most of the clicker."""
    large = [Q(record__currency=pk, record__amount__gte=least) for pk, least in history.least().items()]
    return Q(Q(player__isnull=False), *large, _connector=Q.OR)


def _paid_out(chosen: Q, as_of: int | None) -> list[CashMovement]:
    columns = ("record", "record__label", "at", "by_name", "record__currency", "player", "cash_day")
    rows = desk_payments(as_of).filter(chosen).values_list(*columns, "record__amount", "record__shift")
    return [CashMovement._make([*row, CASH_OUT, None, shift, ""]) for *row, shift in rows]


def _at_the_desk(standing: Q) -> list[CashMovement]:
    columns = (*_HEADER[:-1], "currency", "player", "cash_day", "amount", "is_out", "record__shift", "method")
    return [
        CashMovement._make([*row, CASH_OUT if is_out else DESK_BUY_IN, None, shift, method])
        for *row, is_out, shift, method in DeskMovement.objects.filter(standing).values_list(*columns)
    ]


def desk_payments(as_of: int | None) -> QuerySet[DeskPayment]:
    """The latest row for each record that is in effect."""
    written = DeskPayment.objects.filter(Q() if as_of is None else Q(entry__lte=as_of))
    later = written.filter(record=OuterRef("record"), pk__gt=OuterRef("pk"))
    return written.filter(in_effect(as_of, through="record"), ~Exists(later))


def latest_payment(record: Record) -> DeskPayment | None:
    return DeskPayment.objects.filter(record=record).order_by("pk").last()


def cash_for(staff: Staff, chosen: Q) -> list[CashDay]:
    return cash_days(chosen, desk_only=not sees_tables(staff))


def log_for(staff: Staff, day: date) -> list[CashDay]:
    return [row for row in cash_for(staff, Q(cash_day=day)) if row.logged]


def reports_due() -> list[CashDay]:
    """Oldest first."""
    due = Flag.objects.filter(is_due=True)
    mains = due.values("player")
    entries = Player.objects.filter(Q(pk__in=mains) | Q(merged_into__in=mains)).values("pk")
    found = cash_days(Q(player__in=entries, cash_day__in=due.values("cash_day")))
    if days := list(due.filter(player=None).values_list("cash_day", flat=True)):
        found += cash_days(Q(player=None, cash_day__in=days))
    return sorted((row for row in found if row.is_due), key=lambda row: row.day)


def due_for(staff: Staff) -> list[CashDay]:
    return reports_due() if sees_tables(staff) else []


def first_due_for(player: Player) -> date | None:
    due = Flag.objects.filter(player=player.main_id, is_due=True).order_by("cash_day")
    return due.values_list("cash_day", flat=True).first()


def missing_details(row: CashDay, held: Mapping[int, list[str]]) -> list[str]:
    """The identity details that a due report still needs. `held` is from `identities_held`."""
    return held.get(row.person.id, list(Identity.FOR_A_REPORT)) if row.is_due else []


def alerted_unnamed(rows: Iterable[CashDay], as_of: int | None = None) -> set[int]:
    """The records among this cash that raised an alert, in any version, while nobody was named for them."""
    large = {
        m.record_id for row in rows for m in row.movements if m.amount > (row.thresholds.flag_above or 0)
    }
    latest = generation = {key: key for key in large}
    while generation:
        earlier = Record.objects.filter(pk__in=generation, replaces__isnull=False).values_list(
            "replaces", "pk"
        )
        generation = {was: generation[key] for was, key in earlier}
        latest = latest | generation
    written = Q() if as_of is None else Q(entry__lte=as_of)
    alerts = Notice.objects.filter(written, kind=UNNAMED_CASH, record__in=latest)
    return {latest[key] for key in alerts.values_list("record", flat=True)}
