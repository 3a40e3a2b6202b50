"""Which records are of a run of days, and which name a table or a person.

Each is found from what the record's own page shows, so a filter gives away nothing that is hidden.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta
from functools import cache
from typing import Any

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from casino.house.models import House, Shift, Staff
from casino.house.queries import cut_over
from casino.records import cells
from casino.records.models import Line, Record, Signature, Standing, Status
from casino.records.record_types import RECORD_TYPES, RecordType

Keys = QuerySet[Any, Any]
# Any time zone's cut-over on these days is a moment that Python can hold.
_EARLIEST, _LATEST = date(2, 1, 1), date(9998, 1, 1)


def day_column(record_type: RecordType) -> str | None:
    """A record of no shift is of the day that its body names, if it has one column for a day."""
    dates = (
        [each.name for each in cells.columns(record_type.body) if type(each) is models.DateField]
        if record_type.body
        else []
    )
    return dates[0] if len(dates) == 1 else None


def shiftless_of_days(since: date | None, until: date | None) -> list[Keys]:
    """Both included. A record with no shift is of its body's day, or else of the clock's."""
    first, last = (min(max(day, _EARLIEST), _LATEST) for day in (since or _EARLIEST, until or _LATEST))
    begins, ends = (
        datetime.combine(day, cut_over(), House.get().zone) for day in (first, last + timedelta(days=1))
    )

    def between(column: str, low: date, high: date) -> Q:
        # With no first day an index leaves out little, so it is asked in a way that cannot use one.
        return (
            Q(**{f"{column}__gte": low, f"{column}__lt": high}) if since else ~Q(**{f"{column}__gte": high})
        )

    by_clock = Record.objects.filter(between("happened_at", begins, ends), shift=None)
    sources = []
    for body, column in {
        record_type.body: name for record_type in RECORD_TYPES.values() if (name := day_column(record_type))
    }.items():
        dated = Q(**{f"{column}__isnull": False})
        sources.append(_shiftless(body).filter(dated, between(column, first, last + timedelta(days=1))))
        by_clock = by_clock.exclude(Exists(_shown(body).filter(dated, record=OuterRef("pk"))))
    return [*sources, by_clock.values("pk")]


def shiftless_of_shift(name: str) -> list[Keys]:
    """A record with no shift is of the one that its body names."""
    return [
        _shiftless(model).filter(**{f"{column}__name__folded_exact": name})
        for model, column in _keys_to(Shift)
    ]


def naming_tables(tables: Sequence[Any]) -> list[Keys]:
    if not tables:
        return []
    sources = [Record.objects.filter(table__in=tables).values("pk"), *_pointing_at(type(tables[0]), tables)]
    for keys, column in _text_columns("tables_named_in", frozenset(RECORD_TYPES)):
        for table in tables:
            whole_word = rf"(^|\W){re.escape(table.name)}(\W|$)"
            # The first test is much the quicker, and leaves few for the second.
            holding = keys.filter(**{f"{column}__contains": table.name})
            sources.append(holding.filter(**{f"{column}__regex": whole_word}))
    return sources


def naming_people(people: Sequence[Staff], forms: Collection[str]) -> list[Keys]:
    """As its author, as a signer, as someone for whom a slot is kept, or in its body or lines.

    It need be right only for records of these forms.
    """
    sources: list[Keys] = [Record.objects.filter(author__in=people).values("pk")]
    sources += [
        Signature.objects.filter(**{f"{column}__in": people}).values("record")
        for column in ("staff", "voucher", "witness")
    ]
    sources += [*_pointing_at(Staff, people), _kept_for(people)]
    for keys, column in _text_columns("staff_named_in", frozenset(forms)):
        for person in people:
            # The number finds them under an earlier name too.
            written = Q(**{f"{column}__endswith": f" ({person.number})"}) | Q(
                **{f"{column}__contains": str(person)}
            )
            sources.append(keys.filter(written))
    return sources


def _kept_for(people: Sequence[Staff]) -> Keys:
    waiting = Standing.objects.filter(status=Status.PENDING).exclude(named_codes="").only("named_codes")
    keys = [each.pk for each in waiting if any(person.pk in each.named.values() for person in people)]
    return Record.objects.filter(pk__in=keys).values("pk")


def any_of(sources: Sequence[Keys], *, within: range | None = None, forms: Collection[str] = ()) -> Q:
    """One list of keys. It need be right only for records `within` these ids, and of these `forms`."""
    if forms:
        parts = {Record, Signature, *(model for code in forms for model in RECORD_TYPES[code].models)}
        sources = [s.filter(form__in=forms) if s.model is Record else s for s in sources if s.model in parts]
    if within is not None:
        columns = ["pk" if s.model is Record else "record" for s in sources]
        sources = [
            s.filter(**{f"{column}__gte": within.start, f"{column}__lt": within.stop})
            for s, column in zip(sources, columns, strict=True)
        ]
        if 0 < len(forms) < len(RECORD_TYPES):
            own = Record.objects.filter(form__in=forms, pk__gte=within.start, pk__lt=within.stop).values("pk")
            sources = [_signed_among(s, own) if s.model is Signature else s for s in sources]
    return Q(pk__in=sources[0].union(*sources[1:], all=True) if sources else [])


def _signed_among(signed: Keys, own: Keys) -> Keys:
    """An index lists four of a form's records in the time that it takes to read one that was signed."""
    most = 4 * signed.count()
    if not most or own[most:].exists():
        return signed
    # With the bare key, SQLite would begin from the signatures after all.
    found: Keys = own.alias(key=F("pk") + 0).filter(key__in=signed)
    return found


@cache
def _shown(model: Any) -> Keys:
    """The keys of the records that show a row of this model, to be filtered. A blind count shows no lines."""
    keys: Keys = model.objects.values("record")
    return keys.filter(record__standing__concealed=False) if issubclass(model, Line) else keys


def _shiftless(model: Any) -> Keys:
    # Not `shift=None`, or SQLite would begin with every record that has none.
    return _shown(model).exclude(record__shift__gt=0)


def _pointing_at(target: type[models.Model], rows: Any) -> list[Keys]:
    return [_shown(model).filter(**{f"{name}__in": rows}) for model, name in _keys_to(target)]


@cache
def _keys_to(target: type[models.Model]) -> list[tuple[Any, str]]:
    parts = dict.fromkeys(model for record_type in RECORD_TYPES.values() for model in record_type.models)
    return [
        (part, each.name) for part in parts for each in cells.columns(part) if each.related_model is target
    ]


@cache
def _text_columns(declared_in: str, forms: frozenset[str]) -> list[tuple[Keys, str]]:
    """Each column that one of these forms declares, after the keys of the records that show it."""
    found: dict[tuple[Any, str], list[str]] = defaultdict(list)
    for record_type in (RECORD_TYPES[code] for code in sorted(forms)):
        for model in (Record, *record_type.models):
            for column in cells.columns(model):
                if column.name in getattr(record_type, declared_in):
                    found[model, column.name].append(record_type.code)
    return [
        (Record.objects.filter(form__in=codes).values("pk") if model is Record else _shown(model), name)
        for (model, name), codes in found.items()
    ]
