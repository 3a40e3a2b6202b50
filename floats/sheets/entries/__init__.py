from floats.sheets.entries import counts, desk

__all__ = ["counts", "desk"]
