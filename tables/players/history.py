"""A player's history. It is written inside the operation that changes them."""

from casino.house.models import Player
from casino.records import journal
from tables.players.models import PlayerChange


def note(player: Player, text: str) -> None:
    """Call it before the change. With no text it is kept only for finished reports."""
    entry = journal.current()
    journal.add(
        PlayerChange(
            player=player,
            at=entry.now,
            by_name=str(entry.by),
            text=text.strip(),
            was_called=str(player),
            was_merged_into_id=player.merged_into_id,
        )
    )
