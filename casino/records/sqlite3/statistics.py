"""Tells SQLite's planner what a casino looks like after some years.

Left alone it takes every table to be the same size, and every index to be as good as any other. It then reads
all records to find a few tax returns, or all of a table's periods to find today's. ANALYZE would mislead it
otherwise, by columns that are nearly always null, and a plan would change as the casino grew. So the figures
are fixed, and every installation and test has the same plans: https://sqlite.org/lang_analyze.html#statanal
"""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.models import DateField, Field, Model

DAYS = 2_000
USUAL = 20_000
ROWS = {
    **dict.fromkeys(["pit", "currency", "till", "tax_rule", "payment_method", "cash_rule", "own_kind"], 3),
    **dict.fromkeys(["gaming_table", "chip_float", "drop_box", "wheel", "roulette_wheel", "house_key"], 20),
    **dict.fromkeys(["staff", "ledger_account"], 100),
    "gaming_day": DAYS,
    "shift": 3 * DAYS,
    "revision": 4 * DAYS,
    **dict.fromkeys(
        ["period", "box", "cover", "float_count", "soft_count", "posting", "kept_result"], 100_000
    ),
    **dict.fromkeys(["click", "transfer"], 400_000),
    **dict.fromkeys(["record", "signature", "piece_line", "journal"], 1_000_000),
    # More than there are, so that a record's is looked up, and not the other way round.
    "standing": 4_000_000,
}
FORMS = 60
# A table that is said to be smaller is read first and whole, which spoils the order that an index gives.
FEWEST = 100
# So many rows share a value in any other column that has an index.
FEW = 10


def install(**_: Any) -> None:
    """After migrating, since a table that is remade loses its figures."""
    if connection.vendor != "sqlite":
        return
    with transaction.atomic(), connection.cursor() as cursor:
        # It makes the table of statistics, and afterwards reads it.
        cursor.execute("ANALYZE sqlite_master")
        cursor.execute("DELETE FROM sqlite_stat1")
        cursor.executemany("INSERT INTO sqlite_stat1 VALUES (%s, %s, %s)", list(_statistics(cursor)))
        cursor.execute("ANALYZE sqlite_master")


def _statistics(cursor: Any) -> Iterator[tuple[str, str | None, str]]:
    """For each index: its rows, and how many of them share its first column, its first two, and so on."""
    made = dict(cursor.execute("SELECT name, sql FROM sqlite_master WHERE type = 'index'").fetchall())
    for model in apps.get_models():
        table, fields = model._meta.db_table, {field.column: field for field in model._meta.concrete_fields}
        rows = max(_rows(model), FEWEST)
        for _, index, is_unique, _, is_partial in cursor.execute(f'PRAGMA index_list("{table}")').fetchall():
            figures = [rows]
            for *_, column in cursor.execute(f'PRAGMA index_info("{index}")').fetchall():
                field = fields.get(column)
                figures.append(max(figures[-1] // _values(field, model), 2))
                if field and field.null:
                    # The same figure is used for IS NULL, which may be true of most rows.
                    figures[-1] = min(max(figures[-1], FEW), figures[-2])
            if is_unique:
                figures[-1] = 1
            # Its condition is a status: it holds what is open, or void.
            if is_partial and not made[index].endswith("NULL"):
                figures = [min(figure, FEW) for figure in figures]
            yield table, index, " ".join(map(str, figures))
        yield table, None, str(rows)


def _rows(model: Any) -> int:
    return ROWS.get(model._meta.db_table, USUAL)


def _values(field: Field | None, model: type[Model]) -> int:
    """How many different values a column has."""
    if field and field.related_model:
        return _rows(field.related_model)
    if type(field) is DateField:
        return DAYS
    return FORMS if field and field.name == "form" else max(_rows(model) // FEW, 1)
