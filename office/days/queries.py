"""Which day is due, what is open in a pit, and what stands in the way of a day's sign-off or withdrawal."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import TypeVar

from django.db import models
from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from casino.house.models import Day, Shift, long_date
from casino.house.queries import clock_day, day_on, latest_day
from casino.house.roles import FLOOR_READERS
from casino.records import levels
from casino.records import queries as records
from casino.records.models import Notice, Record, in_effect
from casino.records.notices import LooseEnd, open_notices
from casino.records.record_types import RECORD_TYPES
from casino.refusals import Invalid, Refused
from floats.count import queries as count
from floats.ledger.models import Transfer
from floats.ledger.queries import later_than, movements
from floats.rates.models import Rates
from floats.results.queries.float_levels import floats_now, open_periods
from floats.sheets import queries as sheets
from floats.sheets.models import Count
from floats.tips.queries import changes_from
from office.days.models import Handover
from surveillance.cards import queries as cards
from surveillance.keys import queries as keys
from surveillance.seals import queries as seals
from tables.colours import queries as colours
from tables.disputes.models import Level, Stage
from tables.disputes.queries import deadlines, reports
from tables.floor.models import IN_PLAY, Box, Cover, Period, Phase, Pit, Table
from tables.floor.queries.boxes import uncounted_boxes
from tables.floor.queries.periods import begun_periods
from tables.logbook import queries as logbook
from tables.logbook.kinds import Kind
from tables.players.queries import activity as players

MOST_DAYS_UNPLAYED = 30
MOST_OBSTACLES_NAMED = 10
SIGNED_OFF, STILL_OPEN, UNSIGNED, NOT_PLAYED = "signed_off", "still_open", "unsigned", "not_played"
Found = TypeVar("Found")


@dataclass(frozen=True)
class Obstacle:
    """Something that stops a sign-off."""

    kind: str
    text: str
    table: Table | None = None
    record: Record | None = None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class ToAcknowledge:
    key: str
    text: str
    source: Notice | LooseEnd
    level: levels.Level


class Group(models.TextChoices):
    MESSAGES = "messages", "Messages"
    DISPUTES = "disputes", "Disputes"
    COLOURS_OWED = "colours_owed", "Colours owed"
    HIGH_COLOURS = "high_colours", "High colours"
    PLAYERS = "players", "Large and flagged players"
    INCIDENTS = "incidents", "Incidents this shift"
    LOW_FLOATS = "low_floats", "Floats running low"
    FORMS = "forms", "Slips and forms to sign"
    TABLES = "tables", "Tables"


@dataclass(frozen=True)
class PitItem:
    """Something open in a pit. The message book shows it as it stands, and a handover keeps a copy."""

    group: Group
    subject: str
    text: str
    # The page that it is dealt with on.
    url: str
    record: int | None = None
    is_flagged_player: bool = False


def day_to_start(now: datetime | None = None) -> date:
    """The clock's gaming day or, once that has been signed off, the next."""
    today = clock_day(now or timezone.now())
    is_over = (day := day_on(today)) is not None and day.signed_off is not None
    return today + timedelta(days=is_over)


def ahead_of_the_clock() -> QuerySet[Day]:
    """Days that only a wrong clock can have begun."""
    return Day.objects.filter(date__gt=latest_day(timezone.now()))


def desk_days_ahead(now: datetime) -> list[date]:
    """Dates that a wrong clock gave the cash desk's forms or tip points, and on which no day was begun."""
    latest = latest_day(now)
    posted = Transfer.objects.filter(later_than(latest), moved_at__gt=now)
    rates = Rates.objects.filter(in_effect(through="record"), later_than(latest))
    written = list(rates.values_list("day", "record__happened_at"))
    for _, day, entry in changes_from(latest):
        # Any other day was chosen, and did not come from the clock.
        if (day - clock_day(entry.at)).days in (0, 1):
            written.append((day, entry.at))
    for day, at in posted.values_list("day").annotate(Min("moved_at")):
        # What has been voided or given its true date comes to nothing.
        if any(movements(posted.filter(day=day)).values()):
            written.append((day, at))
    dates = {on for day, at in written if (on := min(day, clock_day(at))) > latest}
    begun = Day.objects.filter(date__in=dates).values_list("date", flat=True)
    return sorted(dates.difference(begun))


def far_from_last_played(on: date) -> str:
    """A warning if the date is so far from the last day played that the clock may be wrong, else empty."""
    shift = Period.objects.order_by("-pk").values("shift")[:1]
    last = Shift.objects.filter(pk=shift).values_list("day__date", flat=True).first()
    if last is None or abs((on - last).days) <= MOST_DAYS_UNPLAYED:
        return ""
    return f"{long_date(on)} is {abs((on - last).days)} days from the last day played, {long_date(last)}."


