"""One column of a form's body or line, as text for people and as a value for JSON."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import cache
from typing import Any, NamedTuple

from django.db import models
from django.utils.text import capfirst

from casino.house import rows
from casino.house.kinds import MoneyField
from casino.house.models import Currency, House, long_date


class Cell(NamedTuple):
    text: str
    value: Any


@cache
def columns(model: type[models.Model]) -> list[models.Field]:
    return [f for f in model._meta.concrete_fields if f.name not in ("id", "entry", "record")]


def label(column: models.Field) -> str:
    return capfirst(str(column.verbose_name))


def is_numeric(column: models.Field) -> bool:
    return isinstance(column, models.IntegerField) and not column.choices


def moment(at: datetime) -> Cell:
    local = at.astimezone(House.get().zone)
    return Cell(f"{long_date(local)}, {local:%H:%M}", local.isoformat())


def amount(minor: int, currency: Currency) -> Cell:
    return Cell(currency.show(minor), currency.plain(minor))


def row_named(row: models.Model) -> Cell:
    return Cell(str(row), {"id": row.pk, "name": str(row)})


def cell(row: models.Model, column: models.Field, currency: Currency | None) -> Cell | None:
    """None where the column holds nothing."""
    value = getattr(row, column.name)
    if value is None or value == "":
        return None
    if isinstance(column, MoneyField):
        currency = getattr(row, "currency", None) or currency
        if currency is None:
            raise TypeError(f"{column} holds money, but neither its row nor its record names a currency.")
        return amount(value, currency)
    if isinstance(value, models.Model):
        return row_named(value)
    if column.choices:
        return Cell(str(dict(column.flatchoices).get(value, value)), value)
    if isinstance(value, bool):
        return Cell("Yes" if value else "No", value)
    if isinstance(value, datetime):
        return moment(value)
    if isinstance(value, date):
        return Cell(long_date(value), value.isoformat())
    return Cell(str(value), value if isinstance(value, int) else str(value))


def read_rows(model: type[models.Model], records: Sequence[int]) -> list[Any]:
    """These records' rows of a body or line model, with all that it takes to name what they point at."""
    found = rows.where(model, record_id=records)
    _follow_keys(found, [column for column in columns(model) if isinstance(column, models.ForeignKey)])
    return found


def _follow_keys(found: Sequence[models.Model], keys: Iterable[models.Field]) -> None:
    """And in turn the targets' own keys that are never null, as a bare `select_related` does."""
    for key in keys:
        rows.follow_all(found, key.name)
        if targets := list({target for row in found if (target := getattr(row, key.name))}):
            own = targets[0]._meta.concrete_fields
            _follow_keys(targets, [each for each in own if each.is_relation and not each.null])
