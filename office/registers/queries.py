"""What the registers show besides records, and search.

In a search the database only gives candidates: a record is a hit when the words are in what its own page
shows. Hidden text must never make it a candidate. A masked seal with 14 in it would otherwise bring up its
form whenever that is dated the 14th, and any right guess would take longer than a wrong one.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from itertools import accumulate, islice
from operator import or_
from typing import Any

from django.db import models
from django.db.models import Max, Q, QuerySet
from django.urls import reverse

from casino.house.models import Player, Staff, folded
from casino.house.queries import all_staff
from casino.house.roles import PLAYER_READERS
from casino.records import cells, journal, players, restores
from casino.records.content import Content, contents_of
from casino.records.models import Line, LostSerials, Record
from casino.records.queries import forms_for, readable
from casino.records.record_types import RecordType, closed_to
from casino.refusals import Invalid
from office.board.queries.tiles import BOARD_READERS
from surveillance.cards.models import IN_USE, Pouch
from surveillance.cards.record_types import CARD_READERS
from surveillance.seals import queries as seals
from surveillance.seals.models import ReadingLine, SealLine
from surveillance.seals.numbers import MAX_LENGTH
from tables.floor.models import Table

MAX_QUERY_LENGTH, MAX_OF_A_KIND = 100, 8
HITS_A_PAGE = 30
# A phrase is looked for in this many records at a time, so that a search never holds up the tables.
WINDOW = 10_000
EXCERPT_MARGIN = 70
_HEADER = ("summary", "reason", "paper_number", "author_name")
# The column by which each row that a form may point at is known.
_KNOWN_BY: dict[Any, str] = {Staff: "name", Player: "search_text"}
_SERIAL = re.compile(r"(.*?) ?(?:no\.? ?|#)?([0-9]{1,15})")


def lost_serials(
    staff: Staff, shown: Sequence[Record], *, register: str, code: str, serial: int | None
) -> list[LostSerials]:
    """Serials lost in a restore: those beside the rows shown, the one asked for, or an empty book's."""
    if serial is None and (shown or not (register or code)):
        return restores.lost_beside(shown)
    codes = [
        each.code for each in forms_for(staff) if register in ("", each.register) and code in ("", each.code)
    ]
    lost = LostSerials.objects.filter(form__in=codes)
    return [each for each in lost if serial is None or each.first <= serial <= each.last]


def pouches_in_use() -> QuerySet[Pouch]:
    found = Pouch.objects.filter(place__in=IN_USE).select_related("pit", "table")
    return found.order_by("-place", "number")


@dataclass(frozen=True)
class Thing:
    """A table, pouch, member of staff or player that a search found."""

    kind: str
    id: int
    name: str
    detail: str
    url: str


@dataclass(frozen=True)
class Hit:
    record: Record
    # An excerpt with the words in it. It is blank if they are in the record's name or summary.
    label: str = ""
    text: str = ""


@dataclass(frozen=True)
class SearchResults:
    things: Sequence[Thing]
    records: Sequence[Hit]
    # Give it to `search` to look further back.
    before: int | None
    # A table, person, serial, seal or pouch was found, and so probably what was wanted.
    is_exact: bool = False


def search(staff: Staff, typed: str, *, before: int | None = None) -> SearchResults:
    words = " ".join(typed.split())
    if len(words) > MAX_QUERY_LENGTH or journal.UNSTORABLE.search(words):
        raise Invalid(f"Search for up to {MAX_QUERY_LENGTH} characters of ordinary text.", field="q")
    if not folded(words).strip():
        return SearchResults([], [], None)
    with journal.snapshot():
        exact = _hits_by_number(staff, words)
        # One letter or digit is in nearly everything.
        is_phrase = len(words) > 1 or not words.isascii()
        by_phrase, older = _hits_by_phrase(staff, words, before) if is_phrase else ([], None)
        by_phrase = [hit for hit in by_phrase if all(hit.record != other.record for other in exact)]
        if before:
            return SearchResults([], by_phrase, older)
        things = list(_things(staff, words))
        return SearchResults(things, [*exact, *by_phrase], older, is_exact=bool(things or exact))


def _things(staff: Staff, words: str) -> Iterator[Thing]:
    wanted = folded(words)
    if staff.holds(BOARD_READERS):
        for table in Table.objects.filter(name__folded_exact=words).select_related("pit"):
            yield Thing("table", table.pk, table.name, str(table.pit), reverse("table", args=[table.pk]))
    if staff.holds(CARD_READERS):
        for pouch in Pouch.objects.filter(number=words.upper()).select_related("pit", "table"):
            where = " · ".join(
                str(part) for part in (pouch.get_place_display(), pouch.table or pouch.pit) if part
            )
            yield Thing("pouch", pouch.pk, pouch.number, where, reverse("pouches"))
    people = [
        p for p in all_staff().order_by("name") if wanted == folded(p.number) or wanted in folded(p.name)
    ]
    for person in people[:MAX_OF_A_KIND]:
        signed = reverse("registers", query={"person": person.number})
        yield Thing(
            "staff", person.pk, str(person), person.role_names if person.active else "Has left", signed
        )
    if staff.holds(PLAYER_READERS):
        for player in players.find(words, MAX_OF_A_KIND):
            marks = " · ".join(filter(None, [players.bar_on(player), *players.marks(player)]))
            yield Thing("player", player.main_id, str(player), marks, player.main.get_absolute_url())


