"""Cash that the cash desk pays a player under another procedure's form. Inside that form's operation."""

from datetime import datetime

from django.db.models import Q

from casino.house.models import Player
from casino.house.models.players import entries_of
from casino.house.queries import clock_day
from casino.records import journal
from casino.records.models import Record
from tables.ratings import flags
from tables.ratings.models import DeskPayment


def put_down_to(player: Player | None, record: Record, *, at: datetime, by_name: str) -> None:
    """Say whose cash out the record's amount is, in place of anyone named before."""
    last = DeskPayment.objects.filter(record=record).order_by("pk").last()
    if (last.player if last else None) != player:
        journal.add(DeskPayment(record=record, player=player, cash_day=clock_day(at), at=at, by_name=by_name))
        review(record)


def review(record: Record) -> None:
    """After the record has changed hands, or become void."""
    for payment in DeskPayment.objects.filter(record=record).order_by("-pk")[:2]:
        if payment.player:
            flags.review(entries_of(payment.player.main_id) & Q(cash_day=payment.cash_day))
