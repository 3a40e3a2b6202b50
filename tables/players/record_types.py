from collections.abc import Callable, Sequence
from typing import Any

from django.dispatch import receiver

from casino.house.models import Shift, entries_of
from casino.house.roles import FLOOR_READERS, PLAYER_READERS, Role, only
from casino.records import journal, moves, notices
from casino.records.issuing import RecordScope, original_of, other_version
from casino.records.models import Record, Status, in_effect
from casino.records.record_types import RecordType, SubmissionLink, body_of, lines_of
from casino.records.slots import MANAGER, VOIDER, WITNESS, SignatureSlot
from casino.refusals import Refused
from casino.registry import Registry
from tables.floor.models import Click, Seat
from tables.floor.queries.people import taken_seats
from tables.floor.queries.periods import has_ended
from tables.floor.record_types import (
    ClickType,
    TimedType,
    click_changed,
    free_seat_if_empty,
    seat_shifts_requested,
)
from tables.players.models import DeskDeal, ExclusionVoid, Filing, RatedSeat, Rating, Seating
from tables.players.operations import cash_log
from tables.players.operations.book import BAR_CHANGED, add_to_history, spread_bar
from tables.players.queries.play import (
    SEATING,
    brought_before,
    ended_at,
    noted_around,
    rated_in,
    stays_spanning,
)

REGISTER = "Players"
# For each record type that moves cash, by its code: the link to the page that names its player afterwards.
NAMING_LINKS: Registry[Callable[[Record], SubmissionLink]] = Registry()
NAME_THE_PLAYER = "Name the player"


def review_day_of(body: Click | DeskDeal | Filing) -> None:
    if body.cash_day:
        cash_log.review_cash(body.record, body.player, body.cash_day)


@receiver(click_changed)
def review_day_of_click(click: Click, **_: object) -> None:
    review_day_of(click)


@receiver(seat_shifts_requested)
def shifts_of_ratings(seat_id: int, **_: object) -> list[Shift]:
    return rated_in(seat_id)


NAMING_LINKS[ClickType.code] = lambda record: SubmissionLink(
    ClickType.code, NAME_THE_PLAYER, {"table": str(record.table), "replaces": record.pk}
)


class PlayerType(RecordType):
    """Written by one person with no signature, like the clicker."""

    register = REGISTER
    instead_of_void = None

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (VOIDER,)

    def correction_links(self, record: Record, code: str, **subject: Any) -> Sequence[SubmissionLink]:
        if record.status != Status.IN_EFFECT or record.standing.awaiting_id or other_version(record):
            return []
        return [SubmissionLink(code, "Correct", {**subject, "replaces": record.pk})]


class SeatingType(PlayerType, TimedType):
    code = SEATING
    title = "Sit-down"
    readers = FLOOR_READERS
    body = Seating
    amount_label = "Chips brought"
    has_blank = False
    void_is_exception = False

    def on_void(self, record: Record) -> None:
        seat = body_of(record, Seating).seat
        others = Seating.objects.filter(in_effect(through="record"), seat=seat)
        closing = RatedSeat.objects.filter(seat=seat).exclude(record__standing__status=Status.VOID).first()
        left = (seat.chips_in or 0) - (record.amount or 0)
        if closing or left < 0:
            rating = closing.record if closing else "its rating"
            raise Refused(f"That stay has been rated since. Correct the chips brought on {rating} instead.")
        journal.put(seat, chips_in=left if left or others.exists() else None)
        free_seat_if_empty(seat)


class RatingType(PlayerType, TimedType):
    code = "rating"
    title = "Rating"
    readers = FLOOR_READERS
    body = Rating
    unshown_lines = (RatedSeat,)
    amount_label = "Chips out"
    blank_asks = ("Player", "Minutes played", "Chips brought", "Average bet", "Chips out")
    void_is_exception = False

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        return self.correction_links(record, "rating", table=str(record.table))

    def on_effect(self, record: Record) -> None:
        for line in lines_of(record, RatedSeat):
            seat = line.seat
            if seat.stage == Seat.Stage.RATED:
                raise Refused(f"That stay has been rated since {record} was written. Void it.")
            until = ended_at(seat, record.happened_at, is_live=not record.paper_number)
            journal.put(seat, stage=Seat.Stage.RATED, until=until)
            if record.paper_number:
                _split_stays(record, seat)

    def on_abandon(self, record: Record) -> None:
        for line in lines_of(record, RatedSeat):
            free_seat_if_empty(line.seat)

    def on_correction(self, record: Record, replaced: Record) -> None:
        """A correction closes the same stays, so nothing changes."""

    def on_void(self, record: Record) -> None:
        """The rating may have been meant for somebody else, so the player gets the seat back if they can."""
        theirs = entries_of(body_of(record, Rating).player.main_id)
        is_over = record.period is None or has_ended(record.period)
        gone = is_over or taken_seats().filter(theirs, table=record.table_id).exists()
        for line in lines_of(record, RatedSeat):
            journal.put(line.seat, stage=Seat.Stage.LEFT if gone else Seat.Stage.PLAYING)
            free_seat_if_empty(line.seat)


def _split_stays(rating: Record, part: Seat) -> None:
    """Move what was noted before a paper's time into the stay that it closes."""
    at = rating.happened_at
    for seat in stays_spanning(part.table, part.player, at):
        if seat == part:
            continue
        (earlier, later), brought = noted_around(seat, at), brought_before(seat, at)
        moved = [each for each in earlier if each.form != SEATING or seat.stage != Seat.Stage.RATED]
        moves.move([moves.Move(each, RecordScope.of(each), {seat: part}) for each in moved], cause=rating)
        if brought:
            journal.put(part, chips_in=(part.chips_in or 0) + brought)
            journal.put(seat, chips_in=(seat.chips_in or 0) - brought or None)
        journal.put(seat, since=min(original_of(each).happened_at for each in later))


class ExclusionVoidType(RecordType):
    code = "exclusion_void"
    title = "Exclusion void"
    register = REGISTER
    readers = PLAYER_READERS
    body = ExclusionVoid
    slots = (MANAGER, WITNESS)
    housekeeping = True
    has_blank = False
    void_is_exception = False
    instead_of_void = "If the player did exclude themselves, enter that again."

    def on_effect(self, record: Record) -> None:
        bar = body_of(record, ExclusionVoid).exclusion
        text = f"The self-exclusion of {bar.player} was entered in error, and is void: {record.reason}"
        add_to_history(bar.player, text)
        journal.put(bar, stands=False)
        spread_bar(bar.player.main_id)
        notices.raise_exception("exclusion_void", text, record=record)
        notices.alert(BAR_CHANGED, text, to=only(Role.SURVEILLANCE), record=record)


class FilingType(PlayerType):
    code = "cash_filing"
    title = "Report filed"
    readers = FLOOR_READERS
    body = Filing
    housekeeping = True
    has_blank = False

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (MANAGER,)

    def on_effect(self, record: Record) -> None:
        review_day_of(body_of(record, Filing))

    def on_void(self, record: Record) -> None:
        self.on_effect(record)
