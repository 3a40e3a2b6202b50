from office.setup.entries import chips, floor, games, house, staff

__all__ = ["chips", "floor", "games", "house", "staff"]
