"""Cash that the cash desk pays a player under another procedure's form. Inside that form's operation."""

from collections.abc import Callable
from datetime import datetime

from casino.house.models import Player
from casino.house.queries import clock_day
from casino.records import journal
from casino.records.models import Record
from casino.records.record_types import SubmissionLink
from tables.players import flags
from tables.players.models import DeskPayment

# By the code of a form that moves cash: the page on which its player is named afterwards.
NAMED_ON: dict[str, Callable[[Record], SubmissionLink]] = {}
NAME_THE_PLAYER = "Name the player"


def put_down_to(player: Player | None, record: Record, *, at: datetime, by_name: str) -> None:
    """Say whose cash out the record's amount is, in place of anyone named before."""
    last = latest_for(record)
    if last is None or last.player != player:
        journal.add(DeskPayment(record=record, player=player, cash_day=clock_day(at), at=at, by_name=by_name))
        review(record)


def latest_for(record: Record) -> DeskPayment | None:
    return DeskPayment.objects.filter(record=record).order_by("pk").last()


def review(record: Record) -> None:
    """After the record has changed hands, taken effect or become void."""
    for payment in DeskPayment.objects.filter(record=record).order_by("-pk")[:2]:
        flags.review_cash(record, payment.player, payment.cash_day)
