"""The floor as one person sees it, in a fixed number of lean queries however many tables there are."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import OuterRef, Subquery

from casino.house.models import Currency, Player, Staff
from casino.house.roles import FLOOR_READERS, PIT_STAFF, RESULT_READERS, Role
from casino.records import queries as records
from casino.records.models import Record
from casino.records.players import bar_on
from casino.records.registry import readable_by
from floats.results.running import Running, running
from floats.sheets.queries import awaiting_exchange
from office.board.steps import Situation, Step, next_step
from surveillance.cards import queries as cards
from surveillance.seals import queries as seals
from tables.disputes.models import DisputeStanding
from tables.disputes.queries import UNCLOSED
from tables.floor.models import Phase, Pit, Seat, Table
from tables.markers import queries as colours
from tables.markers.queries import Marker

# Dealers, chippers and cashiers see where each table stands, but none of its figures.
BOARD_READERS = FLOOR_READERS | PIT_STAFF | {Role.CASHIER}

IN_PLAY = (Phase.OPEN, Phase.COUNTING, Phase.CLOSING)
_PUTTING_AWAY = ("closing_sheet", "chip_summary", "exchange", "float_return", "seal_placing")
_GETTING_READY = ("seal_removal", "pouch_draw", "float_issue")
_COLUMNS = (
    *("pk", "name", "pit", "game", "currency", "minimum", "maximum", "has_wheel", "packs"),
    *("phase", "lid_locked", "float", "dealer__name", "inspector__name"),
    *("period__shift__day__date", "period__shift__position"),
)


class Tile(NamedTuple):
    """All that the board says of a table. Being hashable, it is also the key to its own rendering."""

    id: int
    name: str
    pit: int
    game: str
    currency: Currency
    minimum: int
    maximum: int
    phase: str
    lid_locked: bool
    wheel: str
    cards: str
    dealer: str | None
    inspector: str | None
    # None for a table that has not played today, and wherever the viewer may not see it.
    drop: int | None
    result: int | None
    low_float: bool
    colours: tuple[Marker, ...]
    disputes: int
    # Of the first barred or self-excluded player who is at it, if any.
    bar: str
    step: Step | None


class Total(NamedTuple):
    currency: Currency
    drop: int
    result: int | None
    # How many tables' results are not known, and so are left out.
    unknown: int


@dataclass(frozen=True)
class Board:
    pits: Sequence[Pit]
    tiles: Sequence[Tile]
    shows_results: bool


def board(staff: Staff, **only: Any) -> Board:
    """`only` filters the tables, which are otherwise all those in use."""
    pits = {pit.pk: pit for pit in Pit.objects.select_related("shift__day", "boss")}
    rows = list(Table.objects.filter(**only or {"active": True}).values_list(*_COLUMNS, named=True))
    floor = _Floor(staff, pits, rows)
    return Board(list(pits.values()), [floor.tile(row) for row in rows], floor.shows_results)


def totals(tiles: Iterable[Tile]) -> list[Total]:
    played: dict[Currency, list[Tile]] = {}
    for tile in tiles:
        if tile.drop is not None:
            played.setdefault(tile.currency, []).append(tile)
    found = []
    for currency, some in played.items():
        known = [tile.result for tile in some if tile.result is not None]
        drop = sum(tile.drop or 0 for tile in some)
        found.append(Total(currency, drop, sum(known) if known else None, len(some) - len(known)))
    return found


class _Floor:
    def __init__(self, staff: Staff, pits: dict[int, Pit], rows: Sequence[Any]) -> None:
        self.shifts = {pk: pit.shift.order for pk, pit in pits.items() if pit.shift}
        self.currencies = Currency.objects.in_bulk()
        self.shows_results = staff.holds(RESULT_READERS)
        self.running = running() if staff.holds(FLOOR_READERS) else None
        self.colours = colours.in_play() if self.running is not None else {}
        self.disputes = _disputes() if self.running is not None else Counter()
        self.bars = _bars() if self.running is not None else {}
        self.wheels, self.cards = seals.states(), cards.states()
        self.to_sign = _to_sign(staff)
        shut = [row.pk for row in rows if row.phase == Phase.CLOSED and row.period__shift__day__date]
        self.exchanges = awaiting_exchange() if shut else set()
        self.last_forms = _last_forms(shut) if shut else {}

    def tile(self, row: Any) -> Tile:
        situation, closed = self._situation(row), row.phase == Phase.CLOSED
        figures = self._figures(row, situation)
        low = bool(figures and figures.low and not closed)
        return Tile(
            id=row.pk,
            name=row.name,
            pit=row.pit,
            game=row.game,
            currency=self.currencies[row.currency],
            minimum=row.minimum,
            maximum=row.maximum,
            phase=row.phase,
            lid_locked=row.lid_locked and not closed,
            wheel=situation.wheel,
            cards=situation.cards,
            dealer=None if closed else row.dealer__name,
            inspector=None if closed else row.inspector__name,
            drop=figures.drop if figures else None,
            result=figures.result if figures and self.shows_results else None,
            low_float=low,
            colours=tuple(self.colours.get(row.pk, ())),
            disputes=self.disputes[row.pk],
            bar="" if closed else self.bars.get(row.pk, ""),
            step=next_step(situation._replace(needs_fill=low and not row.lid_locked)),
        )

    def _figures(self, row: Any, situation: Situation) -> Running | None:
        if self.running is None or not (row.phase in IN_PLAY or situation.played_today):
            return None
        # A table that has just been counted into a new day has nothing recorded in it yet.
        return self.running.get(row.pk, Running(drop=0, result=None, low=False))

    def _situation(self, row: Any) -> Situation:
        now, day = self.shifts.get(row.pit), row.period__shift__day__date
        pouch, last = self.cards.get(row.pk, "none" if row.packs else ""), self.last_forms.get(row.pk)
        return Situation(
            phase=row.phase,
            wheel=self.wheels.get(row.pk, "unknown" if row.has_wheel else ""),
            cards=pouch,
            has_float=row.float is not None,
            to_sign=self.to_sign.get(row.pk),
            day_begun=now is not None,
            behind=bool(now and day and (day, row.period__shift__position) < now),
            needs_exchange=row.pk in self.exchanges,
            # A card check either puts cards in play or seals them up again.
            just_closed=last in _PUTTING_AWAY or (last == "card_check" and pouch == "none"),
            played_today=bool(now and day and day >= now[0]),
        )


def _to_sign(staff: Staff) -> dict[int | None, Step]:
    """Each table's oldest form that waits for people. The count room's and corrections hold no table up."""
    waiting = records.pending().filter(standing__awaiting=None, is_correction=False)
    rows = waiting.values_list("table", "pk", "label", "audience", "standing__blocked", "standing__partner")
    readable = readable_by(staff)
    steps: dict[int | None, Step] = {}
    for table, pk, label, audience, blocked, partner in rows.reverse():
        # Of the forms that cannot be signed, only two closing sheets that disagree lead to their own page.
        if audience != "soft_count" and (partner or not blocked):
            verb = "Recount" if blocked else f"Sign {label.lower()}"
            steps[table] = Step(verb, record=pk if audience in readable else None)
    return steps


def _disputes() -> Counter[int]:
    return Counter(
        DisputeStanding.objects.filter(stage__in=UNCLOSED).values_list("dispute__table", flat=True)
    )


def _bars() -> dict[int, str]:
    seated = Seat.objects.filter(stage=Seat.Stage.PLAYING).exclude(player__bar="")
    found = seated.values_list("table", "player__bar", "player__bar_until")
    bars = [(table, bar_on(Player(bar=bar, bar_until=until))) for table, bar, until in found]
    return {table: bar for table, bar in bars if bar}


def _last_forms(tables: Sequence[int]) -> dict[int, str]:
    forms = (*_PUTTING_AWAY, *_GETTING_READY, "card_check")
    done = Record.objects.in_effect().filter(table=OuterRef("pk"), form__in=forms, is_correction=False)
    last = Subquery(done.order_by("-pk").values("form")[:1])
    return dict(Table.objects.filter(pk__in=tables).annotate(last=last).values_list("pk", "last"))
