"""What the cash desk has asked the pit about players' chips, and what the pit has said."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import QuerySet

from casino.house.models import Player, entries_of
from casino.records.models import Record
from tables.wins.models import WinAnswer, WinCheck


def questions() -> QuerySet[WinCheck]:
    return WinCheck.objects.select_related("record__currency", "player__merged_into", "claimed_at")


def answer_to(question: Record) -> WinAnswer | None:
    return WinAnswer.objects.filter(question=question).select_related("record").first()


def with_answers(asked: Sequence[WinCheck]) -> list[tuple[WinCheck, WinAnswer | None]]:
    found = WinAnswer.objects.filter(question__in=[each.pk for each in asked]).select_related("record")
    answers = {each.question_id: each for each in found}
    return [(each, answers.get(each.pk)) for each in asked]


def is_confirmed(player: Player, since: datetime) -> bool:
    """Whether the pit's last word on them, since then, was yes."""
    theirs = WinAnswer.objects.filter(entries_of(player.main_id), record__happened_at__gte=since)
    return theirs.order_by("pk").values_list("outcome", flat=True).last() == WinAnswer.Outcome.CONFIRMED
