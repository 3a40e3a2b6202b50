"""Each table's, game's and dealer's result for a period, against what chance allows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import accumulate
from typing import NamedTuple

from django.utils.formats import date_format

from casino.chance import luck
from casino.chance.luck import Logged, Rated, Takings, Verdict
from casino.chance.spreads import Spread
from casino.house.models import Currency, Staff
from floats.results.queries.days import COUNTED
from office.analysis.queries.results import read_results
from office.luck.models import LoggedPlay
from office.reports.figures import (
    IMPORTED,
    ONE_DAY,
    DailyResult,
    Span,
    add_months,
    game_name,
    grouped,
    quarter_start,
)
from office.reports.queries.days import Calendar
from surveillance.audit.models import RoundLog
from tables.breaks.queries.who_was_where import minutes_dealt
from tables.floor.models import Game
from tables.players.queries.play import rated_play

MONTH, QUARTER = "month", "quarter"
BETS, RATINGS, HISTORY = "bets", "ratings", "history"
PAST = 365 * ONE_DAY
RATED_PAST = 90 * ONE_DAY
MAX_DAYS_TO_REVIEW = 4

# A table's id, and a gaming day.
TableDay = tuple[int, date]


@dataclass(frozen=True)
class Period:
    """A calendar month or quarter. It is judged up to the last finished day."""

    kind: str
    first: date

    @classmethod
    def containing(cls, day: date, kind: str) -> "Period":
        return cls(kind, day.replace(day=1) if kind == MONTH else quarter_start(day))

    def __str__(self) -> str:
        if self.kind == MONTH:
            return date_format(self.first, "F Y")
        return f"{date_format(self.first, 'F')} to {date_format(add_months(self.first, 2), 'F Y')}"

    @property
    def months(self) -> int:
        return 1 if self.kind == MONTH else 3

    def span(self, calendar: Calendar) -> Span:
        return calendar.to_date(self.first, add_months(self.first, self.months - 1))


class Bets(NamedTuple):
    spread: Spread
    rounds: int
    result: float


class Ratings(NamedTuple):
    spread: Spread
    bought_in: int


@dataclass
class Sources:
    """What is known of each table's day besides its count: logged bets, ratings, and who dealt."""

    bets: dict[TableDay, Bets] = field(default_factory=dict)
    ratings: dict[TableDay, Ratings] = field(default_factory=dict)
    # Each dealer's share of the day, by id.
    dealing: dict[TableDay, dict[int, float]] = field(default_factory=dict)


def read_sources(span: Span) -> Sources:
    sources = Sources(ratings=_ratings(Span(span.since - RATED_PAST, span.until)), dealing=_dealing(span))
    plays = LoggedPlay.objects.filter(date__range=span.ends, log__log__stage=RoundLog.Stage.AUDITED)
    for key, own in grouped(
        plays.order_by("-rounds", "-log"), lambda play: (play.table_id, play.date)
    ).items():
        apart = _without_overlaps(own)
        spread = Spread.total(Spread(play.mean, play.variance, play.third) for play in apart)
        sources.bets[key] = Bets(
            spread, sum(play.rounds for play in apart), sum(play.result for play in apart)
        )
        rounds = sum((Counter(play.dealers) for play in apart), Counter[str]())
        if rounds and key not in sources.dealing:
            sources.dealing[key] = {int(dealer): n / rounds.total() for dealer, n in rounds.items()}
    return sources


def _without_overlaps(plays: Sequence[LoggedPlay]) -> list[LoggedPlay]:
    """Where logs may hold the same rounds, only the first is taken: the fullest, and then the latest."""

    def is_clear(one: LoggedPlay, other: LoggedPlay) -> bool:
        if not (one.first_at and one.last_at and other.first_at and other.last_at):
            return False
        return one.last_at <= other.first_at or other.last_at <= one.first_at

    taken: list[LoggedPlay] = []
    for play in plays:
        if all(is_clear(play, other) for other in taken):
            taken.append(play)
    return taken


