from tables.disputes.entries import deciding, recording, settings

__all__ = ["deciding", "recording", "settings"]
