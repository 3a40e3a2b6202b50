"""What a case waits for and by when, and who may decide it."""

from datetime import datetime, timedelta

from django.db.models import Subquery

from casino.house.models import House, Staff
from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.records import journal
from casino.records.models import JournalEntry, Record
from tables.disputes.cases import SIDES, Case, case_of
from tables.disputes.models import DisputeStanding, DisputeTimes, InspectorLimit, Level, Stage
from tables.floor import queries
from tables.floor.models import Table

FAR_AHEAD = timedelta(days=1)


def times() -> DisputeTimes:
    return DisputeTimes.objects.first() or DisputeTimes()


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


def next_step(case: Case, allowed: DisputeTimes, now: datetime) -> tuple[str, datetime | None]:
    def put_right(moment: datetime) -> datetime:
        """What a wrong clock dated days ahead dates from the first entry made after it was put right."""
        if moment <= now + FAR_AHEAD or queries.pits_ahead_of(now):
            return moment
        last = JournalEntry.objects.filter(at__gt=now + FAR_AHEAD).order_by("-entry").values("entry")[:1]
        following = JournalEntry.objects.filter(entry__gt=Subquery(last)).order_by("entry")
        return following.values_list("at", flat=True).first() or now

    if case.stage in (Stage.CLOSED, Stage.VOID):
        return "", None
    if case.asked_at:
        return "A manager to send it to the regulator", put_right(case.asked_at)
    if case.unpaid:
        waits = "The cash desk to pay" if case.waits_for_the_desk else "A manager to sign the late decision"
        return waits, put_right(case.unpaid.record.recorded_at) + _allowance(Level.PIT_BOSS, allowed)
    if case.stage == Stage.SETTLED:
        due_at = put_right(case.since) + timedelta(hours=allowed.write_up_hours)
        return accounts_in_words(case.unheard).capitalize(), due_at
    who = "A manager" if case.level == Level.MANAGER else f"The {case.level.label.lower()}"
    what = "rule" if case.level == Level.REGULATOR else "decide"
    return f"{who} to {what}", put_right(case.since) + _allowance(case.level, allowed)


def accounts_in_words(sides: list[str]) -> str:
    """`the player's and the dealer's accounts`."""
    *most, last = [f"the {SIDES[side]}'s" for side in sides]
    return f"{', '.join(most)} and {last} accounts" if most else f"{last} account"


def _allowance(level: Level, allowed: DisputeTimes) -> timedelta:
    return {
        Level.INSPECTOR: timedelta(minutes=allowed.inspector_minutes),
        Level.PIT_BOSS: timedelta(minutes=allowed.pit_boss_minutes),
        Level.MANAGER: timedelta(hours=allowed.manager_hours),
        Level.REGULATOR: timedelta(days=allowed.regulator_days),
    }[level]


def bring_up_to_date(dispute: Record) -> None:
    """Inside the operation that has changed one of its records."""
    case = case_of(dispute)
    waiting_for, due_at = next_step(case, times(), journal.current().now)
    now = {"stage": case.stage.value, "level": case.rests_with.value, "held": case.held}
    wanted = {**now, "waiting_for": waiting_for, "due_at": due_at}
    standing = DisputeStanding.objects.filter(dispute=dispute).first()
    if standing is None:
        journal.add(DisputeStanding(dispute=dispute, **wanted))
    elif changed := {name: value for name, value in wanted.items() if getattr(standing, name) != value}:
        journal.put(standing, **changed)
