"""A page says which state it was drawn from, and is refused if that has moved.

A submission lists what it acts on as `Watched` values. Its page carries a stamp: the journal's last entry,
and a digest of each value. The digests decide whether the page is stale, so a change that was undone is no
change. The journal then says who was first.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from functools import partial
from typing import Any

from django.db.models import Model, QuerySet
from django.utils import timezone
from rest_framework import serializers

from casino.house.models import House, Staff
from casino.records import canonical, journal
from casino.records.models import JournalEntry, Record, SetupChange, Standing
from casino.records.operations import jsonable
from casino.records.record_types import may_read
from casino.refusals import Refused

# A submission's subject as rows. When the page is sent, also all that was typed.
Given = Mapping[str, Any]

_STAMP = re.compile(r"([0-9]{1,18})((?: [0-9a-f]{8}:[0-9a-f]{12})*)")
MOST_ENTRIES_SEARCHED = 500


@dataclass(frozen=True)
class Watched:
    """One thing that a page relies on. Never a blind figure or a seal's number: the page gets its digest."""

    name: str
    value: Any
    # How it stands now, as a sentence. Only a refusal calls this.
    now: Callable[[], str]
    # The journalled rows that hold it, and which of their columns. With none given, any.
    rows: QuerySet[Any]
    columns: Collection[str] = ()

    @property
    def digests(self) -> tuple[str, str]:
        return canonical.sha256(self.name)[:8], _digest(self.value)


Watcher = Callable[[Given], Iterable[Watched]]


class Stale(Refused):
    code = "stale"

    def __init__(self, message: str, *, untouched: Collection[str] = ()) -> None:
        super().__init__(message)
        # Fields that someone else has changed, and that were sent back as they were drawn.
        self.untouched = untouched


def of_row(row: Model, *columns: str, now: Callable[[], str]) -> Watched:
    rows = type(row)._default_manager.filter(pk=row.pk)
    value = [getattr(row, column) for column in columns]
    return Watched(f"{row._meta.db_table} {row.pk} {columns}", value, now, rows, columns)


def of_rows(name: str, rows: QuerySet[Any], *columns: str, now: Callable[[], str]) -> Watched:
    """For a row that may not exist yet."""
    return Watched(name, list(rows.order_by("pk").values_list(*columns)), now, rows, columns)


def standing_of(record: Record) -> Watched:
    """Whether it is pending, in effect or void. One more signature on a pending form changes nothing."""
    standing = record.standing
    return of_row(standing, "status", now=lambda: f"{record} is now {standing.get_status_display().lower()}.")


def the_record(given: Given) -> list[Watched]:
    return [standing_of(given["record"])]


def latest(name: str, records: QuerySet[Record]) -> Watched:
    """The last of these records that is not void."""
    last = records.standing_or_pending().order_by("pk").last()  # type: ignore[attr-defined]
    rows = Standing.objects.filter(record__in=records)
    return Watched(name, last, lambda: f"The latest {name} is now {last or 'void'}.", rows, ["status"])


def stamp(watched: Iterable[Watched]) -> str:
    parts = [":".join(each.digests) for each in watched]
    return " ".join([str(journal.head().entry), *parts]) if parts else ""


def check(drawn_from: str, watched: Iterable[Watched], *, sent: Given, viewer: Staff) -> None:
    """Refuse if anything has moved since the stamp was made. Call it under the write lock."""
    read = _STAMP.fullmatch(drawn_from)
    if read is None:
        raise Stale("This page is out of date.")
    drawn = dict(part.split(":") for part in read[2].split())
    moved = [each for each in watched for name, value in [each.digests] if drawn.get(name, value) != value]
    if moved:
        first = _who_was_first(moved, after=int(read[1]), viewer=viewer)
        raise Stale(
            " ".join([first, *dict.fromkeys(each.now() for each in moved)]),
            untouched=[each.name for each in moved if _digest(sent.get(each.name)) == drawn[each.digests[0]]],
        )


