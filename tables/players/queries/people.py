"""Who players are: the person behind each entry in the book, and their history, bars and identity details."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, cast

from django.db.models import Field, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.text import get_text_list

from casino.house.models import Player, Staff, entries_of
from casino.house.queries import clock_day
from casino.records import players
from tables.players.models import Bar, Identity, Photo, PlayerChange
from tables.players.roles import IDENTITY_READERS


@dataclass(frozen=True)
class Person:
    """An entry in the book of players, together with those merged into it."""

    id: int
    name: str
    # `Barred` or `Self-excluded`, as things stand now. Blank when read as of a journal entry.
    bar: str = ""
    # Likewise, `Watched` and `Linked`.
    marks: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("player", args=[self.id]) if self.id else reverse("cash-log")

    @classmethod
    def of(cls, player: Player) -> "Person":
        return cls(player.main_id, str(player.main), players.bar_on(player), players.marks(player))


NOBODY = Person(0, "Nobody named")


def people_by_id(entries: Iterable[int], as_of: int | None = None) -> dict[int, Person]:
    """The person that each of these player ids stands for, now or as of a journal entry."""
    rows = Player.objects.select_related("merged_into").in_bulk(set(entries))
    if as_of is None or not rows:
        return {pk: Person.of(player) for pk, player in rows.items()}
    later = PlayerChange.objects.filter(entry__gt=as_of).select_related("was_merged_into")
    then = {change.player_id: change for change in later.order_by("-entry", "-pk")}
    found = {}
    for pk, player in rows.items():
        main = (then[pk].was_merged_into if pk in then else player.merged_into) or player
        found[pk] = Person(main.pk, then[main.pk].was_called if main.pk in then else str(main))
    return found


def player_changes() -> QuerySet[PlayerChange]:
    return PlayerChange.objects.exclude(text="").order_by("-pk")


def barred_players() -> QuerySet[Player]:
    """One entry for each person who is barred or self-excluded now."""
    return Player.objects.filter(players.barred_now(timezone.now()), merged_into=None).order_by("search_text")


def holds(now: datetime) -> Q:
    """For bars."""
    return Q(stands=True) & (Q(until=None) | Q(until__gte=clock_day(now)) | Q(outlasts_term=True))


def bars_in_force(player: Player, now: datetime) -> QuerySet[Bar]:
    return Bar.objects.filter(entries_of(player.main_id), holds(now)).order_by("pk")


def exclusions_in_force(player: Player, now: datetime) -> list[Bar]:
    """Longest first. `Player.bar` does not show one that a longer bar covers."""
    found = bars_in_force(player, now).filter(kind=Player.Bar.SELF_EXCLUDED) if player.bar else []
    return sorted(found, key=lambda bar: bar.until or date.max, reverse=True)


def describe_bar(player: Player, bar: Bar, now: datetime) -> str:
    """`Wong is self-excluded until 14 March 2026`."""
    return f"{player} is {bar.get_kind_display().lower()}{players.how_long(bar.until, now)}"


def identities_of(player: Player) -> QuerySet[Identity]:
    """Held under any of the person's entries."""
    return Identity.objects.filter(entries_of(player.main_id))


def identities_held(persons: Iterable[Person]) -> dict[int, list[str]]:
    """For each person whose identity details are held, by id: the fields that a report still needs."""
    mains = {person.id for person in persons}
    lacking: dict[int, list[str]] = {}
    held = Identity.objects.filter(Q(player__in=mains) | Q(player__merged_into__in=mains))
    for row in held.select_related("player"):
        so_far = lacking.get(row.player.main_id, Identity.FOR_A_REPORT)
        lacking[row.player.main_id] = [
            name for name in so_far if not getattr(row, name) or (name == "document" and row.has_expired)
        ]
    return lacking


def is_identified(main_id: int) -> bool:
    """Whether details are held from a document that has not expired."""
    return any(not each.has_expired for each in Identity.objects.filter(entries_of(main_id)))


def photos_for(staff: Staff) -> QuerySet[Photo]:
    """Without their bytes. A document is seen only by those who read identity details."""
    found = Photo.objects.defer("content").order_by("-pk")
    return found if staff.holds(IDENTITY_READERS) else found.filter(kind=Photo.Kind.FACE)


def details_in_words(names: Sequence[str]) -> str:
    labels: list[Any] = [cast(Field, Identity._meta.get_field(name)).verbose_name for name in names]
    return str(get_text_list(labels, "and"))
