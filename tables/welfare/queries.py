"""Who is self-excluded, watched or linked, and what has been said to them."""

from collections.abc import Collection
from datetime import date, datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from casino.house.models import Player, entries_of
from casino.house.queries import clock_day
from casino.records.models import Attachment, Record
from tables.players.models import Bar, Photo
from tables.players.queries.people import Person, holds
from tables.welfare.models import Conversation, ExclusionForm, Mark


class Exclusion(NamedTuple):
    bar: Bar
    person: Person
    form: Record | None
    # The form carries a picture of the paper that the player signed.
    is_signed: bool
    # Its term has run, so an interview can end it.
    may_end: bool


def exclusions(now: datetime, chosen: Q | None = None) -> list[Exclusion]:
    """The longest that each person is under, the soonest to end first. `chosen` filters on `player`."""
    holding = Bar.objects.filter(holds(now), chosen or Q(), kind=Player.Bar.SELF_EXCLUDED)
    bars = sorted(holding.select_related("player__merged_into"), key=lambda bar: (_last_day(bar), -bar.pk))
    longest, today = {bar.player.main_id: bar for bar in bars}, clock_day(now)
    written = ExclusionForm.objects.filter(exclusion__in=holding.values("pk")).order_by("pk")
    forms = {each.exclusion_id: each.record for each in written.select_related("record")}
    files = Attachment.objects.filter(record__in=written.values("pk"), withdrawal=None)
    signed = set(written.filter(pk__in=files.values("record")).values_list("exclusion", flat=True))
    return [
        Exclusion(bar, Person.of(bar.player), forms.get(bar.pk), bar.pk in signed, _last_day(bar) < today)
        for bar in sorted(longest.values(), key=lambda bar: (_last_day(bar), bar.pk))
    ]


def _last_day(bar: Bar) -> date:
    return bar.until or date.max


def conversations() -> QuerySet[Conversation]:
    return Conversation.objects.select_related("record", "player__merged_into")


def marks() -> QuerySet[Mark]:
    """Those that stand, oldest first, without links between entries that have proved to be one person."""
    first, second = Coalesce("player__merged_into", "player"), Coalesce("other__merged_into", "other")
    found = Mark.objects.filter(Q(other=None) | ~Q(Exact(first, second)), stands=True)
    return found.select_related("record", "player__merged_into", "other__merged_into").order_by("pk")


def watches_on(main_id: int) -> QuerySet[Mark]:
    return marks().filter(entries_of(main_id), other=None)


def links_of(main_id: int) -> list[Mark]:
    return list(marks().filter(entries_of(main_id) | entries_of(main_id, "other"), other__isnull=False))


def people_in(mark: Mark) -> list[Player]:
    return [each.main for each in (mark.player, mark.other) if each]


def linked_to(main_id: int) -> list[Player]:
    found = (each for link in links_of(main_id) for each in people_in(link) if each.pk != main_id)
    return list(dict.fromkeys(found))


def faces(mains: Collection[int]) -> dict[int, Photo]:
    """The latest of each person, by their id, without its bytes."""
    theirs = Q(player__in=mains) | Q(player__merged_into__in=mains)
    found = Photo.objects.filter(theirs, kind=Photo.Kind.FACE).defer("content").select_related("player")
    return {each.player.main_id: each for each in found.order_by("pk")}
