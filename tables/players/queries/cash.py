"""The cash log: cash in and cash out, kept apart, for each person, currency and gaming day by the clock."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Q

from casino.house.models import Currency, Player, Staff, entries_of
from casino.records.models import Notice, Record, in_effect
from tables.players.cash_rules import CASH, Action, CashMovement, Rate, Reached, Rule, Window
from tables.players.models import Filing, Flag, Identity, Thresholds
from tables.players.queries.people import NOBODY, Person, is_identified, people_by_id
from tables.players.queries.rules import DailyRates, ThresholdHistory
from tables.players.queries.sums import DAYS_IN_REACH, HEADER, sums_of, unsigned_sums, with_the_days_before
from tables.players.roles import sees_tables

# Kinds of alert.
CASH_FLAG, FLAG_LOWERED, UNNAMED_CASH = "cash_flag", "cash_flag_lowered", "unnamed_cash"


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
    also: str | None

    @property
    def also_in(self) -> set[str]:
        """The codes of the currencies in `also`."""
        return {part.split()[0] for part in (self.also or "").split(";") if part.strip()}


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
    # The rules that the person's day reaches with these sums, whether or not with other currencies too.
    reached: Sequence[Reached] = ()
    # The rule under which a report is made of this line. One line stands for all that count with it.
    report: Reached | None = None
    # The person's other currencies that are in that report.
    counted_with: Sequence["CashDay"] = ()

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
        """By a method such as mobile money. Only a rule that the house has added flags it."""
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
        return self.report is not None

    @property
    def logged(self) -> bool:
        logs_all = not (self.is_unnamed or self.thresholds.log_from)
        return logs_all or bool(self.reached) or self.flagged or self.filed is not None

    @property
    def in_anothers_report(self) -> bool:
        return not self.flagged and any(each.rule.action == Action.REPORT for each in self.reached)

    @property
    def to_identify(self) -> Rule | None:
        return next((each.rule for each in self.reached if each.rule.action == Action.IDENTIFY), None)

    def _others(self) -> Iterator[tuple[Currency, int, str]]:
        """What its report holds besides its own cash."""
        reports = [each.rule for each in self.reached if each.rule.action == Action.REPORT]
        for row in (self, *self.counted_with) if self.flagged else ():
            sums = {} if row is self else {"cash in": row.cash_in, "cash out": row.cash_out}
            if any(set(rule.methods) != {CASH} for rule in reports):
                sums |= {"in by other methods": row.other_in, "out by other methods": row.other_out}
            yield from ((row.currency, amount, way) for way, amount in sums.items() if amount)

    @property
    def also(self) -> str:
        """A filing stores this, to be compared later, so its form never changes."""
        return "; ".join(f"{currency} {currency.plain(n)} {way}" for currency, n, way in self._others())

    @property
    def also_shown(self) -> str:
        return " and ".join(f"{currency} {currency.show(n)} {way}" for currency, n, way in self._others())

    @property
    def is_due(self) -> bool:
        """A report is to be filed, or amended because the figures are no longer those reported."""
        if filed := self.filed:
            return (filed.cash_in, filed.cash_out, filed.also or "") != (
                self.cash_in,
                self.cash_out,
                self.also,
            )
        return self.flagged and not self.desk_only

    @property
    def file_by(self) -> date | None:
        """By the soonest deadline of any rule that it reaches."""
        allowed = [each.rule.days_to_file for each in self.reached if each.rule.days_to_file is not None]
        days = min(allowed, default=self.thresholds.days_to_file)
        return self.day + timedelta(days=days) if self.is_due and days is not None else None

    @property
    def figures(self) -> str:
        ways = (("in", self.cash_in), ("out", self.cash_out))
        return " and ".join(f"{self.currency} {self.currency.show(n)} cash {way}" for way, n in ways if n)

    @property
    def all_figures(self) -> str:
        """With all else that its report holds."""
        return " and ".join(filter(None, [self.figures, self.also_shown]))


def cash_days(
    chosen: Q, *, as_of: int | None = None, desk_only: bool = False, adding: Sequence[CashMovement] = ()
) -> list[CashDay]:
    """Latest and largest first. `chosen` filters on `player` and `cash_day`.

    It must match all of a person's entries, or none. `desk_only` is for those who may not see the clicker.
    `adding` has sums that are about to be written.
    """
    history = ThresholdHistory(as_of)
    movements = [*sums_of(chosen, history, desk_only=desk_only), *adding]
    reported = ("player", "cash_day", "cash_in", "cash_out", "reference", "also")
    standing = Filing.objects.filter(in_effect(as_of, through="record"), chosen)
    filings = [] if desk_only else [FiledReport(*row) for row in standing.values_list(*HEADER, *reported)]
    if not (days := {each.day for each in movements} | {each.day for each in filings}):
        return []
    earlier: list[CashMovement] = []
    if any(rule.window == Window.HOURS_24 for day in days for rule in history.added_on(day)):
        movements, earlier = with_the_days_before(movements, history, desk_only=desk_only)
    named = [each.player_id for each in movements + earlier if each.player_id]
    who = people_by_id(named + [each.player_id for each in filings], as_of)
    filed = {
        (who[f.player_id], f.day, f.currency_id): f for f in sorted(filings, key=attrgetter("record_id"))
    }
    # A sum that nobody is named for has a number of its own, and so stands alone.
    grouped: dict[tuple[Person, date, int], dict[int, list[CashMovement]]] = defaultdict(dict)
    for person, day, currency in filed:
        grouped[person, day, 0][currency] = []
    for n, each in enumerate(movements, 1):
        key = (who[each.player_id], each.day, 0) if each.player_id else (NOBODY, each.day, n)
        grouped[key].setdefault(each.currency_id, []).append(each)
    before = defaultdict(list)
    for each in earlier:
        before[who[each.player_id or 0], each.day].append(each)
    rates, found = DailyRates(history, min(days), max(days)), []
    rules = {day: history.rules_on(day, rates.on(day)) for day in days}
    for (person, day, _), by_currency in grouped.items():
        lines = [
            CashDay(
                person,
                day,
                history.currencies[pk],
                history.on(day, pk),
                own,
                filed.get((person, day, pk)),
                desk_only,
            )
            for pk, own in by_currency.items()
        ]
        theirs = [each for back in DAYS_IN_REACH for each in before[person, day - back]]
        found += _judged(lines, rules[day], rates.on(day), theirs)
    return sorted(found, key=lambda row: (-row.day.toordinal(), row.currency.pk, -row.larger, row.person.id))


def _judged(
    lines: Sequence[CashDay], rules: Sequence[Rule], rate: Rate, earlier: Sequence[CashMovement]
) -> list[CashDay]:
    """One person's day, a line for each currency."""
    sums = [each for line in lines for each in line.movements]
    reached = [found for rule in rules if (found := rule.reached(sums, rate, earlier))]
    lines = [
        replace(line, reached=[r for r in reached if line.currency.pk in r.currencies]) for line in lines
    ]
    if not (reports := [each for each in reached if each.rule.action == Action.REPORT]):
        return lines
    involved = [line for line in lines if any(line.currency.pk in each.currencies for each in reports)]
    # A filed report keeps the currencies that it holds, however they grow. It takes no other's report away.
    holding = [line for line in lines if line.filed and line.filed.also]
    held = {code for line in holding if line.filed for code in line.filed.also_in}
    alone = [
        line
        for line in involved
        if line.currency.code not in held
        and any(r.rule.reached(line.movements, rate, earlier) for r in reports)
    ]
    lead = max(involved, key=lambda line: (bool(line.filed), line.currency == reports[0].rule.currency))
    flagged = {line.currency for line in holding + alone or [lead]}
    others = sorted(
        (line for line in involved if line.currency not in flagged), key=attrgetter("currency.pk")
    )

    def report_of(line: CashDay) -> Reached:
        return max(
            reports, key=lambda r: (line.currency.pk in r.currencies, r.rule.currency == line.currency)
        )

    return [
        replace(line, report=report_of(line), counted_with=others) if line.currency in flagged else line
        for line in lines
    ]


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
    latest = generation = {each.record_id: each.record_id for row in rows for each in row.movements}
    while generation:
        earlier = Record.objects.filter(pk__in=generation, replaces__isnull=False).values_list(
            "replaces", "pk"
        )
        generation = {was: generation[key] for was, key in earlier}
        latest = latest | generation
    written = Q() if as_of is None else Q(entry__lte=as_of)
    alerts = Notice.objects.filter(written, kind=UNNAMED_CASH, record__in=latest)
    return {latest[key] for key in alerts.values_list("record", flat=True)}


def identity_is_needed(player: Player, adding: Sequence[CashMovement]) -> bool:
    """Whether these sums of one day bring them to a figure to identify, with no valid details held.

    Forms that wait for a signature count too, or several could be written before any took effect.
    """
    day, history = adding[0].day, ThresholdHistory()
    if not any(rule.action == Action.IDENTIFY for rule in history.added_on(day)):
        return False
    theirs = entries_of(player.main_id) & Q(cash_day=day)
    lines = cash_days(theirs, adding=[*unsigned_sums(theirs, history), *adding])
    return any(line.to_identify for line in lines) and not is_identified(player.main_id)
