"""Asking for a fill is declared here, above the slips, because what it proposes reads the counts."""

from casino.records.entries import Proposal
from casino.rules import money
from floats.results.running import fill_to_par
from floats.slips import operations
from floats.slips.entries import SlipEntry, proposal
from tables.floor import queries as floor
from tables.floor.models import Table


class FillEntry(SlipEntry):
    """Ask the cash desk for chips for an open table."""

    code, path, title = "fill", "fills", "Fill"
    operation = operations.request_fill

    def proposals(self, table: Table) -> list[Proposal]:
        period = floor.open_period(table)
        to_par = fill_to_par(period)
        stacks = [
            proposal(f"A stack of {table.currency.face(value)}s", table, {value: money.STACK})
            for value in sorted(period.float.par(), reverse=True)[:3]
        ]
        return [proposal("Restore par", table, to_par), *stacks] if to_par else stacks