def _ratings(span: Span) -> dict[TableDay, Ratings]:
    """No bet swings less than an even chance, whose standard deviation is about the stake."""
    whole = [each for each in rated_play(*span.ends) if each.theoretical_win is not None]
    return {
        key: Ratings(
            Spread.total(
                Spread(each.theoretical_win or 0, (each.rounds or 0) * (each.average_bet or 0) ** 2)
                for each in own
            ),
            sum(each.bought for each in own),
        )
        for key, own in grouped(whole, lambda each: (each.table_id, each.day)).items()
    }


def _dealing(span: Span) -> dict[TableDay, dict[int, float]]:
    by_day = grouped(minutes_dealt(*span.ends), lambda dealt: (dealt.table, dealt.day))
    return {
        key: {dealt.staff: dealt.minutes / whole for dealt in own}
        for key, own in by_day.items()
        if (whole := sum(dealt.minutes for dealt in own))
    }


class Point(NamedTuple):
    """The running totals after one day."""

    win: int
    expected: float
    low: float
    high: float


@dataclass
class Finding:
    """The result of one table or, with no `table`, of all a game's tables that could be judged."""

    currency: Currency
    game: str
    table: str | None
    # The days that are judged, in order, and the spread of the running total after each.
    days: Sequence[DailyResult]
    path: dict[date, Spread] = field(default_factory=dict)
    bases: Sequence[str] = ()
    # Days of play that are not judged: still estimated or pending, or without the logs or ratings.
    left_out: int = 0
    # The rounds logged, or the earlier days that the band rests on.
    evidence: int = 0
    past_is_imported: bool = False
    # For a game: the tables in it.
    parts: Sequence["Finding"] = ()
    verdict: Verdict = Verdict.TOO_LITTLE

    @property
    def name(self) -> str:
        return self.table or game_name(self.game)

    @property
    def spread(self) -> Spread | None:
        return self.path[max(self.path)] if self.path else None

    @property
    def win(self) -> int:
        return sum(row.win or 0 for row in self.days)

    @property
    def drop(self) -> int:
        return sum(row.drop or 0 for row in self.days)

    @property
    def is_imported(self) -> bool:
        return any(row.basis == IMPORTED for row in self.days)

    @property
    def is_a_test(self) -> bool:
        """A game with one table only repeats that table's test."""
        return bool(self.path) and len(self.parts) != 1

    def points(self) -> dict[date, Point]:
        by_day = grouped(self.days, lambda row: row.date)
        wins = accumulate(sum(row.win or 0 for row in by_day[day]) for day in self.path)
        return {
            day: Point(win, spread.mean, *spread.band(luck.SHARE))
            for (day, spread), win in zip(self.path.items(), wins, strict=True)
        }


@dataclass(frozen=True)
class DealerFinding:
    staff: Staff
    chance: float
    # The days that they dealt, worst first.
    days: Sequence[DailyResult]


@dataclass(frozen=True)
class Judgement:
    span: Span
    tables: Sequence[Finding]
    games: Sequence[Finding]
    dealers_tested: int
    # Only those whose days stand out.
    dealers: Sequence[DealerFinding]
    tested: int


def with_history(span: Span) -> Span:
    """All the days that `judge` reads."""
    return Span(span.since - PAST, span.until)


def judge(span: Span) -> Judgement:
    whole = with_history(span)
    with read_results(whole) as reader:
        ids = {name: table.pk for name, table in reader.tables.items()}
        known = read_sources(span)
        by_table = grouped(reader.rows(whole), lambda row: (row.currency, row.table, row.game))
    played = [key for key, rows in by_table.items() if rows[-1].date in span]
    tables = [
        _table(reader.currencies[key[0]], by_table[key], span, ids.get(key[1], 0), known)
        for key in sorted(played, key=lambda key: (key[0], reader.table_order(key[1])))
    ]
    by_game = grouped(tables, lambda table: (table.currency.pk, Game.values.index(table.game)))
    games = [_game(own) for _, own in sorted(by_game.items())]

    counted = [[row for row in by_table[key] if row.date in span and row.basis == COUNTED] for key in played]
    dealt = [
        [(r, known.dealing[k]) for r in rows if (k := (ids[r.table], r.date)) in known.dealing]
        for rows in counted
    ]
    chances = luck.dealer_chances([luck.Dealt(r.drop or 0, r.win or 0, s) for r, s in days] for days in dealt)
    tested = sum(finding.is_a_test for finding in (*tables, *games)) + len(chances)
    for finding in (*tables, *games):
        finding.verdict = luck.verdict(finding.spread, finding.win, tested=tested)
    standing_out = [
        DealerFinding(staff, chances[staff.pk], _dealt_by(staff, dealt))
        for staff in Staff.objects.all()
        if chances.get(staff.pk, 1) <= luck.alarm_chance(tested)
    ]
    return Judgement(span, tables, games, len(chances), standing_out, tested)


