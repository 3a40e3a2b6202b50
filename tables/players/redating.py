"""Cash that a wrong clock put on a date which is still to come."""

from collections.abc import Mapping
from datetime import date

from django.db.models import Q

from casino.records import journal, moves
from casino.records.issuing import RecordScope
from casino.records.models import Record, in_effect
from tables.floor.models import Click
from tables.players import flags
from tables.players.cash import desk_payments
from tables.players.models import DeskDeal, DeskPayment


def redate(dates: Mapping[date, date], *, cause: Record) -> None:
    """Put it on its true date, and test that day's totals again."""
    misdated = in_effect(through="record") & Q(cash_day__in=dates)
    records = [each.record for model in (Click, DeskDeal) for each in model.objects.filter(misdated)]
    moves.move([moves.Move(record, RecordScope.of(record), {}, dates) for record in records], cause=cause)
    for was in desk_payments(None).filter(cash_day__in=dates):
        kept = {"record": was.record, "player": was.player, "at": was.at, "by_name": was.by_name}
        journal.add(DeskPayment(**kept, cash_day=dates[was.cash_day]))
    flags.review(Q(cash_day__in=[*dates, *dates.values()]))
