"""Where each person's relatives and friends are playing."""

from tables.floor import queries
from tables.floor.models import Table
from tables.staffing.queries.grades import connections


def barred_tables() -> dict[int, frozenset[str]]:
    """Tables' names, by the key of the member of staff."""
    playing, names = queries.players_at_tables(), dict(Table.objects.values_list("pk", "name"))
    return {
        staff: frozenset(names[table] for table, there in playing.items() if not players.isdisjoint(there))
        for staff, players in connections().items()
    }
