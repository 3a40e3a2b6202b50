"""Whom an entry in a log is about."""

from dataclasses import astuple

from casino.house.models import Player
from casino.records.players import NewPlayer, Someone


def without_listing(who: Someone | None) -> tuple[Player | None, str]:
    """A known player, or else words. Adding a player to the book would tell the pit who is being watched."""
    if isinstance(who, NewPlayer):
        return None, ", ".join(filter(None, (part.strip() for part in astuple(who))))
    return who, ""
