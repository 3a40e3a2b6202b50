"""The only way to write evidence or state: inside one journal entry, under the one write lock."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

from django.db import connection, models, transaction
from django.dispatch import Signal

from casino.house import remarks, rows
from casino.house.kinds import Evidence, State
from casino.house.models import House, Staff
from casino.records import canonical
from casino.records.models import Head, JournalEntry
from casino.records.sqlite3.base import turn
from casino.refusals import Invalid

Row = TypeVar("Row", bound=Evidence | State)
StateRow = TypeVar("StateRow", bound=State)

# NUL and lone surrogates are stored by SQLite and refused by PostgreSQL; the rest cannot be printed.
UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass
class OpenEntry:
    """The entry being written."""

    number: int
    now: datetime
    by: Staff | None
    # [table, columns] for a new row; [table, columns, primary key] for a change of state.
    writes: list[list[Any]] = field(default_factory=list)
    extras: dict[str, Any] = field(default_factory=dict)
    with_remarks: list[models.Model] = field(default_factory=list)
    deferred: dict[Callable[[list[Any]], None], list[Any]] = field(default_factory=dict)
    # As `deferred`, but never run early, as that is when one operation calls another.
    last: dict[Callable[[list[Any]], None], list[Any]] = field(default_factory=dict)


_open: ContextVar[OpenEntry | None] = ContextVar("journal_entry", default=None)
# Sent inside an entry whose new remarks will be masked. `found` has each such row, with its hidden numbers.
hidden_number_written = Signal()


def is_open() -> bool:
    return _open.get() is not None


def current() -> OpenEntry:
    entry = _open.get()
    if entry is None:
        raise RuntimeError("Evidence and state are written only inside an operation.")
    return entry


@contextmanager
def writing(action: str, *, by: Staff | None, now: datetime, key: str | None = None) -> Iterator[OpenEntry]:
    """Take the lock, and on leaving append all that was written as one entry, or nothing at all."""
    if is_open():
        yield current()
        return
    with turn(), transaction.atomic(), House.remembered(), remarks.as_written():
        last, last_hash = _lock_head()
        entry = OpenEntry(last + 1, now, by)
        token = _open.set(entry)
        try:
            yield entry
            run_deferred()
            for work, given in entry.last.items():
                work(given)
            if found := remarks.holding_numbers(entry.with_remarks):
                hidden_number_written.send(None, found=found)
        finally:
            _open.reset(token)
        if entry.writes:
            _append(entry, action=action, key=key, last_hash=last_hash)


def defer(work: Callable[[list[Row]], None], row: Row) -> None:
    """Have `work` called once, with all such rows, when the operation has written everything else."""
    current().deferred.setdefault(work, []).append(row)


def run_deferred() -> None:
    deferred = current().deferred
    while deferred:
        work = next(iter(deferred))
        work(deferred.pop(work))


def add(row: Row) -> Row:
    entry = current()
    if isinstance(row, Evidence):
        row.entry = entry.number
    _check_text(row)
    rows.insert(row)
    entry.writes.append([row._meta.db_table, canonical.columns(row)])
    if remarks.texts_of(row):
        entry.with_remarks.append(row)
    return row


def put(row: StateRow, **changes: Any) -> StateRow:
    """Change these fields of a state row, and no others."""
    entry = current()
    fields = [f for f in row._meta.concrete_fields if f.name in changes]
    if len(fields) != len(changes):
        raise TypeError(f"{type(row).__name__} lacks one of {sorted(changes)}")
    for name, value in changes.items():
        setattr(row, name, value)
    _check_text(row)
    rows.update(row, fields)
    changed = {f.column: canonical.plain(getattr(row, f.attname)) for f in fields}
    entry.writes.append([row._meta.db_table, changed, row.pk])
    return row


def head() -> Head:
    (row,) = rows.where(Head)
    return row


def first_hash() -> str | None:
    """What tells this casino from any other. A restore keeps it."""
    return JournalEntry.objects.filter(entry=1).values_list("hash", flat=True).first()


def anchor(entry: int | None = None) -> str:
    """`N:HASH` for an entry, by default the last: what a report prints and `verify` can check."""
    if entry is None:
        last = head()
        return f"{last.entry}:{last.hash}"
    return f"{entry}:{JournalEntry.objects.values_list('hash', flat=True).get(entry=entry)}"


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it is at one moment, without holding up writers."""
    if connection.in_atomic_block:
        yield
        return
    connection.ensure_connection()
    with ExitStack() as stack:
        if connection.vendor == "sqlite":
            stack.callback(setattr, connection, "transaction_mode", "IMMEDIATE")
            connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
        stack.enter_context(transaction.atomic())
        if connection.vendor == "postgresql":
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


def _lock_head() -> tuple[int, str]:
    lock = " FOR UPDATE" if connection.features.has_select_for_update else ""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT entry, hash FROM journal_head{lock}")
        number, last_hash = cursor.fetchone()
    return number, last_hash


def _append(entry: OpenEntry, *, action: str, key: str | None, last_hash: str) -> None:
    row = JournalEntry(entry=entry.number, at=entry.now, action=action, by=entry.by, key=key)
    about = canonical.columns(row, without=("text", "hash"))
    row.text = canonical.text({**about, **entry.extras, "writes": entry.writes})
    row.hash = canonical.sha256(last_hash, row.text)
    rows.insert(row)
    with connection.cursor() as cursor:
        cursor.execute("UPDATE journal_head SET entry = %s, hash = %s", [row.entry, row.hash])


@cache
def _text_fields(model: type[models.Model]) -> list[models.Field]:
    return [f for f in model._meta.concrete_fields if isinstance(f, models.CharField | models.TextField)]


def _check_text(row: models.Model) -> None:
    for column in _text_fields(type(row)):
        value = getattr(row, column.attname) or ""
        if column.max_length and len(value) > column.max_length:
            name = str(column.verbose_name).capitalize()
            raise Invalid(f"{name}: at most {column.max_length:,} characters fit.", field=column.name)
        if UNSTORABLE.search(value):
            raise Invalid("The text holds a control character. Type it again.", field=column.name)


def storable(text: str, most: int = 200) -> str:
    """Text from a file, which nobody can be asked to type again."""
    text = UNSTORABLE.sub("\ufffd", text)
    return text if len(text) <= most else f"{text[: most - 1]}…"
