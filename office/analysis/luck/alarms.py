"""Telling managers of a result that luck does not explain, once for each table and period."""

from collections.abc import Iterator
from datetime import datetime

from casino.chance.luck import Verdict
from casino.house.roles import MANAGERS
from casino.records import journal, notices
from office.analysis.luck import wording
from office.analysis.luck.judging import Judgement, judge
from office.analysis.luck.periods import MONTH, QUARTER, Period
from office.analysis.models import LuckAlarm
from office.reports.figures import ONE_DAY, add_months
from office.reports.queries.days import Calendar

# A period is still checked for this long after it ends, while its last counts and logs come in.
GRACE = 10 * ONE_DAY


def check(now: datetime) -> None:
    calendar = Calendar.read()
    days = (calendar.finished - GRACE, calendar.finished)
    for period in dict.fromkeys(Period.holding(day, kind) for kind in (MONTH, QUARTER) for day in days):
        span = period.span(calendar)
        # In its first month a quarter is that month.
        if period.kind == QUARTER and span.until.month == span.since.month:
            continue
        for about, text in _alarms(judge(span)):
            _raise(period, about, f"Luck or leak, {period}: {text}", now)


def _alarms(found: Judgement) -> Iterator[tuple[str, str]]:
    for finding in (*found.tables, *found.games):
        # A game's alarm would only repeat its table's.
        if finding.verdict == Verdict.REVIEW and not any(t.verdict == Verdict.REVIEW for t in finding.parts):
            about = (
                f"table {finding.currency} {finding.table}"
                if finding.table
                else f"game {finding.currency} {finding.game}"
            )
            text = f"{wording.sentence(finding, found.tested)} {wording.grounds(finding)}"
            yield about, f"{text} See Reports, Luck or leak."
    for dealer in found.dealers:
        # The alarm is kept for ever, and a name does not belong in it.
        text = "The days that one dealer worked went worse than luck explains. See Reports, Luck or leak."
        yield f"dealer {dealer.staff.pk}", text


def _raise(period: Period, about: str, text: str, now: datetime) -> None:
    """A quarter raises none for what one of its months already has."""
    subject = f"{period.kind} {period.first} {about}"
    months = [f"{MONTH} {add_months(period.first, n)} {about}" for n in range(period.months)]
    with journal.writing("check_luck", by=None, now=now):
        if not LuckAlarm.objects.filter(subject__in=[subject, *months]).exists():
            journal.add(LuckAlarm(subject=subject, notice=notices.alert("luck", text, to=MANAGERS)))
