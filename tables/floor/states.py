"""What pages about a table or a pit act on."""

from casino.web.staleness import Given, Watched, of_row
from tables.floor.models import Pit, Table


def pit_shift(given: Given) -> list[Watched]:
    """Of the pit that is given, or of the table's, or else of every pit."""
    named = given.get("pit") or (given["table"].pit if "table" in given else None)
    return [_shift_of(pit) for pit in ([named] if named else Pit.objects.filter(active=True))]


def period(given: Given) -> list[Watched]:
    """The period that the table is in or, once it has closed, that it was last in."""
    return [period_of(given["table"])]


def live_period(given: Given) -> list[Watched]:
    """The same, unless the form says where it belongs: by its period, or by the time on its paper."""
    replaced = given.get("replaces")
    is_correction = replaced is not None and replaced.standing.effect_entry is not None
    return [] if given.get("period") or given.get("happened_at") or is_correction else period(given)


def period_of(table: Table) -> Watched:
    def now() -> str:
        if table.in_play and table.period:
            return f"{table} is now in a new period, in {table.period.shift}."
        return f"{table} is now closed."

    moved_by = "period_id" if table.in_play else "phase"
    rows = Table.objects.filter(pk=table.pk)
    return Watched(f"period of {table.pk}", (table.period_id, table.in_play), now, rows, [moved_by])


def box(given: Given) -> list[Watched]:
    table = given["table"]
    return [of_row(table, "box_id", now=lambda: f"The box on {table} is now {table.box or 'off'}.")]


def lid(given: Given) -> list[Watched]:
    table = given["table"]
    state = "locked" if table.lid_locked else "unlocked"
    return [of_row(table, "lid_locked", now=lambda: f"The lid of {table} is now {state}.")]


def chip_float(given: Given) -> list[Watched]:
    table = given["table"]
    return [of_row(table, "float_id", now=lambda: f"{table} now has {table.float or 'no float'}.")]


def _shift_of(pit: Pit) -> Watched:
    return of_row(pit, "shift_id", now=lambda: f"{pit} is now in {pit.shift or 'no shift'}.")
