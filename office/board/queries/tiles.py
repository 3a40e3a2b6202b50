"""The board as one person sees it, in a fixed number of lean queries however many tables there are."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache, cached_property, lru_cache, partial
from threading import Lock
from typing import Any, NamedTuple

from django.db.models import OuterRef, Subquery
from django.utils import timezone

from casino.house.models import Currency, Day, Float, Shift, Staff
from casino.house.queries import latest_day
from casino.house.roles import FLOOR_READERS, PIT_STAFF, RESULT_READERS, Role
from casino.records import journal
from casino.records import queries as records
from casino.records.models import Record
from casino.records.record_types import RECORD_TYPES, readable_by
from floats.results.queries.board import RunningResult, running_results
from floats.sheets.models import Exchange, FloatMove
from floats.sheets.queries import awaiting_exchange
from office.board.steps import START, Situation, Step, card_steps, next_step
from office.days.models import Handover
from office.days.queries import day_to_start
from surveillance.cards import queries as cards
from surveillance.cards.models import Movement, Place, Pouch, PouchLine, Spares
from surveillance.seals import queries as seals
from tables.colours import queries as colours
from tables.colours.queries import Marker
from tables.disputes.models import DisputeStanding
from tables.disputes.queries.deadlines import UNCLOSED
from tables.floor.models import IN_PLAY, Phase, Pit, Table
from tables.floor.queries.periods import next_shift_today
from tables.logbook.queries import barred_at_tables

# Dealers, chippers and cashiers see where each table stands, but none of its figures.
BOARD_READERS = FLOOR_READERS | PIT_STAFF | {Role.CASHIER}
_PUTTING_AWAY = ("closing_sheet", "chip_summary", "exchange", "float_return", "seal_placing")
_GETTING_READY = ("seal_removal", "pouch_draw", "float_issue")
_COLUMNS = (
    *("pk", "name", "pit", "game", "currency", "minimum", "maximum", "has_wheel", "packs"),
    *("phase", "lid_locked", "period__followed_by", "float", "dealer__name", "inspector__name"),
    *("period__shift__day__date", "period__shift__position", "period__shift__day__signed_off"),
)
# Screens that refresh together wait for one read of the floor. If each made its own, all would be slower.
_one_reader = Lock()


class Tile(NamedTuple):
    """All that the board says of a table. It is hashable, so it is also the cache key of its HTML."""

    id: int
    name: str
    pit: int
    game: str
    currency: Currency
    minimum: int
    maximum: int
    phase: str
    lid_locked: bool
    on_paper: bool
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

    @property
    def is_live(self) -> bool:
        """Whether money can cross it now."""
        return self.phase == Phase.OPEN and not (self.lid_locked or self.on_paper)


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
    # By pit. Only the whole board has them.
    pit_steps: Mapping[int, Sequence[Step]]


def board_for(staff: Staff, **only: Any) -> Board:
    """`only` filters the tables, which are otherwise all those in use."""
    with journal.snapshot():
        if only:
            floor = _Floor(only)
        else:
            anchor = journal.anchor()
            with _one_reader:
                floor = whole_floor(anchor, f"{timezone.now():%F %R}")
    viewer = _Viewer(staff.holds(FLOOR_READERS), staff.holds(RESULT_READERS), tuple(readable_by(staff)))
    pit_steps = {pit: list(map(viewer.sees, steps)) for pit, steps in floor.pit_steps.items()}
    return Board(floor.pits, floor.tiles_for(viewer), viewer.reads_results, pit_steps)


@lru_cache(maxsize=2)
def whole_floor(anchor: str, minute: str) -> "_Floor":
    """Every screen refreshes after each change, and one read serves them all until the next.

    The arguments are only the cache key. All that it holds is in the journal, except that bars lapse by the
    clock.
    """
    floor = _Floor({"active": True})
    floor.read_pits()
    return floor


def totals_of(tiles: Iterable[Tile]) -> list[Total]:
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


def can_follow(shift: Shift) -> bool:
    """Whether the next shift can be entered: it is not signed off, nor beyond the clock's tomorrow."""
    if next_shift_today(shift):
        return shift.day.signed_off is None
    if day := Day.objects.filter(date=shift.day.date + timedelta(days=1)).first():
        return day.signed_off is None
    return shift.day.date < latest_day(timezone.now())


def float_currencies(unsigned: Collection[str] | None = None) -> set[int]:
    """The ids of the currencies in which the desk has a free float. Giving `unsigned` saves subqueries."""
    floats = Float.objects.filter(active=True, table__isnull=True)
    if unsigned is None or any(RECORD_TYPES[code].body in (FloatMove, Exchange) for code in unsigned):
        pending = records.pending().values("pk")
        floats = floats.exclude(pk__in=FloatMove.objects.filter(record__in=pending).values("float"))
        floats = floats.exclude(pk__in=Exchange.objects.filter(record__in=pending).values("float"))
    return set(floats.values_list("currency", flat=True))