def last_handover(pit: Pit) -> Handover | None:
    """The one that brought the pit into its present shift."""
    signed = Handover.objects.filter(in_effect(through="record"), pit=pit, into=pit.shift_id)
    return signed.select_related("record").order_by("pk").last()


def days_to_sign_off() -> QuerySet[Day]:
    """Days that have been played, or are over, with no box left to count and no form left to sign."""
    played = Exists(Box.objects.filter(day=OuterRef("pk")))
    uncounted = Exists(uncounted_boxes().filter(day=OuterRef("pk")))
    unsigned = Exists(records.pending().filter(shift__day=OuterRef("pk")))
    over = Q(date__lt=clock_day(timezone.now()))
    return Day.objects.filter(played | over, ~uncounted, ~unsigned, signed_off=None).exclude(
        pk__in=ahead_of_the_clock()
    )


def obstacles(day: Day) -> list[Obstacle]:
    """Why the day cannot be signed off yet. An uncounted box is not among them: it becomes an exception."""
    if day.signed_off is not None:
        return [Obstacle(SIGNED_OFF, f"{day} has already been signed off.")]
    playing = Table.objects.filter(phase__in=IN_PLAY, period__shift__day__date__lte=day.date)
    found = [
        Obstacle(STILL_OPEN, f"{table} is still open. Close it, or count it into the next day.", table=table)
        for table in playing.select_related("pit__shift__day")
    ]
    # A count that rolls a table into this day belongs to the day before.
    unsigned = Record.objects.pending().filter(Q(shift__day=day) | Q(table__in=playing, form="shift_count"))
    found += [
        Obstacle(UNSIGNED, f"{record} is unsigned. Sign it or void it.", record.table, record)
        for record in unsigned.select_related("table").order_by("pk")
    ]
    if day.date >= clock_day(timezone.now()) and not Cover.objects.filter(period__shift__day=day).exists():
        found.append(Obstacle(NOT_PLAYED, f"No table has opened on {day}, and the day is not over."))
    return found


def check_can_sign_off(day: Day) -> None:
    if found := obstacles(day):
        raise Refused(" ".join(map(str, found[:MOST_OBSTACLES_NAMED])))


def left_at_tables(day: Day) -> list[LooseEnd]:
    """Wheels and cards left unsealed and floats left off par, whether or not that has been reported."""
    return [*seals.loose_ends(day), *cards.loose_ends(day), *sheets.loose_ends(day)]


def loose_ends(day: Day) -> list[LooseEnd]:
    """What has been left undone, and has not been reported yet."""
    found = [*left_at_tables(day), *count.loose_ends(day), *keys.loose_ends(day)]
    subjects = [loose.subject for loose in found]
    reported = set(Notice.objects.filter(subject__in=subjects).values_list("subject", flat=True))
    return [loose for loose in found if loose.subject not in reported]


def left_out_overnight(pit: Pit, into: Shift) -> list[LooseEnd]:
    """Wheels and cards that the pit would leave unsealed by moving into another day."""
    if pit.shift is None or pit.shift.day_id == into.day_id:
        return []
    own, day = set(pit.tables.values_list("pk", flat=True)), pit.shift.day
    return [loose for loose in [*seals.loose_ends(day), *cards.loose_ends(day)] if loose.table in own]


def to_acknowledge(day: Day) -> list[ToAcknowledge]:
    """Gravest first."""
    exceptions = levels.with_level(open_notices().filter(day=day, is_exception=True))
    found = [
        *(ToAcknowledge(str(notice.pk), notice.text, notice, notice.level) for notice in exceptions),
        *(ToAcknowledge(end.subject, end.text, end, levels.of_kind(end.kind)) for end in loose_ends(day)),
    ]
    return sorted(found, key=lambda item: item.level)


