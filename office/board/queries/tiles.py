"""The board as one person sees it, in a fixed number of lean queries however many tables there are."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache, partial
from threading import Lock
from typing import Any, NamedTuple

from django.utils import timezone

from casino.house import rows
from casino.house.models import Currency, Player, Shift, Staff
from casino.house.queries import day_on, latest_day
from casino.house.roles import FLOOR_READERS, PIT_STAFF, RESULT_READERS, Role, Roles
from casino.records import inbox, journal, players
from casino.records.inbox import Inbox
from casino.records.models import Record
from casino.records.record_types import RECORD_TYPES, readable_by, record_type_of
from floats.results.queries.board import RunningResult, running_results, tables_changed
from floats.sheets.queries import awaiting_exchange
from office.board.queries import floor as floor_rows
from office.board.steps import START, Situation, Step, card_steps, next_step
from office.days.models import Handover
from office.days.queries import day_to_start
from surveillance.cards import queries as cards
from surveillance.cards.models import Movement, PouchLine, Spares
from surveillance.seals import queries as seals
from tables.colours import queries as colours
from tables.colours.queries import Marker
from tables.floor.models import IN_PLAY, Phase, Pit
from tables.floor.queries.periods import next_shift_today
from tables.logbook.queries import barred_at_tables

# Dealers, chippers and cashiers see where each table stands, but none of its figures.
BOARD_READERS = FLOOR_READERS | PIT_STAFF | {Role.CASHIER}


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
    # Those who have a seat, in order of arrival.
    players: tuple[str, ...]
    # Whether any of them is watched, or linked to others.
    marks: tuple[str, ...]
    # It has been counted into a later shift than its pit is in, or has yet to be counted into that one.
    is_ahead: bool
    is_behind: bool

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
    # The keys of the records that wait for the viewer's own signature.
    to_sign: Collection[int]


def board_for(staff: Staff, pk: int | None = None) -> Board:
    """Of the tables in use, or of the one with this key."""
    with journal.snapshot():
        floor = whole_floor.read()
    viewer = _Viewer(staff.holds(FLOOR_READERS), staff.holds(RESULT_READERS), tuple(readable_by(staff)))
    pit_steps = {pit: list(map(viewer.sees, steps)) for pit, steps in floor.pit_steps.items()}
    tiles = floor.tiles_for(viewer) if pk is None else [floor.tile(floor.every[pk], viewer)]
    return Board(floor.pits, tiles, viewer.reads_results, pit_steps, floor.inbox.of(staff).slots)


class _Latest:
    """Every screen refreshes after each change, and one read serves them all until the next.

    All that it holds is in the journal, except that bars lapse by the clock. Screens that refresh together
    wait for that read: if each made its own, all would be slower.
    """

    def __init__(self) -> None:
        self.lock = Lock()
        self.clear()

    def clear(self) -> None:
        self.floor: _Floor | None = None
        self.anchor = self.minute = ""

    def read(self) -> "_Floor":
        """Call it inside a snapshot."""
        anchor, minute = journal.anchor(), f"{timezone.now():%F %R}"
        with self.lock:
            last = self.floor if minute == self.minute else None
            if last is None or anchor != self.anchor:
                changed = tables_changed(self.anchor, anchor) if last else None
                running = running_results(changed) if changed != set() else {}
                if last and changed is not None:
                    running |= {pk: each for pk, each in last.running.items() if pk not in changed}
                last = _Floor(inbox.as_of(anchor), running)
            self.floor, self.anchor, self.minute = last, anchor, minute
            return last


whole_floor = _Latest()


def totals_of(tiles: Iterable[Tile]) -> list[Total]:
    played: dict[str, list[Tile]] = {}
    for tile in tiles:
        if tile.drop is not None:
            played.setdefault(tile.currency.code, []).append(tile)
    found = []
    for some in played.values():
        known = [tile.result for tile in some if tile.result is not None]
        drop = sum(tile.drop or 0 for tile in some)
        found.append(Total(some[0].currency, drop, sum(known) if known else None, len(some) - len(known)))
    return found


def can_follow(shift: Shift) -> bool:
    """Whether the next shift can be entered: it is not signed off, nor beyond the clock's tomorrow."""
    if next_shift_today(shift):
        return shift.day.signed_off is None
    if day := day_on(shift.day.date + timedelta(days=1)):
        return day.signed_off is None
    return shift.day.date < latest_day(timezone.now())


def float_currencies() -> set[int]:
    """The ids of the currencies in which the desk has a free float."""
    return {currency for (currency,) in floor_rows.free_floats()}


