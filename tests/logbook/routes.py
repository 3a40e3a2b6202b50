from tests.whole.roles import DESK

ENTRIES = [("hourly-estimate", "hourly-estimates", DESK)]
