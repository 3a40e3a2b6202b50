"""Reading which report an address asks for, and answering with its file."""

import re
from dataclasses import dataclass
from datetime import date

from django.http import HttpResponse, QueryDict

from casino.house.models import Day, Shift
from casino.refusals import Invalid
from office.reports import exports, queries, responses


@dataclass(frozen=True)
class Wanted:
    day: Day
    shift: Shift | None
    revision: int | None

    def file(self, kind: str) -> HttpResponse:
        finished = queries.find_revision(self.day, self.shift, self.revision)
        number = finished.number if finished else None
        content = exports.export(self.day, shift=self.shift, kind=kind, revision=number)
        name = exports.file_name(self.day, self.shift, number, kind)
        return responses.file(content, name=name, media_type=exports.KINDS[kind])


def wanted(day: str, query: QueryDict) -> Wanted:
    found, revision = queries.find_day(read_date(day, field="day")), query.get("revision", "")
    if revision and not re.fullmatch("[0-9]{1,9}", revision):
        raise Invalid("Give a revision's number, or leave it out for the latest.", field="revision")
    return Wanted(found, queries.find_shift(found, query.get("shift")), int(revision) if revision else None)


def read_date(text: str, *, field: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise Invalid(f"“{text[:40]}” is not a date. Give one like 2026-03-14.", field=field) from None
