"""Summing the bets of audited round logs, and telling managers of results that luck does not explain.

Both can run twice, or be cut off, without harm.
"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import groupby

from django.db.models import F, Q
from django.utils import timezone

from casino.chance import spreads
from casino.chance.luck import Verdict
from casino.chance.spreads import Spread
from casino.house.models import House
from casino.house.roles import MANAGERS
from casino.records import journal, notices
from casino.rounds import Row, Rules
from casino.rounds.log import Memo, name_of
from casino.rules.roulette import Roulette
from office.luck import sentences
from office.luck.models import LoggedPlay, LuckAlarm, WeighedLog
from office.luck.queries import MONTH, QUARTER, Judgement, Period, judge
from office.reports.figures import ONE_DAY, add_months
from office.reports.queries.days import Calendar
from surveillance.audit.imports import open_log
from surveillance.audit.models import RoundLog
from surveillance.audit.queries.rounds import LogContext

logger = logging.getLogger(__name__)

# A period is still checked for this long after it ends, while its last counts and logs come in.
GRACE = 10 * ONE_DAY


def weigh_logs() -> None:
    """Sum each newly audited log's bets by table and day."""
    audited = RoundLog.objects.filter(stage=RoundLog.Stage.AUDITED)
    for log in audited.filter(Q(weighed=None) | ~Q(weighed__run=F("run"))).select_related("table"):
        try:
            with House.remembered():
                plays = _plays(log)
        except Exception:
            # One log must not hold up the others, or the alarms.
            logger.exception("Round log %s was not weighed. The next run tries again.", log.pk)
            continue
        with journal.writing("weigh_log", by=None, now=timezone.now()):
            # It may have been removed, or audited again, in the meantime.
            if audited.filter(pk=log.pk, run=log.run).exists():
                WeighedLog.objects.filter(log=log).delete()
                WeighedLog.objects.create(log=log, run=log.run)
                LoggedPlay.objects.bulk_create(plays)


def _plays(log: RoundLog) -> list[LoggedPlay]:
    context, found = LogContext(log), dict[tuple[int, date], LoggedPlay]()
    with open_log(context) as opened:
        for rows in _rounds(opened.rows()):
            first = rows[0]
            name = first.texts.get("table", "")
            table, spread = context.table(name), _spread(rows, context.rules(name, first.time))
            when = context.when(table, first.time)
            if table is None or when.day is None or spread is None:
                continue
            if (table.pk, when.day) not in found:
                found[table.pk, when.day] = LoggedPlay(log_id=log.pk, table=table, date=when.day)
            play = found[table.pk, when.day]
            play.rounds += 1
            play.result -= _due(rows) + sum(row.difference or 0 for row in rows)
            play.mean += spread.mean
            play.variance += spread.variance
            play.third += spread.third
            if when.moment:
                play.first_at = min(play.first_at or when.moment, when.moment)
                play.last_at = max(play.last_at or when.moment, when.moment)
            if dealer := context.dealer(first.texts.get("dealer", "")):
                play.dealers[str(dealer.pk)] = play.dealers.get(str(dealer.pk), 0) + 1
    return list(found.values())


def _rounds(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Where a log numbers no rounds, neighbours with the same number or dealer's hand are one."""
    spelt = Memo(name_of, most=2_000)

    def round_of(row: Row) -> tuple[str, ...]:
        names = ("table", "round") if row.texts.get("round") else ("table", "result", "dealer_cards")
        return tuple(spelt[row.texts.get(name, "")] for name in names)

    settled = (row for row in rows if row.settlement and row.due is not None)
    return (list(own) for _, own in groupby(settled, round_of))


def _due(rows: Sequence[Row]) -> int:
    return sum(row.settlement.net for row in rows if row.settlement)


def _spread(rows: Sequence[Row], rules: Rules) -> Spread | None:
    if isinstance(rules.game, Roulette):
        return spreads.of_spin(rules.game, (row.settlement for row in rows if row.settlement))
    return spreads.of_deal(
        rules.game, [min(row.stake, row.settlement.played) for row in rows if row.settlement], _due(rows)
    )


def raise_alarms(now: datetime) -> None:
    """Once for each table, game or dealer in a period."""
    calendar = Calendar.read()
    days = (calendar.finished - GRACE, calendar.finished)
    for period in dict.fromkeys(Period.containing(day, kind) for kind in (MONTH, QUARTER) for day in days):
        span = period.span(calendar)
        # In its first month a quarter is that month.
        if period.kind == QUARTER and span.until.month == span.since.month:
            continue
        for about, text in _alarms(judge(span)):
            _raise_once(period, about, f"Luck or leak, {period}: {text}", now)


def _alarms(found: Judgement) -> Iterator[tuple[str, str]]:
    for finding in (*found.tables, *found.games):
        # A game's alarm would only repeat its table's.
        if finding.verdict == Verdict.REVIEW and not any(t.verdict == Verdict.REVIEW for t in finding.parts):
            about = (
                f"table {finding.currency} {finding.table}"
                if finding.table
                else f"game {finding.currency} {finding.game}"
            )
            text = f"{sentences.sentence(finding, found.tested)} {sentences.grounds(finding)}"
            yield about, f"{text} See Reports, Luck or leak."
    for dealer in found.dealers:
        # The alarm is kept for ever, and a name does not belong in it.
        text = "The days that one dealer worked went worse than luck explains. See Reports, Luck or leak."
        yield f"dealer {dealer.staff.pk}", text


def _raise_once(period: Period, about: str, text: str, now: datetime) -> None:
    """A quarter raises no alarm about something that one of its months has raised one about."""
    subject = f"{period.kind} {period.first} {about}"
    months = [f"{MONTH} {add_months(period.first, n)} {about}" for n in range(period.months)]
    with journal.writing("check_luck", by=None, now=now):
        if not LuckAlarm.objects.filter(subject__in=[subject, *months]).exists():
            journal.add(LuckAlarm(subject=subject, notice=notices.alert("luck", text, to=MANAGERS)))
