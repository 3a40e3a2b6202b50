"""What a page that edits settings acts on: each value that it starts from, since it saves them all."""

from collections.abc import Mapping, Sequence
from datetime import datetime, time
from functools import partial
from typing import Any

from django.db.models import Model, QuerySet
from django.utils import timezone
from rest_framework import serializers

from casino.records.staleness import Given, Watched


def first_values(
    model: type[Model], subject: Given, fields: Mapping[str, serializers.Field], initial: Mapping[str, Any]
) -> list[Watched]:
    rows = _rows_about(model, list(subject.values()))
    columns = {field.name: [field.attname] for field in model._meta.concrete_fields}
    watched = []
    for name, field in fields.items():
        if name not in subject and not field.read_only:
            value = as_taken(field, initial.get(name))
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


def as_taken(field: serializers.Field, value: Any) -> Any:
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