def _hits_by_number(staff: Staff, words: str) -> list[Hit]:
    """Of any age: `fill 214`, every serial 214, and whatever bears the seal or pouch 214."""
    record_types, hits = forms_for(staff), []
    if serial := _SERIAL.fullmatch(folded(words)):
        # From the start of a word, or the table AR1 would bring up Card book entry 1.
        title = re.compile(rf"\b{re.escape(serial[1])}")
        named = [each.code for each in record_types if title.search(folded(each.title))]
        found = readable(staff).filter(form__in=named, serial=int(serial[2])).order_by("-pk")
        # Leading zeros belong to a seal or a pouch, never to a serial.
        hits = [Hit(record) for record in found] if serial[1] or serial[2][0] != "0" else []
    if " " not in words and any(map(str.isdigit, words)):
        keys: set[int] = set()
        for model in _models_of(record_types):
            if wanted := list(_number_conditions(model, words.upper())):
                rows = _visible_rows(model, record_types).filter(reduce(or_, wanted))
                keys.update(rows.values_list("record", flat=True))
        keys -= {hit.record.pk for hit in hits}
        hits += islice(_hits_among(staff, keys, words), HITS_A_PAGE)
    return hits


def _number_conditions(model: type[models.Model], number: str) -> Iterator[Q]:
    for column in cells.columns(model):
        if _is_text(column) and not column.choices and column.max_length == MAX_LENGTH:
            yield Q(**{column.name: number})
        elif column.related_model is Pouch:
            yield Q(**{f"{column.name}__in": Pouch.objects.filter(number=number)})


def _hits_by_phrase(staff: Staff, words: str, before: int | None) -> tuple[list[Hit], int | None]:
    """Newest first, with the value of `before` that looks further back."""
    newest = (Record.objects.aggregate(last=Max("pk"))["last"] or 0) + 1
    hits: list[Hit] = []
    top = min(before or newest, newest)
    floor = max(top - WINDOW, 0)
    while top > floor and len(hits) <= HITS_A_PAGE:
        keys = _candidates(staff, words, floor, top)
        hits += _hits_among(staff, keys, words)
        top = min(keys) if len(keys) > HITS_A_PAGE else floor
    if len(hits) > HITS_A_PAGE:
        return hits[:HITS_A_PAGE], hits[HITS_A_PAGE - 1].record.pk
    # PostgreSQL does not reuse the ids of rows that were rolled back, so there can be gaps to pass over.
    older = floor and Record.objects.filter(pk__lt=floor).aggregate(last=Max("pk"))["last"]
    return hits, older + 1 if older else None


def reached(before: int) -> datetime | None:
    """When the oldest record that has been searched was written."""
    return Record.objects.filter(pk__gte=before).values_list("recorded_at", flat=True).first()


def _candidates(staff: Staff, words: str, floor: int, top: int) -> list[int]:
    """The ids of the newest records that may hold the words: one more than a page, if there are so many."""
    header = reduce(or_, (_containing(column, words) for column in _HEADER))
    sources = [readable(staff).filter(header, pk__gte=floor, pk__lt=top).values_list("pk", flat=True)]
    closed = closed_to(staff)
    for model in _models_of(record_types := forms_for(staff)):
        if wanted := list(_phrase_conditions(model, words)):
            rows = _visible_rows(model, record_types).filter(
                reduce(or_, wanted), ~Q(record__in=closed), record__gte=floor, record__lt=top
            )
            sources.append(rows.values_list("record_id", flat=True).distinct())
    most = HITS_A_PAGE + 1
    keys = {
        key for n, rows in enumerate(sources) for key in rows.order_by("-record_id" if n else "-pk")[:most]
    }
    return sorted(keys, reverse=True)[:most]


def _phrase_conditions(model: type[models.Model], words: str) -> Iterator[Q]:
    for column in cells.columns(model):
        if _is_text(column) and column.choices:
            if codes := [code for code, label in column.flatchoices if folded(words) in folded(str(label))]:
                yield Q(**{f"{column.name}__in": codes})
        elif _is_text(column):
            yield _containing(column.name, words)
        elif column.related_model is Pouch:
            # There are new ones every day.
            yield _containing(f"{column.name}__number", words)
        elif known_by := _KNOWN_BY.get(target := column.related_model):
            yield Q(**{f"{column.name}__in": target._default_manager.filter(_containing(known_by, words))})  # type: ignore[union-attr]


def _containing(column: str, words: str) -> Q:
    return Q(**{f"{column}__folded_contains": words})


def _is_text(column: models.Field) -> bool:
    return isinstance(column, models.CharField | models.TextField)


def _models_of(record_types: Sequence[RecordType]) -> list[Any]:
    return list(dict.fromkeys(model for each in record_types for model in each.models))


def _visible_rows(model: Any, record_types: Sequence[RecordType]) -> QuerySet[Any]:
    rows: QuerySet[Any] = model.objects.filter(record__audience__in=[each.code for each in record_types])
    if model in (SealLine, ReadingLine):
        return rows.filter(seals.unmasked())
    return rows.filter(record__standing__concealed=False) if issubclass(model, Line) else rows


def _hits_among(staff: Staff, keys: Iterable[int], words: str) -> Iterator[Hit]:
    newest_first = sorted(keys, reverse=True)
    for start in range(0, len(newest_first), 2 * HITS_A_PAGE):
        batch = readable(staff).filter(pk__in=newest_first[start : start + 2 * HITS_A_PAGE])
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
            start, end = max(at - EXCERPT_MARGIN, 0), at + len(wanted) + EXCERPT_MARGIN
            return Hit(
                content.record, label, f"{'…' * bool(start)}{text[start:end]}{'…' * (end < len(text))}"
            )
    return None