def check_withdrawal(day: Day, true_date: date, *, now: datetime) -> None:
    today = clock_day(now)
    if true_date == day.date:
        raise Invalid(f"That is {day} again. If the clock is still wrong, put it right.", field="date")
    if true_date > latest_day(now):
        raise Invalid(
            f"By the clock the gaming day is {long_date(today)}. Choose that day or an earlier one.",
            field="date",
        )
    check_withdrawable(day, today=today)
    first, last = sorted((day.date, true_date))
    tables = periods_in(day).values("table")
    between = begun_periods().filter(table__in=tables, shift__day__date__gt=first, shift__day__date__lt=last)
    if played := between.select_related("table", "shift__day").first():
        advice = "Withdraw that day first." if played.shift.day.date > today else "Give a nearer date."
        raise Refused(f"{played.table} was played in between, on {played.shift.day}. {advice}", field="date")
    is_over = Day.objects.filter(date=true_date, signed_off__isnull=False).exists()
    playing = Table.objects.filter(period__shift__day=day)
    if is_over and (table := next((each for each in playing if each.in_play), None)):
        raise Refused(
            f"{long_date(true_date)} is signed off, and {table} is open. Close it, or give the next day.",
            field="date",
        )


def check_withdrawable(day: Day, *, today: date) -> None:
    if day.signed_off is not None and day.date <= today:
        raise Refused(
            f"{day} has been signed off, and its date is not in the future, so it cannot be withdrawn."
        )
    leading_in = Q(pk__in=Count.objects.filter(starts__shift__day=day).values("record")) | Q(
        pk__in=Handover.objects.filter(into__day=day).values("record")
    )
    if unsigned := Record.objects.pending().filter(Q(shift__day=day) | leading_in).order_by("pk").first():
        raise Refused(f"{unsigned} is unsigned. Sign it or void it first.")


def shifts_instead(day: Day, true_day: Day) -> dict[Shift, Shift]:
    """The true day's shift for each of this day's: the same, but none before the last one played."""
    true_shifts = list(true_day.shifts.order_by("position"))
    reached = periods_in(true_day).aggregate(last=Max("shift__position"))["last"] or 0
    return {
        shift: true_shifts[min(max(shift.position, reached), len(true_shifts) - 1)]
        for shift in day.shifts.order_by("position")
    }


def periods_in(day: Day) -> QuerySet[Period]:
    return begun_periods().filter(shift__day=day)


def open_items(pit: Pit) -> list[PitItem]:
    """In the order of the groups. It holds nothing that an inspector may not read."""
    return [*_messages(pit), *open_items_besides_messages(pit)]


def open_items_besides_messages(pit: Pit) -> list[PitItem]:
    if pit.shift is None:
        return []
    duty = _Duty.of(pit, pit.shift)
    sources = (_disputes, _colours, _barred, _players, _incidents, _low_floats, _forms, _tables)
    return [item for source in sources for item in source(duty)]


@dataclass(frozen=True)
class _Duty:
    """One pit boss's time in charge. Tables are counted one by one, so it reaches into other shifts."""

    pit: Pit
    shift: Shift
    # Later shifts that tables have already been counted into.
    ahead: Sequence[Shift]
    # Earlier shifts that have been written in since the last handover's journal entry.
    behind: Sequence[Shift]
    handover_entry: int | None

    @classmethod
    def of(cls, pit: Pit, shift: Shift) -> "_Duty":
        near = (
            Shift.objects.filter(day__withdrawn=None).select_related("day").order_by("day__date", "position")
        )
        at_tables = near.filter(pk__in=pit.tables.values("period__shift"))
        ahead = [each for each in at_tables if each.order > shift.order]
        if (handover := last_handover(pit)) is None:
            return cls(pit, shift, ahead, [], None)
        since = Record.objects.filter(Q(table__pit=pit) | Q(table=None), pk__gt=handover.pk)
        behind = [each for each in near.filter(pk__in=since.values("shift")) if each.order < shift.order]
        return cls(pit, shift, ahead, behind, handover.record.entry)

    def not_handed_over(self, read: Callable[[Sequence[Shift], int | None], Iterable[Found]]) -> list[Found]:
        """All that `read` finds in these shifts, except what the outgoing pit boss handed over."""
        late = list(read(self.behind, None)) if self.behind else []
        known = list(read(self.behind, self.handover_entry)) if late else []
        return [*(each for each in late if each not in known), *read([self.shift, *self.ahead], None)]


def _record_item(
    group: Group, record: Record, text: str, *, subject: object = None, url: str = ""
) -> PitItem:
    return PitItem(group, str(subject or record), text, url or record.get_absolute_url(), record.pk)


def _messages(pit: Pit) -> Iterator[PitItem]:
    for thread in logbook.open_threads(pit):
        record, text = thread.message.record, thread.message.text
        unread = thread.alert and not hasattr(thread.alert, "acknowledgement")
        waits = f" Not yet acknowledged: {thread.message.addressee}." if unread else ""
        yield _record_item(Group.MESSAGES, record, f"“{text}” From {record.author_name}.{waits}")