class _Viewer(NamedTuple):
    reads_floor: bool
    reads_results: bool
    audiences: tuple[str, ...]

    def sees(self, step: Step) -> Step:
        """The step, without its record if they may not read that."""
        return step if step.audience in self.audiences else step._replace(record=None)


class _Floor:
    """All that anybody may see. `tiles_for` leaves out what one viewer may not."""

    def __init__(self, unsigned: Inbox, running: Mapping[int, RunningResult]) -> None:
        self.inbox, self.pits = unsigned, rows.where(Pit)
        rows.follow_all(self.pits, "shift", "day")
        rows.follow_all(self.pits, "boss")
        self.every = {row.pk: row for row in floor_rows.tables()}
        self.rows = [row for row in self.every.values() if row.active]
        self.by_key = {pit.pk: pit for pit in self.pits}
        self.shifts = {pit.pk: pit.shift.order if pit.shift else None for pit in self.pits}
        self.currencies = {currency.pk: currency for currency in rows.where(Currency)}
        self.running, self.colours = running, colours.in_play()
        self.disputes = Counter(table for (table,) in floor_rows.disputes())
        self.players, self.marks, self.bars = _players()
        self.wheels, self.cards = seals.states(), cards.states()
        self.to_sign, self.pouches = _steps_to_sign(unsigned), _Pouches(unsigned)
        closed = [row for row in self.every.values() if row.phase == Phase.CLOSED]
        self.at_desk = float_currencies() if any(row.float is None for row in closed) else set()
        self.exchanges = awaiting_exchange() if any(row.float for row in closed) else set()
        self.last_forms = dict(floor_rows.last_forms()) if closed else {}
        self.pit_steps: dict[int, list[Step]] = {}
        self._read_pits()
        self._tiles: dict[_Viewer, list[Tile]] = {}

    def _read_pits(self) -> None:
        handovers = _unsigned_handovers(self.inbox)
        # Most pits are in the same shift.
        steps_in = cache(partial(_shift_steps, due=day_to_start()))
        for pit in self.pits:
            own = [row for row in self.rows if row.pit == pit.pk]
            steps = self.pit_steps[pit.pk] = []
            if any(row.packs for row in own):
                steps += card_steps(pit, can_return=pit.pk in self.pouches.to_return)
            if pit.pk in handovers:
                steps.append(handovers[pit.pk])
            else:
                steps += steps_in(pit.shift, idle=all(row.phase == Phase.CLOSED for row in own))

    def tiles_for(self, viewer: _Viewer) -> Sequence[Tile]:
        if viewer not in self._tiles:
            self._tiles[viewer] = [self.tile(row, viewer) for row in self.rows]
        return self._tiles[viewer]

    def tile(self, row: Any, viewer: _Viewer) -> Tile:
        situation, closed = self._situation(row, viewer), row.phase == Phase.CLOSED
        figures = self._figures(row, situation) if viewer.reads_floor else None
        low = bool(figures and figures.low and not closed)
        now, day = self.shifts[row.pit], row.period__shift__day__date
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
            step=next_step(situation._replace(needs_fill=True) if low else situation),
            marks=tuple(self.marks.get(row.pk, ())) if viewer.reads_floor else (),
            players=tuple(self.players.get(row.pk, ())) if viewer.reads_floor else (),
            is_ahead=bool(now and day and (day, row.period__shift__position) > now),
            is_behind=situation.behind,
        )

    def _figures(self, row: Any, situation: Situation) -> RunningResult | None:
        if not (row.phase in IN_PLAY or situation.played_today):
            return None
        # A table that has just been counted into a new day has nothing recorded in it yet.
        return self.running.get(row.pk) or RunningResult(drop=0, result=None, low=False)

    def _signing(self, table: int, viewer: _Viewer) -> Step | None:
        step = self.to_sign.get(table) or self.pouches.moving.get(table)
        return viewer.sees(step) if step else None

    def _no_pouch(self, row: Any, viewer: _Viewer) -> Step | None:
        if (row.pit, row.packs) in self.pouches.to_draw:
            return None
        if coming := self.pouches.coming.get(row.pit):
            return viewer.sees(coming)
        pit = self.by_key[row.pit]
        # A table that is counted into a new day before its pit gets there has to wait for the handover.
        if pit.shift and pit.shift.day.signed_off is not None:
            return Step("Hand over", "handover", chosen=(("pit", pit.name),))
        return Step("Issue pouches", "pouch-issue", chosen=(("pit", pit.name), ("packs", str(row.packs))))

    def _situation(self, row: Any, viewer: _Viewer) -> Situation:
        shift, day = self.by_key[row.pit].shift, row.period__shift__day__date
        now = self.shifts[row.pit]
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
            just_closed=last in floor_rows.PUTTING_AWAY or (last == "card_check" and pouch == "none"),
            played_today=bool(now and day and day >= now[0]),
        )


