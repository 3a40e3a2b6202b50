"""A record's two changes of standing, taking effect and becoming void."""

from django.dispatch import Signal

from casino.house import rows
from casino.records import journal, notices
from casino.records.models import Record, Status
from casino.records.record_types import is_settled, record_type_of
from casino.records.revisions import revise

# Sent with a `record` that has taken effect, become void or come to count in another shift. Also sent for
# each signature, with its `place`.
record_changed = Signal()


def take_effect(record: Record) -> None:
    record_type = record_type_of(record)
    rows.follow(record, "shift", "day")
    rows.follow(record, "period")
    journal.put(record.standing, status=Status.IN_EFFECT, effect_entry=journal.current().number, claim=None)
    record_changed.send(None, record=record)
    if record.is_correction and record.replaces:
        replaced = record.replaces
        mark_void(replaced, by=record)
        record_type.on_correction(record, replaced)
        text = f"{replaced}{table_in_brackets(replaced)} is void, corrected by {record}: {record.reason}"
        notices.raise_exception("correction", text, record=record)
    else:
        record_type.on_effect(record)
    if record.paper_number:
        text = f"{record}{table_in_brackets(record)} was entered late, from paper no. {record.paper_number}."
        notices.raise_exception("late_entry", text, record=record)
    elif record.is_late:
        text = f"{record}{table_in_brackets(record)} was added to {record.shift} afterwards."
        notices.raise_exception("late_entry", f"{text} {record.reason}".strip(), record=record)
    revise(record_type.touches(record), cause=record)


def mark_void(record: Record, *, by: Record) -> None:
    number = journal.current().number
    journal.put(
        record.standing,
        status=Status.VOID,
        void_entry=number,
        voided_by=by,
        claim=None,
        awaiting=None,
        blocked="",
    )
    record_changed.send(None, record=record)


def carry_out_void(record: Record, *, by: Record) -> None:
    """Void a record, with its partner if it has one, and undo what it had begun."""
    for voided in filter(None, [record, record.standing.partner]):
        record_type, was_in_effect = record_type_of(voided), voided.status == Status.IN_EFFECT
        mark_void(voided, by=by)
        if was_in_effect:
            record_type.on_void(voided)
            revise(record_type.touches(voided), cause=by)
        elif voided.is_correction and voided.replaces:
            journal.put(voided.replaces.standing, awaiting=None)
            record_type.on_correction_abandoned(voided)
        else:
            record_type.on_abandon(voided)
        if record_type.void_is_exception or (was_in_effect and is_settled(voided)):
            report_void(voided, reason=by.reason)


def report_void(record: Record, *, reason: str) -> None:
    notices.raise_exception("void", f"{record}{table_in_brackets(record)} is void: {reason}", record=record)


def table_in_brackets(record: Record) -> str:
    return f" ({record.table})" if record.table else ""
