"""The open disputes: what each waits for and by when, and who may decide it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, cast

from django.db.models import QuerySet, Subquery
from django.urls import reverse
from django.utils import timezone
from django.utils.text import get_text_list
from django.utils.translation import ngettext

from casino.house.models import Currency, House, Staff
from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.records.models import JournalEntry, Record
from tables.disputes.models import DisputeStanding, DisputeTimes, InspectorLimit, Level, Stage
from tables.disputes.queries.cases import SIDES, Case, lower_first
from tables.floor.models import Pit, Table
from tables.floor.queries.periods import pits_ahead_of

UNCLOSED = (Stage.OPEN, Stage.SETTLED)
# A time further ahead than this was written under a wrong clock.
FAR_AHEAD = timedelta(days=1)


@dataclass(frozen=True)
class OpenDispute:
    record: Record
    table: Table
    stage: Stage
    level: Level
    waiting_for: str
    due_at: datetime
    overdue: bool
    # In minor units of the record's currency.
    held: int | None

    @property
    def url(self) -> str:
        return reverse("dispute", args=[self.record.pk])

    @property
    def text(self) -> str:
        """`Paid too little at AR1. Waiting for the pit boss to decide (overdue).`"""
        currency = cast(Currency, self.record.currency)
        held = f" A bet of {currency.show(self.held)} is held." if self.held else ""
        waiting = f"{lower_first(self.waiting_for)}{' (overdue)' if self.overdue else ''}"
        return f"{self.record.summary}. Waiting for {waiting}.{held}"


def unclosed() -> QuerySet[DisputeStanding]:
    found = DisputeStanding.objects.filter(stage__in=UNCLOSED)
    return found.select_related("dispute__table", "dispute__currency").order_by("due_at", "pk")


def ended_disputes() -> QuerySet[DisputeStanding]:
    """Closed or void, latest first."""
    return DisputeStanding.objects.exclude(stage__in=UNCLOSED).order_by("-pk")


def open_disputes(pit: Pit | None = None, *, now: datetime | None = None) -> list[OpenDispute]:
    """Those not yet closed, in one pit or in all, the soonest due first. One query."""
    now = now or timezone.now()
    return [as_open(row, now) for row in (unclosed().filter(dispute__table__pit=pit) if pit else unclosed())]


def as_open(row: DisputeStanding, now: datetime) -> OpenDispute:
    return OpenDispute(
        record=row.dispute,
        table=cast(Table, row.dispute.table),
        stage=Stage(row.stage),
        level=Level(row.level),
        waiting_for=row.waiting_for,
        due_at=cast(datetime, row.due_at),
        overdue=row.due_at is not None and row.due_at <= now,
        held=row.held,
    )


def times_allowed() -> DisputeTimes:
    return DisputeTimes.objects.first() or DisputeTimes()


def next_step(case: Case, allowed: DisputeTimes, now: datetime) -> tuple[str, datetime | None]:
    def corrected(moment: datetime) -> datetime:
        """For a time that a wrong clock put days ahead: the first journal entry after it was corrected."""
        if moment <= now + FAR_AHEAD or pits_ahead_of(now):
            return moment
        last = JournalEntry.objects.filter(at__gt=now + FAR_AHEAD).order_by("-entry").values("entry")[:1]
        following = JournalEntry.objects.filter(entry__gt=Subquery(last)).order_by("entry")
        return following.values_list("at", flat=True).first() or now

    if case.stage in (Stage.CLOSED, Stage.VOID):
        return "", None
    if case.asked_at:
        return "A manager to send it to the regulator", corrected(case.asked_at)
    if case.unpaid:
        waits = "The cash desk to pay" if case.waits_for_the_desk else "A manager to sign the late decision"
        return waits, corrected(case.unpaid.record.recorded_at) + _allowance(Level.PIT_BOSS, allowed)
    if case.stage == Stage.SETTLED:
        due_at = corrected(case.since) + timedelta(hours=allowed.write_up_hours)
        return accounts_in_words(case.unheard).capitalize(), due_at
    who = "A manager" if case.level == Level.MANAGER else f"The {case.level.label.lower()}"
    what = "rule" if case.level == Level.REGULATOR else "decide"
    return f"{who} to {what}", corrected(case.since) + _allowance(case.level, allowed)


def _allowance(level: Level, allowed: DisputeTimes) -> timedelta:
    return {
        Level.INSPECTOR: timedelta(minutes=allowed.inspector_minutes),
        Level.PIT_BOSS: timedelta(minutes=allowed.pit_boss_minutes),
        Level.MANAGER: timedelta(hours=allowed.manager_hours),
        Level.REGULATOR: timedelta(days=allowed.regulator_days),
    }[level]


def accounts_in_words(sides: list[str]) -> str:
    """`the player's and the dealer's accounts`."""
    whose: list[Any] = [f"the {SIDES[side]}'s" for side in sides]
    return f"{get_text_list(whose, 'and')} {ngettext('account', 'accounts', len(sides))}"


def inspector_limit(table: Table) -> int:
    set_by_house = InspectorLimit.objects.filter(currency=table.currency_id).exclude(amount=None).first()
    return set_by_house.amount or 0 if set_by_house else table.maximum


def first_level(table: Table, at_stake: int) -> Level:
    has_inspectors = House.get().signers != House.Signers.SMALL
    return Level.INSPECTOR if has_inspectors and at_stake <= inspector_limit(table) else Level.PIT_BOSS


def level_of(staff: Staff) -> Level:
    if staff.holds(MANAGERS):
        return Level.MANAGER
    return Level.PIT_BOSS if staff.holds(PIT_LEADERS) else Level.INSPECTOR
