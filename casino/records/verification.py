"""Compares the database with the journal, both ways. It needs no secret, and its memory stays flat."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.apps import apps
from django.db import connection
from django.db.models import BinaryField, Count, F, Max, Model

from casino.house.kinds import Evidence, State
from casino.records import canonical, guards, journal
from casino.records.models import Attachment, Book, Head, JournalEntry, LostSerials, Record
from casino.records.models.journal import FIRST_HASH
from casino.refusals import Invalid

MAX_FINDINGS = 200
Columns = dict[str, Any]

# Each compares figures that are kept with the records that they were worked out from, and gives its findings.
KEPT_FIGURES: list[Callable[[], Iterator[str]]] = []


@dataclass(frozen=True)
class Verdict:
    anchor: str
    entries: int
    records: int
    findings: list[str]

    @property
    def ok(self) -> bool:
        return not self.findings


def verify(anchor: str | None = None) -> Verdict:
    """Check everything and, if given, a printed `N:HASH`. At most `MAX_FINDINGS` are named."""
    printed = read_anchor(anchor) if anchor is not None else None
    with journal.snapshot(), closing(Replay()) as replay:
        findings = list(islice(_findings(replay, printed), MAX_FINDINGS))
        # Only sound records can be worked from.
        kept = (finding for check in KEPT_FIGURES for finding in check())
        findings = findings or list(islice(kept, MAX_FINDINGS))
        last = f"{replay.last_entry}:{replay.last_hash}"
        return Verdict(last, replay.last_entry, Record.objects.count(), findings)


class Replay:
    """Every row as the journal says it should be, kept in a scratch file."""

    def __init__(self) -> None:
        self.last_entry, self.last_hash = 0, FIRST_HASH
        self.scratch = sqlite3.connect("")
        self.scratch.execute(
            "CREATE TABLE row (name, key, columns, seen, PRIMARY KEY (name, key)) WITHOUT ROWID"
        )
        self.models = {model._meta.db_table: model for model in journalled_models()}

    def close(self) -> None:
        self.scratch.close()

    def get(self, table: str, key: Any) -> Columns | None:
        found = self.scratch.execute(
            "SELECT columns FROM row WHERE name = ? AND key = ?", (table, key)
        ).fetchone()
        return json.loads(found[0]) if found else None

    def apply(self, table: str, columns: Columns, key: Any = None) -> None:
        model = self.models[table]
        if key is None:
            key, before = columns[str(model._meta.pk.column)], Columns()
        else:
            before = self.get(table, key) or {}
        verb = "INSERT" if issubclass(model, Evidence) else "INSERT OR REPLACE"
        self.scratch.execute(
            f"{verb} INTO row VALUES (?, ?, ?, 0)", (table, key, json.dumps(before | columns))
        )

    def tick(self, table: str, key: Any) -> None:
        self.scratch.execute("UPDATE row SET seen = 1 WHERE name = ? AND key = ?", (table, key))

    def unticked(self, table: str) -> Iterator[Columns]:
        for (columns,) in self.scratch.execute(
            "SELECT columns FROM row WHERE name = ? AND NOT seen", (table,)
        ):
            yield json.loads(columns)

    def name(self, table: str, columns: Columns) -> str:
        """A row in words, by the form that it belongs to if it has one."""
        meta = self.models[table]._meta
        if table == Record._meta.db_table:
            return str(columns.get("label"))
        if record := self.get(Record._meta.db_table, columns.get("record_id")):
            file = f" {columns.get('name')}" if table == Attachment._meta.db_table else ""
            return f"{record['label']}, {meta.verbose_name}{file}"
        known_as = columns.get("number") or columns.get("name") or columns.get(str(meta.pk.column))
        return f"{str(meta.verbose_name).capitalize()} {known_as}"


def journalled_models() -> list[type[Model]]:
    ours = [model for model in apps.get_models() if issubclass(model, Evidence | State)]
    return [model for model in ours if model not in (Head, JournalEntry)]


def read_anchor(anchor: str) -> tuple[int, str]:
    found = re.fullmatch(r"([0-9]{1,18}):([0-9a-f]{16,64})", "".join(anchor.split()).lower())
    if not found:
        raise Invalid("An anchor is N:HASH as printed on a report, with at least 16 characters of the hash.")
    return int(found[1]), found[2]


def _findings(replay: Replay, printed: tuple[int, str] | None) -> Iterator[str]:
    yield from _chain(replay)
    if printed:
        yield from _against_anchor(*printed)
    for model in replay.models.values():
        yield from _compare(model, replay)
    yield from _serials()
    if lost := guards.missing():
        yield f"{len(lost)} guard triggers are missing, {lost[0]} among them. Migrating restores them."


def _stored(model: type[Model]) -> Iterator[Columns]:
    """Rows read without the ORM's conversions, which fail on some of what a forger could store."""
    fields = model._meta.concrete_fields
    # SQLite's driver converts by declared type unless a column is part of an expression.
    prefix = "+" if connection.vendor == "sqlite" else ""
    names = ", ".join(f'{prefix}"{f.column}"' for f in fields)
    holds_files = any(isinstance(f, BinaryField) for f in fields)
    with connection.chunked_cursor() as cursor:
        cursor.execute(f'SELECT {names} FROM "{model._meta.db_table}" ORDER BY "{model._meta.pk.column}"')
        while batch := cursor.fetchmany(2 if holds_files else 500):
            # Not before the loop: many tables are empty, and these take longer to find than the query.
            converters = _converters(model)
            for row in batch:
                yield {name: _plain(v, own) for (name, own), v in zip(converters, row, strict=True)}


