"""Which person each entry stands for, now or as of a journal entry."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.urls import reverse

from casino.house.models import Player
from casino.records import players
from tables.players.models import PlayerChange


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    # `Barred` or `Self-excluded`, as things stand now. A reading as of a journal entry leaves it out.
    bar: str = ""

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("player", args=[self.id]) if self.id else reverse("cash-log")

    @classmethod
    def of(cls, player: Player) -> "Person":
        return cls(player.main_id, str(player.main), players.bar_on(player))


NOBODY = Person(0, "Nobody named")


def people(entries: Iterable[int], as_of: int | None = None) -> dict[int, Person]:
    """By the id of each entry."""
    rows = Player.objects.select_related("merged_into").in_bulk(set(entries))
    if as_of is None or not rows:
        return {pk: Person.of(player) for pk, player in rows.items()}
    later = PlayerChange.objects.filter(entry__gt=as_of).select_related("was_merged_into")
    then = {change.player_id: change for change in later.order_by("-pk")}
    found = {}
    for pk, player in rows.items():
        main = (then[pk].was_merged_into if pk in then else player.merged_into) or player
        found[pk] = Person(main.pk, then[main.pk].was_called if main.pk in then else str(main))
    return found