class _Pouches:
    """Where the pouches of cards are, as far as the next steps depend on it."""

    def __init__(self, unsigned: Inbox) -> None:
        book = [pk for pk, record in unsigned.records.items() if PouchLine in record_type_of(record).lines]
        steps = {pk: Step.signing(unsigned.records[pk], unsigned.due[pk]) for pk in book}
        lines = {line.number: steps[line.record_id] for line in rows.where(PouchLine, record_id=book)}
        # By pit, an unsigned issue of pouches.
        issues = rows.where(Movement, record_id=book, kind=str(Movement.Kind.ISSUE))
        self.coming = {issue.pit_id: steps[issue.record_id] for issue in issues}
        # Pits and packs of the pouches that can be drawn, and the pits that have something to send back.
        self.to_draw: set[tuple[int, int]] = set()
        self.to_return = {spares.pit_id for spares in rows.where(Spares) if spares.packs}
        # Tables whose pouch has not been opened, and those whose pouch is on an unsigned page of the book.
        self.sealed: set[int] = set()
        self.moving: dict[int, Step] = {}
        for number, seal, packs, pit, table, its_pit in floor_rows.pouches_out():
            if number in lines:
                self.moving[table] = lines[number]
            elif table is None:
                self.to_draw.add((pit, packs))
                self.to_return.add(pit)
            elif seal:
                self.sealed.add(table)
                self.to_return.add(its_pit)


def _unsigned_handovers(unsigned: Inbox) -> dict[int, Step]:
    keys = [pk for pk, record in unsigned.records.items() if record_type_of(record).body is Handover]
    return {
        each.pit_id: Step.signing(unsigned.records[unsigned.records[each.pk].standing.awaiting_id or each.pk])
        for each in rows.where(Handover, record_id=keys)
    }


def _shift_steps(shift: Shift | None, *, idle: bool, due: date) -> list[Step]:
    """`due` is the day that would be started. A pit with a table open reaches it by a handover instead."""
    if shift is None:
        return [START]
    is_over = idle and shift.day.signed_off is not None
    steps = [] if is_over or not can_follow(shift) else [Step("Hand over", "handover")]
    return [*steps, START] if idle and shift.day.date < due else steps


def _steps_to_sign(unsigned: Inbox) -> dict[int | None, Step]:
    """Each table's oldest form that waits for people. The count room's and corrections hold no table up."""
    found: dict[int | None, list[Record]] = defaultdict(list)
    for record in unsigned.records.values():
        standing = record.standing
        # Of the forms that cannot be signed, only two closing sheets that disagree lead to their own page.
        holds_up = not (standing.awaiting_id or record.is_correction or record.audience == "soft_count")
        if holds_up and (standing.partner_id or not standing.blocked):
            found[record.table_id].append(record)
    steps = {}
    for table, (first, *later) in found.items():
        step = Step.signing(first, unsigned.due[first.pk])
        if first.standing.blocked:
            step = step._replace(label="Recount", is_recount=True)
        alike = [each.pk for each in later if each.entry == first.entry and _readers(each) == _readers(first)]
        steps[table] = step._replace(others=tuple(alike))
    return steps


def _readers(record: Record) -> Roles:
    return RECORD_TYPES[record.audience].readers


def _players() -> tuple[dict[int, list[str]], dict[int, dict[str, None]], dict[int, str]]:
    """By table: those who have a seat, their marks, and the bar of the first barred player who is there."""
    marks: dict[int, dict[str, None]] = defaultdict(dict)
    seated: dict[int, dict[int, str]] = defaultdict(dict)
    seats = floor_rows.seats()
    for seat in seats:
        known_as = seat.player__name or seat.player__description or f"Card {seat.player__card}"
        seated[seat.table].setdefault(seat.player__merged_into or seat.player, known_as)
        if seat.player__is_watched or seat.player__is_linked:
            marked = Player(is_watched=seat.player__is_watched, is_linked=seat.player__is_linked)
            marks[seat.table] |= dict.fromkeys(players.marks(marked))
    is_any_barred = any(seat.player__bar for seat in seats) or floor_rows.colours_of_the_barred()
    bars = {each.table.pk: each.bar for each in reversed(barred_at_tables())} if is_any_barred else {}
    return {table: list(names.values()) for table, names in seated.items()}, marks, bars