def _converters(model: type[Model]) -> list[tuple[str, list[Any]]]:
    meta, of = model._meta, connection.ops.get_db_converters
    return [(str(field.column), of(field.get_col(meta.db_table))) for field in meta.concrete_fields]


def _plain(value: Any, converters: list[Any]) -> Any:
    try:
        converted = value
        for convert in converters:
            converted = convert(converted, None, connection)
        return repr(value) if converted is None and value is not None else canonical.plain(converted)
    except (TypeError, ValueError, AttributeError):
        return repr(value)


def _chain(replay: Replay) -> Iterator[str]:
    for row in _stored(JournalEntry):
        number, text, stored_hash = row["entry"], str(row.pop("text")), str(row.pop("hash"))
        if number != replay.last_entry + 1:
            yield f"Journal entries {replay.last_entry + 1} to {number - 1} have been removed."
        elif canonical.sha256(replay.last_hash, text) != stored_hash:
            yield f"Journal entry {number} does not match its hash: it, or the one before, has been altered."
        replay.last_entry, replay.last_hash = number, stored_hash
        try:
            content = json.loads(text)
            if any(content.get(column) != value for column, value in row.items()):
                yield f"Journal entry {number}: its time, action, person or key has been altered."
            for write in content["writes"]:
                replay.apply(*write)
        except (ValueError, KeyError, TypeError, AttributeError, sqlite3.Error):
            yield f"Journal entry {number} cannot be read."
    if list(Head.objects.values_list("entry", "hash")) != [(replay.last_entry, replay.last_hash)]:
        yield f"The journal ends at entry {replay.last_entry}, but its head says otherwise."


def _against_anchor(number: int, start: str) -> Iterator[str]:
    found = JournalEntry.objects.filter(entry=number).values_list("hash", flat=True).first()
    if found is None:
        yield f"The anchor names entry {number}, which this journal does not have."
    elif not found.startswith(start):
        yield f"Entry {number} does not match the anchor: the journal up to there has been rewritten."


def _compare(model: type[Model], replay: Replay) -> Iterator[str]:
    table, key_column = model._meta.db_table, str(model._meta.pk.column)
    for row in _stored(model):
        expected = replay.get(table, row[key_column])
        if expected is None:
            yield f"{replay.name(table, row)}: added outside the journal."
            continue
        replay.tick(table, row[key_column])
        # Columns are named and values are not: one could be a blind count or a seal.
        if changed := [column for column in {**expected, **row} if row.get(column) != expected.get(column)]:
            yield f"{replay.name(table, expected)}: altered ({', '.join(changed)})."
    for expected in replay.unticked(table):
        yield f"{replay.name(table, expected)}: removed."


def _serials() -> Iterator[str]:
    """Each serial up to a book's last is on one record, or else is one that a manager has said was lost."""
    counters, skipped = dict(Book.objects.values_list("form", "last_serial")), Counter[str]()
    ends: dict[str, int] = {}
    for lost in LostSerials.objects.filter(first_skipped__lte=F("last")).order_by("first_skipped"):
        within = Record.objects.filter(form=lost.form, serial__range=(lost.first_skipped, lost.last))
        if lost.first_skipped <= ends.get(lost.form, 0) or within.exists():
            yield f"The {lost.form} book has used serials that it skipped, from {lost.first_skipped} on."
        ends[lost.form] = lost.last
        skipped[lost.form] += len(lost.skipped)
    books = Record.objects.values_list("form").annotate(Count("pk"), Max("serial"))
    written = {form: (count, last) for form, count, last in books}
    for form in sorted({*written, *counters, *ends}):
        count, last = written.get(form, (0, 0))
        if not count + skipped[form] == max(last, ends.get(form, 0)) == counters.get(form):
            yield f"The {form} book has {count} records, but its serials run to {counters.get(form, last)}."
