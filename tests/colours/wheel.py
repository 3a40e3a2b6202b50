"""Plays colours at one table, in few words."""

from decimal import Decimal

from tables.colours import queries
from tables.colours.operations import debts, markers

EIGHT = ("red", "blue", "green", "yellow", "orange", "purple", "pink", "brown")


def at_par(**but):
    return dict.fromkeys(EIGHT, 200) | but


class Wheel:
    def __init__(self, pit, name="AR1"):
        self.pit, self.name = pit, name

    @property
    def table(self):
        return self.pit.table(self.name)

    def slot(self, colour):
        return queries.display_slots(self.table)[colour]

    def owed(self):
        """(colour, pieces, minor units) for each shortage that is still owed here."""
        return [(d.colour, d.outstanding, d.owed) for d in queries.owed().filter(table=self.table)]

    def _do(self, operation, colour, by="201", **options):
        amounts = {name: Decimal(options[name]) for name in ("value", "amount") if name in options}
        return operation(self.pit.act(by), table=self.table, colour=colour, **options | amounts)

    def mark(self, colour, value, **options):
        return self._do(markers.mark_up, colour, value=value, **options)

    def re_mark(self, colour, value, **options):
        return self._do(markers.re_mark, colour, value=value, **options)

    def cash_in(self, colour, pieces, **options):
        return self._do(markers.cash_in, colour, pieces=pieces, **options)

    def top_up(self, colour, **options):
        return self._do(debts.top_up_colour, colour, by="101", **options)

    def leave_short(self, colour, value, short, **options):
        self.mark(colour, value, **options)
        return self.cash_in(colour, 10, short=short)

    def redeem(self, pieces, way, by=None, debt=None, **options):
        debt = debt or queries.debts().filter(table=self.table).latest("pk")
        act = self.pit.act(by or {"table": "201", "desk": "401", "found": "101"}[way])
        return debts.redeem_colour(act, debt=debt, pieces=pieces, way=way, **options)

    def close(self, sheet=None, summary=None):
        """With each blind sheet's count of the colours, if it has one."""
        pit, chips = self.pit, self.pit.par(self.name)
        closing = pit.write(self.name, "closing_sheet", chips, "101", colours=sheet)
        pit.write(self.name, "chip_summary", chips, "201", colours=summary)
        return pit.finish(closing)