class _Viewer(NamedTuple):
    reads_floor: bool
    reads_results: bool
    audiences: tuple[str, ...]

    def sees(self, step: Step) -> Step:
        """The step, without its record if they may not read that."""
        return step if step.audience in self.audiences else step._replace(record=None)


class _Floor:
    """All that anybody may see. `tiles_for` leaves out what one viewer may not."""

    def __init__(self, only: dict[str, Any]) -> None:
        self.pits = list(Pit.objects.select_related("shift__day", "boss"))
        self.rows = list(Table.objects.filter(**only).values_list(*_COLUMNS, named=True))
        self.by_key = {pit.pk: pit for pit in self.pits}
        self.currencies = Currency.objects.in_bulk()
        self.running, self.colours = running_results(), colours.in_play()
        self.disputes, self.bars = _disputes(), _bars()
        self.wheels, self.cards = seals.states(), cards.states()
        self.unsigned = set(records.pending().values_list("form", flat=True))
        self.to_sign, self.pouches = _steps_to_sign() if self.unsigned else {}, _Pouches(self.unsigned)
        self.at_desk = float_currencies(self.unsigned)
        closed = [row.pk for row in self.rows if row.phase == Phase.CLOSED and row.period__shift__day__date]
        self.exchanges = awaiting_exchange() if closed else set()
        self.last_forms = _last_forms(closed) if closed else {}
        self.pit_steps: dict[int, list[Step]] = {}
        self._tiles: dict[_Viewer, list[Tile]] = {}

    def read_pits(self) -> None:
        handovers = _unsigned_handovers() if "handover" in self.unsigned else {}
        # Most pits are in the same shift.
        steps_in = cache(partial(_shift_steps, due=day_to_start()))
        for pit in self.pits:
            rows = [row for row in self.rows if row.pit == pit.pk]
            steps = self.pit_steps[pit.pk] = []
            if any(row.packs for row in rows):
                steps += card_steps(pit, can_return=pit.pk in self.pouches.to_return)
            if pit.pk in handovers:
                steps.append(handovers[pit.pk])
            else:
                steps += steps_in(pit.shift, idle=all(row.phase == Phase.CLOSED for row in rows))

    def tiles_for(self, viewer: _Viewer) -> Sequence[Tile]:
        if viewer not in self._tiles:
            self._tiles[viewer] = [self._tile(row, viewer) for row in self.rows]
        return self._tiles[viewer]

    def _tile(self, row: Any, viewer: _Viewer) -> Tile:
        situation, closed = self._situation(row, viewer), row.phase == Phase.CLOSED
        figures = self._figures(row, situation) if viewer.reads_floor else None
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
            on_paper=situation.on_paper,
            wheel=situation.wheel,
            cards=situation.cards,
            dealer=None if closed else row.dealer__name,
            inspector=None if closed else row.inspector__name,
            drop=figures.drop if figures else None,
            result=figures.result if figures and viewer.reads_results else None,
            low_float=low,
            colours=tuple(self.colours.get(row.pk, ())) if viewer.reads_floor else (),
            disputes=self.disputes[row.pk] if viewer.reads_floor else 0,
            bar=self.bars.get(row.pk, "") if viewer.reads_floor and not closed else "",
            step=next_step(situation._replace(needs_fill=low)),
        )

    def _figures(self, row: Any, situation: Situation) -> RunningResult | None:
        if not (row.phase in IN_PLAY or situation.played_today):
            return None
        # A table that has just been counted into a new day has nothing recorded in it yet.
        return self.running.get(row.pk, RunningResult(drop=0, result=None, low=False))

    def _signing(self, table: int, viewer: _Viewer) -> Step | None:
        moving = self.pouches.moving.get(table)
        step = self.to_sign.get(table) or (Step.signing(moving) if moving else None)
        return viewer.sees(step) if step else None

    def _no_pouch(self, row: Any, viewer: _Viewer) -> Step | None:
        if (row.pit, row.packs) in self.pouches.to_draw:
            return None
        if coming := self.pouches.coming.get(row.pit):
            return viewer.sees(Step.signing(coming))
        pit = self.by_key[row.pit]
        # A table that is counted into a new day before its pit gets there has to wait for the handover.
        if pit.shift and pit.shift.day.signed_off is not None:
            return Step("Hand over", "handover", chosen=(("pit", pit.name),))
        return Step("Issue pouches", "pouch-issue", chosen=(("pit", pit.name), ("packs", str(row.packs))))

    def _situation(self, row: Any, viewer: _Viewer) -> Situation:
        shift, day = self.by_key[row.pit].shift, row.period__shift__day__date
        now = shift.order if shift else None
        # A table that is ahead of its pit goes by its own day.
        is_ahead = now and day and day > now[0]
        signed_off = row.period__shift__day__signed_off if is_ahead else shift and shift.day.signed_off
        pouch, last = self.cards.get(row.pk, "none" if row.packs else ""), self.last_forms.get(row.pk)
        return Situation(
            phase=row.phase,
            wheel=self.wheels.get(row.pk, "unknown" if row.has_wheel else ""),
            cards=pouch,
            pouch_sealed=row.pk in self.pouches.sealed,
            no_pouch=self._no_pouch(row, viewer) if pouch == "none" else None,
            has_float=row.float is not None,
            float_at_desk=row.currency in self.at_desk,
            lid_locked=row.lid_locked,
            on_paper=row.phase in (Phase.OPEN, Phase.CLOSING) and row.period__followed_by is not None,
            to_sign=self._signing(row.pk, viewer),
            day_is_open=now is not None and signed_off is None,
            behind=bool(now and day and (day, row.period__shift__position) < now),
            needs_exchange=row.pk in self.exchanges,
            # A card check either puts cards in play or seals them up again.
            just_closed=last in _PUTTING_AWAY or (last == "card_check" and pouch == "none"),
            played_today=bool(now and day and day >= now[0]),
        )


