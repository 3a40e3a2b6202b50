"""Play and cash together: the notable players of a report or handover, and the records naming a player."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from casino.house.models import Currency, Day, Player, Shift, Staff
from casino.house.queries import clock_day
from casino.records.models import Body, Record, in_effect
from casino.records.players import entry_ids
from casino.records.record_types import RECORD_TYPES, readable_by
from tables.floor.models import Click, Pit
from tables.players.models import DeskDeal, DeskMovement, ExclusionVoid, Filing, Rating, Seating
from tables.players.queries.cash import CashDay, alerted_unnamed, cash_days
from tables.players.queries.people import NOBODY, Person
from tables.players.queries.play import Play, plays
from tables.players.queries.rules import ThresholdHistory
from tables.players.queries.sums import desk_payments, worth_logging
from tables.players.roles import sees_tables

RECENT_DAYS = 90
# A form from paper can be the last one written, and yet be of a day long past.
FORMS_LOOKED_AT = 20


@dataclass(frozen=True)
class NotablePlayer:
    """A large player, or one in the cash log. Amounts are in minor units, and None is unknown."""

    person: Person
    currency: Currency
    tables: Sequence[str]
    bought: int
    # The player's: positive when they won. It leaves out `unsettled`, which has no chips out yet.
    result: int | None
    unsettled: int
    average_bet: int | None
    minutes: int | None
    theoretical_win: int | None
    # Their whole day or days in the cash log, at every table and the cash desk.
    cash: Sequence[CashDay]

    @property
    def flagged(self) -> bool:
        return any(row.flagged for row in self.cash)

    @property
    def cash_note(self) -> str:
        """`Flagged: USD 10,001.00 cash in`. Empty for someone who is not in the cash log."""
        return "; ".join(f"{'Flagged' if row.flagged else 'Logged'}: {row.all_figures}" for row in self.cash)

    @property
    def line(self) -> str:
        """All of it in a sentence or two."""
        currency, parts = self.currency, []
        if self.bought:
            parts.append(f"bought {currency} {currency.show(self.bought)}")
        if self.result is not None:
            outcome = f"{'won' if self.result > 0 else 'lost'} {currency} {currency.show(abs(self.result))}"
            parts.append(f"{outcome if self.result else 'broke even'}{' so far' if self.unsettled else ''}")
        elif self.tables and self.person != NOBODY:
            parts.append("no chips out noted")
        standing = ", ".join(filter(None, [self.person.bar, *self.person.marks])).lower()
        who = f"{self.person} ({standing})" if standing else str(self.person)
        played = f"{who} at {', '.join(self.tables) or 'the cash desk'}{': ' if parts else ''}"
        return " ".join(f"{text}." for text in (played + ", ".join(parts), self.cash_note) if text)


def in_report(shifts: Iterable[Shift], *, as_of: int) -> list[NotablePlayer]:
    """For shifts of one gaming day."""
    return _notable(Q(record__shift__in=list(shifts)), as_of)


def for_handover(pit: Pit, *, day: Day | None = None, as_of: int | None = None) -> list[NotablePlayer]:
    """In this pit so far in `day`, by default its own. The cash log's figures are the whole house's."""
    if pit.shift is None:
        return []
    return _notable(Q(record__shift__day=day or pit.shift.day_id, record__table__pit=pit), as_of)


def _notable(chosen: Q, as_of: int | None) -> list[NotablePlayer]:
    standing = in_effect(as_of, through="record") & chosen
    (clicks,) = worth_logging(
        [Click.objects.filter(standing, cash_day__isnull=False)], ThresholdHistory(as_of)
    )
    touched = {
        **dict(clicks.values_list("record", "cash_day")),
        **dict(DeskDeal.objects.filter(standing).values_list("record", "cash_day")),
        **dict(DeskMovement.objects.filter(standing).values_list("record", "cash_day")),
        **dict(desk_payments(as_of).filter(chosen).values_list("record", "cash_day")),
    }
    played = plays(chosen, as_of=as_of)
    here = {(play.person, play.currency) for play in played}
    logged: dict[tuple[Person, Currency], list[CashDay]] = {}
    unnamed = []
    rows = cash_days(Q(cash_day__in=set(touched.values())), as_of=as_of)
    alerted = alerted_unnamed([row for row in rows if row.is_unnamed and row.flagged], as_of)
    for row in reversed(rows):
        if row.is_unnamed:
            (moved,) = row.movements
            if moved.record_id in touched and moved.record_id in alerted:
                unnamed.append(_cash_only(NOBODY, row.currency, [row], [moved.table] if moved.table else []))
            continue
        # With no threshold set, all cash is logged, which makes nobody notable.
        stands_out = row.flagged or (row.logged and row.thresholds.log_from)
        key = (row.person, row.currency)
        if stands_out and (key in here or any(each.record_id in touched for each in row.movements)):
            logged.setdefault(key, []).append(row)
    found = [
        _from_play(play, cash)
        for play in played
        if (cash := logged.pop((play.person, play.currency), [])) or play.is_large
    ]
    return [*found, *(_cash_only(*key, cash, []) for key, cash in logged.items()), *unnamed]


def _cash_only(
    person: Person, currency: Currency, cash: Sequence[CashDay], tables: Sequence[str]
) -> NotablePlayer:
    return NotablePlayer(person, currency, tables, 0, None, 0, None, None, None, cash)


def _from_play(play: Play, cash: Sequence[CashDay]) -> NotablePlayer:
    shared = NotablePlayer.__dataclass_fields__.keys() - {"cash"}
    return NotablePlayer(**{name: getattr(play, name) for name in shared}, cash=cash)


def keys_naming(staff: Staff, player: Player, most: int, *, before: int | None = None) -> list[int]:
    """The ids of the latest records that name them, including void ones."""
    bodies: list[Any] = [Click, Seating, Rating, DeskDeal, DeskMovement, Filing, ExclusionVoid]
    bodies += [each.body for each in RECORD_TYPES.values() if each.on_players_page]
    sources, keys = [*(body.objects.all() for body in bodies), desk_payments(None)], set[int]()
    wanted = Q(record__audience__in=readable_by(staff)) & (Q() if before is None else Q(record__lt=before))
    for rows in _naming(player, sources, wanted):
        found = rows.values_list("record", flat=True)
        # DISTINCT reads them all, and a record has only one body.
        keys.update((found if issubclass(rows.model, Body) else found.distinct())[:most])
    return sorted(keys, reverse=True)[:most]


def last_day_of_play(player: Player, until: date) -> date | None:
    sources = [Click.objects.all(), Rating.objects.all()]
    return _last_day(player, sources, "record__shift__day__date", until)


def last_day_of_cash(staff: Staff, player: Player, until: date) -> date | None:
    """To a cashier, even a date from the clicker would betray it."""
    sources: list[QuerySet[Any]] = [DeskDeal.objects.all(), DeskMovement.objects.all(), desk_payments(None)]
    if sees_tables(staff):
        sources += [Click.objects.all(), Filing.objects.all()]
    return _last_day(player, sources, "cash_day", until)


def _last_day(player: Player, sources: Iterable[QuerySet[Any]], column: str, until: date) -> date | None:
    found = _naming(player, sources, Q(**{f"{column}__lte": until}))
    return max((day for rows in found for day in rows.values_list(column, flat=True)[:1]), default=None)


def _naming(player: Player, sources: Iterable[QuerySet[Any]], wanted: Q) -> list[QuerySet[Any]]:
    """The rows of each source that name the player, the last written first."""
    theirs = Q(player__in=entry_ids(player), player__isnull=False)
    return [rows.filter(theirs, wanted).order_by("-record_id") for rows in sources]


def first_recent_day(staff: Staff, player: Player) -> date:
    """Where their last three months begin, however long ago those were."""
    latest = Record.objects.filter(pk__in=keys_naming(staff, player, FORMS_LOOKED_AT))
    last = latest.aggregate(last=Max("happened_at"))["last"] or timezone.now()
    return clock_day(min(last, timezone.now())) - timedelta(days=RECENT_DAYS - 1)