def _disputes(duty: _Duty) -> Iterator[PitItem]:
    """Those that are open, from any day, and then those that were closed in this shift."""
    found = duty.not_handed_over(lambda shifts, as_of: reports.in_report(shifts, as_of=as_of).disputes)
    cases = {case.record.pk: case for case in found}
    for each in deadlines.open_disputes(duty.pit):
        case = cases.pop(each.record.pk, None)
        has_moved = each.stage == Stage.SETTLED or each.level == Level.REGULATOR
        text = f"{each.text} {case.standing}" if case and has_moved else each.text
        yield _record_item(Group.DISPUTES, each.record, text, url=each.url)
    for case in cases.values():
        if case.table.pit_id == duty.pit.pk:
            text, url = f"{case.record.summary}. {case.standing}", reverse("dispute", args=[case.record.pk])
            yield _record_item(Group.DISPUTES, case.record, text, url=url)


def _colours(duty: _Duty) -> Iterator[PitItem]:
    for note in colours.colours_owed(duty.pit):
        yield _record_item(
            Group.COLOURS_OWED, note.record, note.text, subject=note.table, url=reverse("colours-owed")
        )
    for note in colours.high_colours(duty.pit):
        url = reverse("colours", args=[note.table.pk])
        yield _record_item(Group.HIGH_COLOURS, note.record, note.text, subject=note.table, url=url)


def _barred(duty: _Duty) -> Iterator[PitItem]:
    for each in logbook.barred_at_tables():
        if each.table.pit_id == duty.pit.pk:
            yield PitItem(Group.PLAYERS, f"{each.bar} player", each.text, each.player.get_absolute_url())


def _players(duty: _Duty) -> Iterator[PitItem]:
    """Their figures are a whole gaming day's, so another day's are listed apart and dated."""

    def read(shifts: Sequence[Shift], as_of: int | None) -> Iterator[PitItem]:
        for day in dict.fromkeys(shift.day for shift in shifts):
            dated = "" if day == duty.shift.day else f"{day}: "
            for each in players.for_handover(duty.pit, day=day, as_of=as_of):
                subject = "Flagged player" if each.flagged else "Large player"
                url = each.person.get_absolute_url()
                yield PitItem(Group.PLAYERS, subject, dated + each.line, url, is_flagged_player=each.flagged)

    other_days = replace(duty, behind=[shift for shift in duty.behind if shift.day != duty.shift.day])
    yield from sorted(other_days.not_handed_over(read), key=lambda item: not item.is_flagged_player)


def _incidents(duty: _Duty) -> Iterator[PitItem]:
    routine = (Kind.NO_SPIN, Kind.DEALER_ERROR)
    here = (Q(pit=duty.pit) | Q(pit=None)) & ~Q(kind__in=routine)
    for incident in duty.not_handed_over(lambda shifts, as_of: logbook.in_shifts(shifts, as_of).filter(here)):
        yield _record_item(Group.INCIDENTS, incident.record, incident.record.summary)


def _low_floats(duty: _Duty) -> Iterator[PitItem]:
    for each in floats_now(open_periods(duty.pit)):
        if each.low and each.fill:
            url = reverse("table", args=[each.table.pk])
            yield PitItem(
                Group.LOW_FLOATS, each.table.name, f"Running low; ask for {each.fill_in_words}", url
            )


def _forms(duty: _Duty) -> Iterator[PitItem]:
    audiences = [code for code, each in RECORD_TYPES.items() if each.readers >= FLOOR_READERS]
    for record in (
        records.pending().filter(table__pit=duty.pit, audience__in=audiences).select_related("table")
    ):
        yield _record_item(Group.FORMS, record, f"Waiting for signatures at {record.table}")


def _tables(duty: _Duty) -> Iterator[PitItem]:
    wheels, pouches = seals.states(), cards.states()
    for table in duty.pit.tables.select_related("period__shift__day", "float"):
        texts = []
        if table.phase == Phase.CLOSING:
            texts.append("Closing; its two sheets are not both signed")
        elif table.in_play and table.period:
            counted = table.period.shift.order > duty.shift.order
            state = "Open, lid locked" if table.lid_locked else "Open"
            texts.append(f"{state}; {'counted into the next shift' if counted else 'still to count'}")
            if table.packs and table.pk not in pouches:
                texts[-1] += "; no cards out"
        elif table.float:
            texts.append(f"Not open; {str(table.float).lower()} is at the table")
        if wheels.get(table.pk) == "held":
            texts.append("Held until a manager clears it: a seal was wrong")
        yield from (
            PitItem(Group.TABLES, table.name, text, reverse("table", args=[table.pk])) for text in texts
        )