def _table(
    currency: Currency, rows: Sequence[DailyResult], span: Span, table: int, known: Sources
) -> Finding:
    """Uses the best basis that has enough data. An estimate is never judged: the clicker may be wrong."""
    sure = [row for row in rows if row.basis in (COUNTED, IMPORTED)]
    past, days = [row for row in sure if row.date < span.since], [row for row in sure if row.date in span]
    played = sum(row.date in span for row in rows)

    def found(
        basis: str, judged: Sequence[DailyResult], path: Sequence[Spread] | None, evidence: int
    ) -> Finding:
        steps = dict(zip((row.date for row in judged), path, strict=True)) if path else {}
        bases, left_out = [basis] if path else [], played - len(judged)
        imported = basis == HISTORY and any(row.basis == IMPORTED for row in past)
        return Finding(
            currency, rows[0].game, rows[0].table, judged, steps, bases, left_out, evidence, imported
        )

    def rated(some: Sequence[DailyResult]) -> dict[DailyResult, Rated]:
        given = {row: known.ratings.get((table, row.date)) for row in some}
        return {row: Rated(row.drop or 0, row.win or 0, *its) for row, its in given.items() if its}

    logged = {
        row: Logged(row.drop or 0, row.win or 0, *bets)
        for row in days
        if (bets := known.bets.get((table, row.date)))
    }
    if len(logged) >= luck.ENOUGH * len(days) and (path := luck.from_bets(list(logged.values()))):
        return found(BETS, list(logged), path, sum(day.rounds for day in logged.values()))
    before, now = list(rated(past).values()), rated(days)
    if len(now) >= luck.ENOUGH * len(days) and (path := luck.from_ratings(before, list(now.values()))):
        return found(RATINGS, list(now), path, len(before))
    takings = [[Takings(row.drop or 0, row.win or 0) for row in each] for each in (past, days)]
    return found(HISTORY, days, luck.from_history(*takings), sum(bool(row.drop) for row in past))


def _game(tables: Sequence[Finding]) -> Finding:
    parts = [table for table in tables if table.path]
    days = sorted((row for table in parts for row in table.days), key=lambda row: row.date)
    latest: dict[str, Spread] = {}
    path = {}
    for day in sorted({row.date for row in days}):
        latest |= {table.name: table.path[day] for table in parts if day in table.path}
        path[day] = Spread.total(latest.values())
    bases = [basis for basis in (BETS, RATINGS, HISTORY) if any(basis in table.bases for table in parts)]
    return Finding(tables[0].currency, tables[0].game, None, days, path, bases, parts=parts)


def _dealt_by(
    staff: Staff, dealt: Sequence[Sequence[tuple[DailyResult, dict[int, float]]]]
) -> list[DailyResult]:
    """Worst first, by their share of each day's loss in proportion to the table's usual drop."""
    scored = []
    for days in filter(None, dealt):
        usual = sum(row.drop or 0 for row, _ in days) / len(days) or 1
        scored += [
            (shares[staff.pk] * (row.win or 0) / usual, row) for row, shares in days if staff.pk in shares
        ]
    return [row for _, row in sorted(scored, key=lambda pair: pair[0])]


@dataclass(frozen=True)
class Shortfall:
    row: DailyResult
    # How far the day's win fell below what was expected, in minor units.
    amount: int


def worst_days(finding: Finding) -> Sequence[Shortfall]:
    if finding.verdict not in (Verdict.BELOW, Verdict.REVIEW):
        return []
    found = []
    for table in finding.parts or [finding]:
        before = 0.0
        for row in table.days:
            expected, before = table.path[row.date].mean - before, table.path[row.date].mean
            found.append(Shortfall(row, round(expected - (row.win or 0))))
    return sorted((day for day in found if day.amount > 0), key=lambda day: -day.amount)[:MAX_DAYS_TO_REVIEW]
