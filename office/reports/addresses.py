"""Reading which report an address asks for, and answering with its file."""

import re
from dataclasses import dataclass
from datetime import date

from django.http import HttpResponse, QueryDict

from casino.house.models import Day, Shift, Staff
from casino.house.queries import require
from casino.refusals import Invalid
from casino.web.downloads import download
from office.reports import exports, queries
from office.reports.annex import MANAGERS_EDITION, READERS, Annex, annex_of


@dataclass(frozen=True)
class Wanted:
    day: Day
    shift: Shift | None
    revision: int | None
    # Only in the managers' edition.
    annex: Annex | None = None

    def file(self, kind: str) -> HttpResponse:
        finished = queries.find_revision(self.day, self.shift, self.revision)
        number = finished.number if finished else None
        content = exports.export(self.day, shift=self.shift, kind=kind, revision=number, annex=self.annex)
        name = exports.file_name(self.day, self.shift, number, kind, self.annex)
        return download(name, content)


def wanted(day: str, query: QueryDict, *, by: Staff) -> Wanted:
    found, revision = queries.find_day(read_date(day, field="day")), _number(query, "revision")
    shift, edition = queries.find_shift(found, query.get("shift")), query.get("edition", "")
    if not edition and not query.get("annex"):
        return Wanted(found, shift, revision)
    if edition != MANAGERS_EDITION:
        raise Invalid(f"Ask for edition={MANAGERS_EDITION}, which alone has an annex.", field="edition")
    require(by, READERS)
    return Wanted(found, shift, revision, annex_of(found, shift, _number(query, "annex")))


def _number(query: QueryDict, name: str) -> int | None:
    text = query.get(name, "")
    if text and not re.fullmatch("[0-9]{1,9}", text):
        whose = "a revision's" if name == "revision" else "an annex's"
        raise Invalid(f"Give {whose} number, or leave it out for the latest.", field=name)
    return int(text) if text else None


def read_date(text: str, *, field: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise Invalid(f"“{text[:40]}” is not a date. Give one like 2026-03-14.", field=field) from None
