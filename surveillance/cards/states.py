"""What pages about cards act on."""

from typing import Any

from django.db.models import QuerySet

from casino.records.models import Record, Standing
from casino.web.staleness import Given, Watched, of_row, of_rows
from surveillance.cards import queries
from surveillance.cards.models import Pouch, Spares
from surveillance.cards.record_types import CardCheckType


def pouch(given: Given) -> list[Watched]:
    row = given["pouch"]
    columns = ("place", "pit_id", "table_id", "opened_by_id")
    return [of_row(row, *columns, now=lambda: f"Pouch {row} is now {row.whereabouts}.")]


def pouch_at_table(given: Given) -> list[Watched]:
    table = given["table"]
    there = queries.pouch_at(table)
    rows: QuerySet[Any]
    if there is None:
        # A pouch that has left names no table any more, so the table's last card check says who was first.
        checks = Record.objects.filter(table=table, form=CardCheckType.code)
        value, rows, now = None, Standing.objects.filter(record__in=checks), f"{table} now has no pouch."
    else:
        value, rows = (there.pk, there.opened_by_id), Pouch.objects.filter(pk=there.pk)
        now = f"{table} now has pouch {there}, {'still sealed' if there.seal else 'opened and checked'}."
    return [Watched("pouch", value, lambda: now, rows)]


def spare_packs(given: Given) -> list[Watched]:
    pit = given["pit"]

    def now() -> str:
        return f"Spare packs in {pit}: now {queries.spare_packs(pit)}."

    return [of_rows("spare packs", Spares.objects.filter(pit=pit), "packs", now=now)]
