from tables.markers.entries import owed, play, settings

__all__ = ["owed", "play", "settings"]
