from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import transaction

from casino.house.models import Day, House, Staff
from casino.house.queries import clock_day
from casino.house.roles import Role
from casino.records.models import JournalEntry, Notice, Record
from casino.records.queries import waiting_count
from casino.records.verification import verify
from floats.results.queries.days import results
from office.demo.run import play
from office.demo.simulation import night_zone
from tables.floor.models import Phase, Pit, Table

NOW = datetime(2026, 3, 14, 5, 47, tzinfo=UTC)
# No form has a place for a chipper, and an auditor and a visitor change nothing.
SIGNING_ROLES = set(Role) - {Role.CHIPPER, Role.AUDITOR, Role.VISITOR}


def roles_with_something_waiting():
    people = list(Staff.objects.all())
    return {role for role in Role if waiting_count(next(p for p in people if role in p.roles))}


def test_it_is_the_late_shift_in_the_practice_casino_at_every_hour_of_the_world():
    for quarter in range(96):
        now = NOW + timedelta(minutes=15 * quarter)
        assert now.astimezone(ZoneInfo(night_zone(now))).hour in (23, 0, 1)


@pytest.mark.slow
@pytest.mark.both_databases
def test_a_finished_day_adds_up_and_the_next_is_in_full_swing(db):
    play(days=1, tables=8, now=NOW)
    yesterday, today = Day.objects.all()
    assert (bool(yesterday.signed_off), today.signed_off) == (True, None)
    assert (House.get().practice, Pit.objects.count(), verify().findings) == (True, 2, [])

    figures = results(yesterday)
    assert {row.game for row in figures.tables} == {"roulette", "blackjack", "other"}
    assert [(total.basis, total.pending) for total in figures.totals] == [("counted", 0)] * 2
    assert all(0 < total.hold < 45 for total in figures.totals)
    assert Notice.objects.filter(day=yesterday, is_exception=True).count() == 4

    assert set(Table.objects.values_list("phase", flat=True)) == set(Phase) - {Phase.COUNTING}
    assert (today.date, {pit.shift.name for pit in Pit.objects.all()}) == (clock_day(NOW), {"Late"})
    assert roles_with_something_waiting() >= SIGNING_ROLES
    times = list(JournalEntry.objects.order_by("entry").values_list("at", flat=True))
    assert times == sorted(times)
    assert NOW - timedelta(minutes=10) <= times[-1] <= NOW


@pytest.mark.parametrize("tables", [1, 3])
def test_even_the_smallest_house_has_something_waiting_for_each_role(db, tables):
    play(days=0, tables=tables, now=NOW)
    assert (Table.objects.count(), Day.objects.count()) == (tables, 1)
    assert roles_with_something_waiting() >= SIGNING_ROLES


@pytest.mark.slow
def test_the_seed_fixes_every_amount(db):
    def amounts(seed):
        with transaction.atomic():
            play(days=0, tables=1, seed=seed, now=NOW)
            found = list(Record.objects.order_by("pk").values_list("label", "amount"))
            transaction.set_rollback(True)
        return found

    assert amounts(7) == amounts(7) != amounts(8)
