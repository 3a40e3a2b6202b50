"""Moving forms that are in effect into the period, box, day or till where they turn out to belong.

Evidence never changes, so each is written again there and the first becomes void. The signatures stay on
the first. The form that causes a move takes a manager, except a till's count that was waiting to be signed.
"""

import secrets
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from datetime import date
from typing import TypeVar

from django.db.models import DateField, Model

from casino.records import effects, journal, notices
from casino.records.issuing import RecordScope, next_serial, original_of, write_record
from casino.records.models import Body, Line, PieceLine, Record, Status
from casino.records.record_types import record_type_of
from casino.records.revisions import revise
from casino.refusals import Refused

Row = TypeVar("Row", bound=Model)
MOST_NAMED = 10


@dataclass(frozen=True)
class Move:
    record: Record
    to: RecordScope
    # Rows that it names, such as its period and its box, and the rows to name instead.
    instead: Mapping[Model, Model]
    # Dates in its body, and the dates to give instead.
    dates: Mapping[date, date] = field(default_factory=dict)


def check_movable(records: Sequence[Record]) -> None:
    for record in records:
        if waiting := record.standing.awaiting or (record if record.status == Status.PENDING else None):
            at_table = effects.table_in_brackets(record)
            raise Refused(f"{waiting}{at_table} is unsigned, and has to move. Sign it or void it.")


def move(moves: Sequence[Move], *, cause: Record) -> None:
    check_movable([each.record for each in moves])
    copies = {each.record: _write_again(each, cause) for each in moves}
    for record, again in copies.items():
        if record.standing.partner in copies:
            journal.put(again.standing, partner=copies[record.standing.partner])
        revise([*record_type_of(record).touches(record), *record_type_of(again).touches(again)], cause=cause)
    if copies:
        named = [f"{record} is now {again}" for record, again in list(copies.items())[:MOST_NAMED]]
        more = [f"and {len(copies) - MOST_NAMED} more"] if len(copies) > MOST_NAMED else []
        text = f"{cause} moved forms to where they belong: {'; '.join(named + more)}."
        notices.raise_exception("moved", text, record=cause)


def _write_again(move: Move, cause: Record) -> Record:
    record, record_type = move.record, record_type_of(move.record)
    again = _unsaved(record)
    again.serial = next_serial(record_type)
    again.label = f"{record_type.title} {again.serial}"
    again.shift, again.period = move.to.shift, move.to.period  # type: ignore[assignment]
    again.happened_at, again.recorded_at = original_of(record).happened_at, journal.current().now
    again.replaces, again.is_correction, again.place_codes = record, True, ""
    signed = f" Its signatures are on {record}." if record.signatures.exists() else ""
    where = f", and it counts in {move.to.shift}" if move.to.shift else ""
    again.reason = f"{cause} moved it{where}.{signed}"
    again.key, again.salt = None, secrets.token_hex(16)
    models = filter(None, [record_type.body, *record_type.lines, *record_type.unshown_lines, PieceLine])
    parts: list[Body | Line] = [
        _repointed(_unsaved(part), move)
        for model in models
        for part in model._default_manager.filter(record=record).order_by("pk")
    ]
    write_record(again, parts)
    journal.put(again.standing, status=Status.IN_EFFECT, effect_entry=journal.current().number)
    effects.record_changed.send(None, record=again)
    effects.mark_void(record, by=again)
    record_type.on_move(again, record, move.instead)
    return again


def _unsaved(row: Row) -> Row:
    again = copy(row)
    again.pk, again._state.fields_cache = None, {}
    again.__dict__.pop("_prefetched_objects_cache", None)
    return again


def _repointed(part: Row, move: Move) -> Row:
    changes: dict[object, object] = {**move.instead, **move.dates}  # type: ignore[dict-item]
    for column in part._meta.concrete_fields:
        if (column.many_to_one or isinstance(column, DateField)) and getattr(part, column.name) in changes:
            setattr(part, column.name, changes[getattr(part, column.name)])
    return part