def _digest(value: Any) -> str:
    # A page sends an empty field in several ways.
    plain = jsonable(value)
    return canonical.sha256(canonical.text(None if plain in ("", [], {}) else plain))[:12]


def _who_was_first(moved: Sequence[Watched], *, after: int, viewer: Staff) -> str:
    found = next(filter(None, (_last_to_write(each, after) for each in moved)), None)
    if found is None or found.by is None:
        return "This has changed since the page was opened."
    at = timezone.localtime(found.at, House.get().zone)
    writes = json.loads(found.text)["writes"]
    # An entry that completes a form is made by its last signer. It is the form's author who was first.
    keys = [_key(write, Standing) for write in writes if write[0] == Standing._meta.db_table]
    if record := Record.objects.filter(pk__in=keys[:1]).first():
        if not may_read(viewer, record):
            return f"Someone else was first, at {at:%H:%M}."
        return f"{record.author_name} was first, with {record} at {at:%H:%M}."
    subjects = [write[1]["subject"] for write in writes if write[0] == SetupChange._meta.db_table]
    return f"{found.by} was first, with a change{f' to {subjects[0]}' if subjects else ''} at {at:%H:%M}."


def _last_to_write(watched: Watched, after: int) -> JournalEntry | None:
    model, keys = watched.rows.model, set(watched.rows.values_list("pk", flat=True))
    table = model._meta.db_table
    since = JournalEntry.objects.filter(entry__gt=after, text__contains=f'["{table}",').order_by("-entry")
    for entry in since[:MOST_ENTRIES_SEARCHED].iterator():
        for write in json.loads(entry.text)["writes"]:
            is_that_row = write[0] == table and _key(write, model) in keys
            if is_that_row and (not watched.columns or not write[1].keys().isdisjoint(watched.columns)):
                return entry
    return None


def _key(write: list[Any], model: type[Model]) -> Any:
    """A change gives its row's key last, and a new row among its columns."""
    return write[2] if len(write) > 2 else write[1].get(model._meta.pk.column)


def first_values(
    model: type[Model], subject: Given, fields: Mapping[str, serializers.Field], initial: Mapping[str, Any]
) -> list[Watched]:
    rows = _rows_about(model, list(subject.values()))
    columns = {field.name: [field.attname] for field in model._meta.concrete_fields}
    watched = []
    for name, field in fields.items():
        if name not in subject and not field.read_only:
            value = as_validated(field, initial.get(name))
            watched.append(Watched(name, value, partial(_now, field, value), rows, columns.get(name, ())))
    return watched


def _rows_about(model: type[Model], subjects: Sequence[Any]) -> QuerySet[Any]:
    """The subject itself, else the rows that point at it, else all."""
    rows = model._default_manager.all()
    for subject in subjects:
        if isinstance(subject, model):
            return rows.filter(pk=subject.pk)
        for field in model._meta.concrete_fields:
            if field.related_model is type(subject):
                return rows.filter(**{field.name: subject})
    return rows


def as_validated(field: serializers.Field, value: Any) -> Any:
    """As the operation would get it, so that a field which was sent back unchanged can be recognised."""
    if isinstance(value, datetime):
        value = value.replace(second=0, microsecond=0)
    try:
        return None if value is None else field.run_validation(value)
    except serializers.ValidationError:
        return str(value)


def _now(field: serializers.Field, value: Any) -> str:
    return f"“{field.label}” is now {_in_words(field, value) or 'blank'}."


def _in_words(field: serializers.Field, value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, Mapping):
        return ", ".join(f"{count} × {face}" for face, count in value.items())
    if isinstance(value, list | set):
        return ", ".join(sorted(_in_words(getattr(field, "child", field), item) for item in value))
    if isinstance(value, datetime | time):
        return f"{timezone.localtime(value) if isinstance(value, datetime) else value:%H:%M}"
    return "" if value is None else str(getattr(field, "choices", {}).get(value, value))
