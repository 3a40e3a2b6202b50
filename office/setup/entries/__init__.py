from office.setup.entries import chips, floor, house, staff

__all__ = ["chips", "floor", "house", "staff"]
