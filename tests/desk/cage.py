"""Plays the cash desk's USD forms, in few words. Chips are `{face: pieces}`, and faces left out are none."""

from datetime import timedelta
from decimal import Decimal

from floats.desk import operations, queries
from tests.pit import DAY, faces

NONE = {1: 0, "2.50": 0, 5: 0, 25: 0, 100: 0, 500: 0}
# Floats 1 and 2 at par, from tests/house.py.
IN_FLOATS = {1: 200, "2.50": 80, 5: 500, 25: 360, 100: 160, 500: 20}
AT_DESK = {25: 1000, 100: 500}
OWNED = IN_FLOATS | {25: 1360, 100: 660}


def usd(chips):
    """As the product holds them: by cents."""
    return {int(Decimal(face) * 100): pieces for face, pieces in chips.items() if pieces}


class Cage:
    def __init__(self, pit):
        self.pit, self.currency = pit, pit.house.currencies["USD"]

    def _send(self, operation, chips, sign, act=None, **options):
        record = operation(act or self.pit.act("401"), currency=self.currency, chips=faces(chips), **options)
        return self.pit.finish(record) if sign else record

    def count(self, chips, sign=True, **options):
        return self._send(operations.count_desk, NONE | chips, sign, **options)

    def stock(self, kind, chips, sign=True, **options):
        return self._send(operations.change_stock, NONE | chips, sign, kind=kind, **options)

    def begin(self):
        """Every chip is in the house."""
        self.stock("owned", OWNED)
        self.count(AT_DESK)
        return self

    def positions(self, since=DAY - timedelta(days=1), days=30):
        return queries.positions(self.currency, since=since, until=since + timedelta(days=days))

    @property
    def latest(self):
        return self.positions()[0]