class _Pouches:
    """Where the pouches of cards are, as far as the next steps depend on it."""

    def __init__(self, unsigned: Collection[str]) -> None:
        """`unsigned` holds the codes of the forms that are waiting for signatures."""
        is_moving = any(PouchLine in RECORD_TYPES[code].lines for code in unsigned)
        moving = cards.pending_lines().select_related("record") if is_moving else []
        lines = {line.number: line.record for line in moving}
        # Pits and packs of the pouches that can be drawn, and the pits that have something to send back.
        self.to_draw: set[tuple[int, int]] = set()
        self.to_return = set(Spares.objects.filter(packs__gt=0).values_list("pit", flat=True))
        # Tables whose pouch has not been opened, and those whose pouch is on an unsigned page of the book.
        self.sealed: set[int] = set()
        self.moving: dict[int, Record] = {}
        out = Pouch.objects.filter(place__in=(Place.PIT, Place.TABLE))
        for number, seal, packs, pit, table, its_pit in out.values_list(
            "number", "seal", "packs", "pit", "table", "table__pit"
        ):
            if number in lines:
                self.moving[table] = lines[number]
            elif table is None:
                self.to_draw.add((pit, packs))
                self.to_return.add(pit)
            elif seal:
                self.sealed.add(table)
                self.to_return.add(its_pit)

    @cached_property
    def coming(self) -> dict[int | None, Record]:
        """By pit, an unsigned issue of pouches. It is read only if a table has none to draw."""
        pending = records.pending().values("pk")
        issues = Movement.objects.filter(record__in=pending, kind=Movement.Kind.ISSUE)
        return {issue.pit_id: issue.record for issue in issues.select_related("record")}


def _unsigned_handovers() -> dict[int, Step]:
    waiting = Handover.objects.filter(record__in=records.pending().values("pk")).select_related("record")
    return {each.pit_id: Step.signing(each.record.standing.awaiting or each.record) for each in waiting}


def _shift_steps(shift: Shift | None, *, idle: bool, due: date) -> list[Step]:
    """`due` is the day that would be started. A pit with a table open reaches it by a handover instead."""
    if shift is None:
        return [START]
    is_over = idle and shift.day.signed_off is not None
    steps = [] if is_over or not can_follow(shift) else [Step("Hand over", "handover")]
    return [*steps, START] if idle and shift.day.date < due else steps


def _steps_to_sign() -> dict[int | None, Step]:
    """Each table's oldest form that waits for people. The count room's and corrections hold no table up."""
    waiting = records.pending().filter(standing__awaiting=None, is_correction=False)
    rows = waiting.values_list("table", "pk", "label", "audience", "standing__blocked", "standing__partner")
    steps: dict[int | None, Step] = {}
    for table, pk, label, audience, blocked, partner in rows.reverse():
        # Of the forms that cannot be signed, only two closing sheets that disagree lead to their own page.
        if audience != "soft_count" and (partner or not blocked):
            verb = "Recount" if blocked else f"Sign {label.lower()}"
            steps[table] = Step(verb, record=pk, audience=audience, is_recount=bool(blocked))
    return steps


def _disputes() -> Counter[int]:
    return Counter(
        DisputeStanding.objects.filter(stage__in=UNCLOSED).values_list("dispute__table", flat=True)
    )


def _bars() -> dict[int, str]:
    return {each.table.pk: each.bar for each in reversed(barred_at_tables())}


def _last_forms(tables: Sequence[int]) -> dict[int, str]:
    forms = (*_PUTTING_AWAY, *_GETTING_READY, "card_check")
    done = Record.objects.in_effect().filter(table=OuterRef("pk"), form__in=forms, is_correction=False)
    last = Subquery(done.order_by("-pk").values("form")[:1])
    return dict(Table.objects.filter(pk__in=tables).annotate(last=last).values_list("pk", "last"))
