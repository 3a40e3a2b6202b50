"""A long past in a minute: the week that has just been played is repeated, back to an earlier founding.

The copies have their own ids, dates, serials and journal entries, so the casino verifies. Figures repeat, and
so do the dates and serials within texts. On SQLite only.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache
from itertools import chain
from random import Random
from typing import Any

from django.apps import apps
from django.db import connection, models, transaction
from django.db.models import Field, Max, Model

from casino.house.kinds import Evidence, State, Working
from casino.records import canonical, guards
from casino.records.models import Book, Head, JournalEntry, Record
from casino.records.models.journal import FIRST_HASH
from floats.ledger.models import Account, Transfer
from floats.ledger.queries import movements
from surveillance.audit.models import Finding
from surveillance.seals.models import Seal
from surveillance.wheels.models import ListedSpins, LoggedSpins
from tables.breaks.models import BreakList
from tables.colours.models import Bank
from tables.players.models import Identity
from tables.staffing.models import RotaMonth

# Ids leave room for this many weeks, so that what is recent has the same ids however long the past.
ROOM = 300
# Integers that are numbers of journal entries, by their fields' names.
ENTRIES = ("entry", "counted_in", "opened_in", "moved_in", "counted", "signed_off", "withdrawn")
# Made when first needed, and then used for good.
ONCE = (Account, Bank, Identity)

# Of a stored value, for the copy that is so many weeks before the last.
Change = Callable[[Any, int], Any]
Row = list[Any]


def _spins(how_many: int, seed: object) -> list[str]:
    return [str(pocket) for pocket in Random(str(seed)).choices(range(37), k=how_many)]


def _other_logged_spins(text: str, back: int) -> str:
    spins, earlier = json.loads(text), timedelta(weeks=back).total_seconds()
    pockets = _spins(len(spins), (text, back))
    return json.dumps([[n, pocket, at - earlier] for (n, _, at), pocket in zip(spins, pockets, strict=True)])


def _another_name(field: Field) -> Change:
    return lambda text, back: text and f"{back:03}{text}"[: field.max_length]


# How the earlier copies differ, besides. The same spins every week would make a wheel look biased.
UNLIKE: dict[tuple[type[Model], str], Change] = {
    (BreakList, "ended"): lambda *_: True,
    (Seal, "in_place"): lambda *_: False,
    (Seal, "number"): _another_name(Seal._meta.get_field("number")),
    (Finding, "identity"): _another_name(Finding._meta.get_field("identity")),
    (ListedSpins, "numbers"): lambda text, back: " ".join(_spins(len(text.split()), (text, back))),
    (LoggedSpins, "spins"): _other_logged_spins,
}


@dataclass(frozen=True)
class Mark:
    """How far the casino has got: its last id in each table, its last serials and its last entry."""

    ids: dict[type[Model], int]
    serials: dict[str, int]
    entry: int

    @classmethod
    def now(cls) -> "Mark":
        numbered = [model for model in _models() if isinstance(model._meta.pk, models.AutoField)]
        return cls(
            {model: model._default_manager.aggregate(last=Max("pk"))["last"] or 0 for model in numbered},
            dict(Book.objects.values_list("form", "last_serial")),
            Head.objects.get().entry,
        )


def repeat_week(start: Mark, *, began: datetime, times: int, apart: int = 0) -> "Week":
    """Put so many copies before all that came after `start`, with `apart` idle weeks in between."""
    week = Week(start, Mark.now(), began, times, apart)
    _count_in_the_copies(week)
    with connection.constraint_checks_disabled(), transaction.atomic(), guards.lifted():
        rows = {model: _take_out(model) for model in _models()}
        entries = _take_out(JournalEntry)
        for model, own in rows.items():
            _put_in(model, chain.from_iterable(week.copies(model, own, back) for back in week.backs))
        _put_in(JournalEntry, _journal(week, entries, rows))
        last = JournalEntry.objects.latest("entry")
        Head.objects.update(entry=last.entry, hash=last.hash)
    return week


def forget_all_but(week: "Week", weeks: int) -> None:
    """Delete the earlier copies, to see what reads them. The casino will no longer verify."""
    with connection.constraint_checks_disabled(), transaction.atomic(), guards.lifted():
        for model in _models():
            if owner := _owner(model._meta.pk):
                first, last = week.start.ids[owner], week.end.ids[owner]
                connection.connection.execute(
                    f'DELETE FROM "{model._meta.db_table}" WHERE "{model._meta.pk.column}" BETWEEN ? AND ?',
                    [first + 1, last + (ROOM - weeks) * (last - first)],
                )


class Week:
    """Says what becomes of each row. `back` counts weeks before the last, and is None for the founding."""

    def __init__(self, start: Mark, end: Mark, began: datetime, times: int, apart: int) -> None:
        self.start, self.end, self.began, self.times, self.apart = start, end, began, times, apart
        self.backs = [None, *range(times, -1, -1)]
        self._changes = cache(self._changes_of)

    def holds(self, model: type[Model], key: Any) -> bool:
        return key > self.start.ids[owner] if (owner := _owner(model._meta.pk)) else False

    def copies(self, model: type[Model], rows: list[Row], back: int | None) -> list[Row]:
        at = _key_column(model)
        return [
            self.copy(model, row, back) for row in rows if self.holds(model, row[at]) == (back is not None)
        ]

    def copy(self, model: type[Model], row: Row, back: int | None) -> Row:
        copied, (changes, unlike) = row.copy(), self._changes(model)
        for index, change in changes + unlike if back else changes:
            if row[index] is not None:
                copied[index] = change(row[index], back)
        if model is Record and back is not None:
            form, serial, label = row[2:5]
            copied[3] = serial + (self.times - back) * self.serials_of(form)
            copied[4] = label.replace(str(serial), str(copied[3]))
        return copied

    def serials_of(self, form: str) -> int:
        return self.end.serials[form] - self.start.serials.get(form, 0)

    def _changes_of(self, model: type[Model]) -> tuple[list[tuple[int, Change]], list[tuple[int, Change]]]:
        changes, unlike = [], []
        for index, field in enumerate(model._meta.concrete_fields):
            if owner := _owner(field):
                changes.append((index, self._shifter(self.start.ids[owner], self.end.ids[owner], ROOM)))
            elif field.name in ENTRIES or field.name.endswith("_entry"):
                changes.append((index, self._shifter(self.start.entry, self.end.entry, self.times)))
            elif isinstance(field, models.DateField) and model is not RotaMonth:
                changes.append((index, self._earlier))
            elif (model, field.name) in UNLIKE:
                unlike.append((index, UNLIKE[model, field.name]))
            elif field.unique and isinstance(field, models.CharField):
                unlike.append((index, _another_name(field)))
        return changes, unlike

    @staticmethod
    def _shifter(first: int, last: int, weeks: int) -> Change:
        return lambda number, back: number + (weeks - (back or 0)) * (last - first) * (number > first)

    def _earlier(self, stored: str, back: int | None) -> str:
        """What the founding's rows say of the week, such as when a pit was last handed over, stays."""
        if back is None:
            back = self.times if stored < f"{self.began:%Y-%m-%d %H:%M}"[: len(stored)] else 0
        return _weeks_before(stored[:10], back + self.apart * bool(back)) + stored[10:]


