"""The operator's log."""

from casino.logs import CONFIG as _CONFIG

LOGGING = _CONFIG
