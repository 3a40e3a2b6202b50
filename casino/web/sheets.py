"""A record as its page lays it out: its content, with the drawn chips, links and notices around it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.http import HttpRequest

from casino.house import rows
from casino.house.models import Denomination, Player, Staff
from casino.records import levels, players, queries
from casino.records.content import Content, Grid
from casino.records.models import Notice, Record
from casino.records.models.records import make_whole, whole_records
from casino.records.record_types import may_read, record_type_of
from casino.web.access import staff_of
from casino.web.links import Link, own_links


@dataclass(frozen=True)
class Cell:
    text: str
    numeric: bool


@dataclass(frozen=True)
class Table:
    grid: Grid
    head: Sequence[Cell]
    rows: Sequence[tuple[Denomination | None, Sequence[Cell]]]
    foot: Sequence[Cell]


@dataclass(frozen=True)
class Sheet:
    content: Content
    tables: Sequence[Table]
    notices: Sequence[Notice]
    # Related records, as (relation, record).
    links: Sequence[tuple[str, Record]]
    # What to do about it, if it is blocked.
    remedies: Sequence[Link]
    # About any barred or watched player that it names, and what has to be done before it is signed.
    warnings: Sequence[str]


def sheets_of(request: HttpRequest, contents: Sequence[Content]) -> list[Sheet]:
    viewer, records = staff_of(request), [content.record for content in contents]
    keys = [record.pk for record in records]
    denominations = rows.where(Denomination, currency_id={r.currency_id for r in records if r.currency_id})
    notices: dict[int | None, list[Notice]] = defaultdict(list)
    # Most records have none, and every signature is followed by this page.
    if rows.where(Notice, record_id=keys):
        raised = queries.readable_notices(viewer).filter(record__in=keys).select_related("standing")
        for notice in levels.gravest_first(raised):
            notices[notice.record_id].append(notice)
    later = rows.where(Record, replaces_id=keys)
    make_whole(later)
    targets = {record.pk: record for record in whole_records(set(map(_target, contents)) - {0})}
    named = rows.in_bulk(Player, {key for content in contents for key in _players(content)})
    return [
        Sheet(
            content,
            [_table(grid, content.record, denominations) for grid in content.grids],
            notices[content.record.pk],
            _links(content.record, viewer, later, targets.get(_target(content))),
            own_links(request, content.record) if content.record.standing.blocked else [],
            _warnings(content, viewer, named),
        )
        for content in contents
    ]


def _warnings(content: Content, viewer: Staff, named: Mapping[int, Player]) -> list[str]:
    found = [text for key in _players(content) for text in players.warnings_for(viewer, named[key])]
    return [*found, *filter(None, [record_type_of(content.record).advice(content.record)])]


def _players(content: Content) -> list[int]:
    body = record_type_of(content.record).body
    columns = {f.name for f in body._meta.concrete_fields if f.related_model is Player} if body else set()
    return [int(fact.value["id"]) for fact in content.facts if fact.own and fact.name in columns]


def _target(content: Content) -> int:
    """The record that a void or a change of staff is about, or 0."""
    if record_type_of(content.record).code not in ("void", "override"):
        return 0
    return next((int(fact.value["id"]) for fact in content.facts if fact.name == "target"), 0)


def _links(
    record: Record, viewer: Staff, later: Sequence[Record], target: Record | None
) -> list[tuple[str, Record]]:
    found = [
        ("About", target),
        (record.relation, record.replaces),
        *(("Followed by", other) for other in later if other.replaces_id == record.pk),
    ]
    return [(how, other) for how, other in found if other and may_read(viewer, other)]


def _table(grid: Grid, record: Record, denominations: Sequence[Denomination]) -> Table:
    def cells(texts: Sequence[str]) -> list[Cell]:
        return [Cell(text, numeric) for text, numeric in zip(texts, grid.numeric, strict=False)]

    kind = next((kind for kind in Denomination.Kind.values if kind in grid.name), Denomination.Kind.CHIP)
    known = {d.value: d for d in denominations if d.currency_id == record.currency_id and d.kind == kind}
    pieces = [known.get(value) for value in grid.values] if grid.values else [None] * len(grid.rows)
    lines = [(piece, cells(row)) for piece, row in zip(pieces, grid.rows, strict=True)]
    return Table(grid, cells(grid.columns), lines, cells(grid.foot or ()))