def _count_in_the_copies(week: Week) -> None:
    for form, last in week.end.serials.items():
        Book.objects.filter(form=form).update(last_serial=last + week.times * week.serials_of(form))
    for key, moved in movements(Transfer.objects.filter(pk__gt=week.start.ids[Transfer])).items():
        Account.objects.filter(pk=key).update(balance=models.F("balance") + week.times * moved)


def _journal(week: Week, entries: list[Row], rows: dict[type[Model], list[Row]]) -> Iterator[Row]:
    """The same entries with the same writes, except that each write gives the row's last values."""
    tables = {m._meta.db_table: (m, {row[_key_column(m)]: row for row in own}) for m, own in rows.items()}
    parts, last_hash = defaultdict(list), FIRST_HASH
    for entry in entries:
        parts[entry[0] > week.start.entry].append((entry, json.loads(entry[-2])["writes"]))
    for back in week.backs:
        for entry, writes in parts[back is not None]:
            written = []
            for table, columns, *key in writes:
                model, by_key = tables[table]
                old = key[0] if key else columns[model._meta.pk.column]
                is_copied = week.holds(model, old)
                if is_copied or key or not back:
                    row = week.copy(model, by_key[old], back if is_copied else None)
                    now = _plain(model, row)
                    change = {name: now.get(name) for name in columns}, row[_key_column(model)]
                    written.append([table, *change] if key else [table, now])
            copied = week.copy(JournalEntry, entry, back)[:-2]
            text = canonical.text(_plain(JournalEntry, copied) | {"writes": written})
            last_hash = canonical.sha256(last_hash, text)
            yield [*copied, text, last_hash]


def _plain(model: type[Model], row: Row) -> dict[str, Any]:
    """As `canonical.columns`, from what SQLite stores."""
    return {
        name: convert(value) if convert else value
        for (name, convert), value in zip(_plain_columns(model), row, strict=False)
        if value is not None
    }


@cache
def _plain_columns(model: type[Model]) -> list[tuple[str, Callable[[Any], Any] | None]]:
    converters: dict[str, Callable[[Any], Any]] = {
        "BooleanField": bool,
        "BinaryField": cache(canonical.plain),
        "DateTimeField": lambda stored: f"{stored[:10]}T{stored[11:19]}.{stored[20:] or '000000'}Z",
    }
    return [(str(f.column), converters.get(f.get_internal_type())) for f in model._meta.concrete_fields]


def _models() -> list[type[Model]]:
    ours = [model for model in apps.get_models() if issubclass(model, Evidence | State | Working)]
    return [model for model in ours if model is not JournalEntry]


@cache
def _owner(field: Any) -> type[Model] | None:
    """The model whose ids this field holds, if it holds any."""
    if field.is_relation:
        return _owner(field.target_field)
    return field.model if isinstance(field, models.AutoField) and field.model not in ONCE else None


@cache
def _key_column(model: type[Model]) -> int:
    return list(model._meta.concrete_fields).index(model._meta.pk)


@cache
def _weeks_before(day: str, weeks: int) -> str:
    return (
        day if day == date.min.isoformat() else (date.fromisoformat(day) - timedelta(weeks=weeks)).isoformat()
    )


def _take_out(model: type[Model]) -> list[Row]:
    # SQLite's driver converts by declared type unless a column is part of an expression.
    columns, table = ", ".join(f'+"{f.column}"' for f in model._meta.concrete_fields), model._meta.db_table
    rows = connection.connection.execute(f'SELECT {columns} FROM "{table}" ORDER BY {_key_column(model) + 1}')
    found = list(map(list, rows))
    connection.connection.execute(f'DELETE FROM "{table}"')
    return found


def _put_in(model: type[Model], rows: Iterator[Row]) -> None:
    fields = model._meta.concrete_fields
    columns, places = ", ".join(f'"{f.column}"' for f in fields), ", ".join("?" * len(fields))
    connection.connection.executemany(
        f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({places})', rows
    )
