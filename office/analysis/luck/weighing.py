"""Summing the bets of audited round logs by table and day. It can run twice, or be cut off, without harm."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import groupby

from django.db.models import F, Q
from django.utils import timezone

from casino.chance import bets
from casino.chance.spread import Spread
from casino.house.models import House
from casino.records import journal
from casino.rounds import Row, Rules
from casino.rounds.log import name_of
from casino.rounds.memo import Memo
from casino.rules.roulette import Roulette
from office.analysis.models import LoggedPlay, WeighedLog
from surveillance.audit.imports import open_log
from surveillance.audit.models import RoundLog
from surveillance.audit.queries import LogContext

logger = logging.getLogger(__name__)


def weigh_logs() -> None:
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
        return bets.spin(rules.game, (row.settlement for row in rows if row.settlement))
    return bets.deal(
        rules.game, [min(row.stake, row.settlement.played) for row in rows if row.settlement], _due(rows)
    )
