"""Telling surveillance and the casino manager of a pair that stands out. It can run twice without harm."""

from datetime import date, datetime, timedelta

from casino.house.models import entries_of
from casino.house.queries import clock_day
from casino.house.roles import CASINO_MANAGERS, Role
from casino.records import journal, notices
from surveillance.pairs import queries
from surveillance.pairs.models import PairAlarm

PAIR = "pair"
# The same two raise no second alarm within this time.
QUIET = timedelta(days=90)


def check_pairs(now: datetime) -> None:
    """Over the days to last Sunday. To look every night would raise more false alarms."""
    today = clock_day(now)
    raise_pair_alarms(today - timedelta(days=today.isoweekday()), now)


def raise_pair_alarms(until: date, now: datetime) -> None:
    since, until = queries.span_of(None, until, now)
    with journal.snapshot():
        leads = queries.Floor(since, until, now).leads()
    for lead in leads:
        with journal.writing("check_pairs", by=None, now=now):
            theirs = PairAlarm.objects.filter(entries_of(lead.player.pk), dealer=lead.dealer)
            if not theirs.filter(until__gt=until - QUIET).exists():
                text = "A dealer and a player have been together more than chance explains. See Audit, Cases."
                notice = notices.alert(PAIR, text, to=CASINO_MANAGERS | {Role.SURVEILLANCE})
                journal.add(
                    PairAlarm(notice=notice, dealer=lead.dealer, player=lead.player, since=since, until=until)
                )
