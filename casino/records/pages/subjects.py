"""What an entry's page is about, as its address gives it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.http import HttpRequest
from django.utils.http import urlencode
from rest_framework import serializers

from casino.house.access import staff_of
from casino.records.entries import Entry
from casino.records.models import Record
from casino.records.operations import check_readable
from casino.records.pages import controls
from casino.refusals import Invalid


@dataclass
class Subject:
    # As the API takes it, and as the rows that it names.
    address: dict[str, Any] = field(default_factory=dict)
    given: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Question:
    """A part of the subject that the address lacks, with a link for each answer."""

    label: str
    links: Sequence[tuple[str, str]]
    error: str = ""


def find(request: HttpRequest, entry: Entry) -> Subject | Question:
    fields, subject = entry.serializer()().fields, Subject()
    for name in (*entry.subject, *entry.carried):
        many = isinstance(fields[name], serializers.ListField)
        text = request.GET.getlist(name) if many else request.GET.get(name)
        if not text and name in entry.subject:
            return _ask(request, entry, fields[name])
        if not text:
            continue
        try:
            row = fields[name].run_validation(text)
        except serializers.ValidationError as error:
            if name in entry.subject:
                return _ask(request, entry, fields[name], controls.in_words(error.detail))
            raise Invalid(controls.in_words(error.detail)) from error
        if isinstance(row, Record):
            check_readable(staff_of(request), row)
        subject.address[name], subject.given[name] = text, row
    return subject


def _ask(request: HttpRequest, entry: Entry, part: serializers.Field, error: str = "") -> Question:
    name = str(part.field_name)
    options = entry.subjects(name)
    links = [
        (str(label), f"?{urlencode({**dict(request.GET.lists()), name: value}, doseq=True)}")
        for value, label in (controls.own_options(part) if options is None else options)
    ]
    return Question(str(part.label), links, error)
