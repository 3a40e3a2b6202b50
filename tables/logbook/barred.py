"""Barred and self-excluded players who are at a table now. The board and the message book both read this."""

from dataclasses import dataclass, field
from typing import cast

from casino.house.models import Player
from casino.records import players
from tables.colours.models import Bank, Marking
from tables.colours.palette import name_of
from tables.floor import seats
from tables.floor.models import Phase, Table


@dataclass
class Barred:
    table: Table
    player: Player
    colours: list[str] = field(default_factory=list)

    @property
    def bar(self) -> str:
        return players.bar_on(self.player)

    @property
    def text(self) -> str:
        colours = f", on {' and '.join(sorted(self.colours))}" if self.colours else ""
        return f"{players.warning(self.player)} Playing at {self.table}{colours}."


def at_tables() -> list[Barred]:
    """Each person once for each table, whether they have a seat, a colour or both."""
    found: dict[tuple[int, int], Barred] = {}

    def note(table: Table, player: Player) -> Barred:
        return found.setdefault((table.pk, player.main_id), Barred(table, player))

    # The board asks after every change, and the whole rows take far longer to ask for than a yes or no.
    seated = seats.taken().exclude(player__bar="")
    for seat in seated if seated.exists() else ():
        note(seat.table, seat.player)
    marked = Bank.objects.filter(in_play=True, marking__player__bar__gt="").exclude(table__phase=Phase.CLOSED)
    whole = marked.select_related("table", "marking__player__merged_into").order_by("pk")
    for bank in whole if marked.exists() else ():
        holder = cast(Player, cast(Marking, bank.marking).player)
        note(bank.table, holder).colours.append(name_of(bank.colour).lower())
    return [each for each in found.values() if each.bar]
