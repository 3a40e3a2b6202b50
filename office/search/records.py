"""Finding records by a serial, a number or a phrase.

The database only proposes: a record is a hit when the words are in what its own page shows. Nothing hidden
may propose one. A masked seal with 14 in it would otherwise bring up its form whenever that is dated the
14th, and any right guess would take longer than a wrong one.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, islice
from operator import or_
from typing import Any

from django.db import models
from django.db.models import Max, Q, QuerySet

from casino.house.models import Player, Staff, folded
from casino.records import cells, queries
from casino.records.content import Content, contents_of
from casino.records.models import Line, Record
from casino.records.record_types import RecordType
from surveillance.cards.models import Pouch
from surveillance.seals import queries as seals
from surveillance.seals.models import ReadingLine, SealLine
from surveillance.seals.numbers import MAX_LENGTH

PAGE_SIZE = 30
# A phrase is looked for in this many records at a time, so that one search never holds up the tables.
WINDOW = 250_000
CONTEXT = 70
_HEADER = ("summary", "reason", "paper_number", "author_name")
# The column by which each row that a form may point at is known.
_KNOWN_BY: dict[Any, str] = {Pouch: "number", Staff: "name", Player: "search_text"}
_SERIAL = re.compile(r"(.*?) ?(?:no\.? ?|#)?([0-9]{1,15})")


@dataclass(frozen=True)
class Hit:
    record: Record
    # Where the words are, unless that is its name or summary.
    label: str = ""
    text: str = ""


def numbered(staff: Staff, words: str) -> list[Hit]:
    """Of any age: `fill 214`, every serial 214, and whatever bears the seal or pouch 214."""
    forms, hits = queries.forms_for(staff), []
    if serial := _SERIAL.fullmatch(folded(words)):
        # From the start of a word, or the table AR1 would bring up Card book entry 1.
        title = re.compile(rf"\b{re.escape(serial[1])}")
        named = [form.code for form in forms if title.search(folded(form.title))]
        found = queries.readable(staff).filter(form__in=named, serial=int(serial[2])).order_by("-pk")
        # Leading zeros belong to a seal or a pouch, never to a serial.
        hits = [Hit(record) for record in found] if serial[1] or serial[2][0] != "0" else []
    if " " not in words and any(map(str.isdigit, words)):
        keys: set[int] = set()
        for model in _parts(forms):
            if wanted := list(_bearing(model, words.upper())):
                rows = _visible(model, forms).filter(reduce(or_, wanted))
                keys.update(rows.values_list("record", flat=True))
        keys -= {hit.record.pk for hit in hits}
        hits += islice(_shown(staff, keys, words), PAGE_SIZE)
    return hits


def saying(staff: Staff, words: str, *, before: int | None = None) -> tuple[list[Hit], int | None]:
    """Newest first, with what `before` is for looking further back."""
    newest = (Record.objects.aggregate(last=Max("pk"))["last"] or 0) + 1
    hits: list[Hit] = []
    top = min(before or newest, newest)
    floor = max(top - WINDOW, 0)
    while top > floor and len(hits) <= PAGE_SIZE:
        keys = _proposed(staff, words, floor, top)
        hits += _shown(staff, keys, words)
        top = min(keys) if len(keys) > PAGE_SIZE else floor
    return hits[:PAGE_SIZE], hits[PAGE_SIZE - 1].record.pk if len(hits) > PAGE_SIZE else floor or None


def _containing(column: str, words: str) -> Q:
    return Q(**{f"{column}__folded_contains": words})


def _proposed(staff: Staff, words: str, floor: int, top: int) -> list[int]:
    """The newest that may hold the words: one more than a page, if there are so many."""
    header = reduce(or_, (_containing(column, words) for column in _HEADER))
    sources = [queries.readable(staff).filter(header, pk__gte=floor, pk__lt=top).values_list("pk", flat=True)]
    for model in _parts(forms := queries.forms_for(staff)):
        if wanted := list(_holding(model, words)):
            rows = _visible(model, forms).filter(reduce(or_, wanted), record__gte=floor, record__lt=top)
            sources.append(rows.values_list("record_id", flat=True).distinct())
    most = PAGE_SIZE + 1
    keys = {
        key for n, rows in enumerate(sources) for key in rows.order_by("-record_id" if n else "-pk")[:most]
    }
    return sorted(keys, reverse=True)[:most]


def _parts(forms: Sequence[RecordType]) -> list[Any]:
    return list(dict.fromkeys(model for form in forms for model in form.models))


def _visible(model: Any, forms: Sequence[RecordType]) -> QuerySet[Any]:
    rows: QuerySet[Any] = model.objects.filter(record__audience__in=[form.code for form in forms])
    if model in (SealLine, ReadingLine):
        return rows.filter(seals.unmasked())
    return rows.filter(record__standing__concealed=False) if issubclass(model, Line) else rows


def _is_text(column: models.Field) -> bool:
    return isinstance(column, models.CharField | models.TextField)


def _holding(model: type[models.Model], words: str) -> Iterator[Q]:
    for column in cells.columns(model):
        if _is_text(column) and column.choices:
            if codes := [code for code, label in column.flatchoices if folded(words) in folded(str(label))]:
                yield Q(**{f"{column.name}__in": codes})
        elif _is_text(column):
            yield _containing(column.name, words)
        elif known_by := _KNOWN_BY.get(target := column.related_model):
            yield Q(**{f"{column.name}__in": target._default_manager.filter(_containing(known_by, words))})  # type: ignore[union-attr]


def _bearing(model: type[models.Model], number: str) -> Iterator[Q]:
    for column in cells.columns(model):
        if _is_text(column) and not column.choices and column.max_length == MAX_LENGTH:
            yield Q(**{column.name: number})
        elif column.related_model is Pouch:
            yield Q(**{f"{column.name}__number": number})


def _shown(staff: Staff, keys: Iterable[int], words: str) -> Iterator[Hit]:
    newest_first = sorted(keys, reverse=True)
    for start in range(0, len(newest_first), 2 * PAGE_SIZE):
        batch = queries.readable(staff).filter(pk__in=newest_first[start : start + 2 * PAGE_SIZE])
        for content in contents_of(batch.order_by("-pk")):
            if hit := _hit(content, folded(words)):
                yield hit


def _hit(content: Content, wanted: str) -> Hit | None:
    if wanted in folded(content.record.summary[:140]):
        return Hit(content.record)
    texts = [(fact.label, fact.text) for fact in content.facts]
    texts += [(grid.heading, " · ".join(filter(None, row))) for grid in content.grids for row in grid.rows]
    for label, text in [*texts, ("Summary", content.record.summary)]:
        if (at := folded(text).find(wanted)) >= 0:
            # Folding makes some letters longer, and others vanish.
            at = bisect_right(list(accumulate(len(folded(letter)) for letter in text)), at)
            start, end = max(at - CONTEXT, 0), at + len(wanted) + CONTEXT
            return Hit(
                content.record, label, f"{'…' * bool(start)}{text[start:end]}{'…' * (end < len(text))}"
            )
    return None
