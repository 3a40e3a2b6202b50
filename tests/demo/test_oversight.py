from datetime import timedelta

import pytest

from casino.house.models import House, Staff
from casino.house.queries import active_staff, clock_day
from casino.house.roles import Role
from casino.records import notices
from casino.records.levels import CASH_PATTERN
from casino.records.models import Record, in_effect
from office.accounts import practice
from office.demo.run import play, welcome
from office.demo.scenarios.surveillance import FOLLOWER
from office.suspicions.models import Outcome, SuspicionStanding
from surveillance.cases.models import CaseStanding, Stage
from surveillance.cases.queries.alarms import open_alarms
from surveillance.keys.queries import keys_out
from surveillance.pairs.operations import check_pairs
from surveillance.pairs.queries import Floor, span_of
from tables.licences.queries import licensed
from tables.logbook.kinds import Error, Kind
from tables.logbook.models import Incident
from tables.players.models import Photo
from tests.clock import set_clock
from tests.demo.test_playing import NOW

FORMS = {
    *("key_issue", "key_return", "staff_licence", "cash_rule", "suspicion", "suspicion_decision"),
    *("win_check", "win_answer", "exclusion_form", "welfare_conversation", "watch_listing", "bankroll_link"),
    *("case", "case_entry", "case_conclusion"),
}


@pytest.mark.slow
@pytest.mark.parametrize(("days_later", "seed"), [(0, 1), (3.4, 2)])
def test_the_planted_pair_and_no_other_is_named_and_raises_one_alarm(db, days_later, seed):
    now = NOW + timedelta(days=days_later)
    sim = play(days=3, tables=11, seed=seed, now=now)
    planted = [(sim.relief["E"][0], FOLLOWER.name)]
    leads = Floor(*span_of(None, None, now), now).leads()
    assert [(lead.dealer, lead.player.name) for lead in leads] == planted

    check_pairs(now + timedelta(days=8))
    pairs = [alarm.pair for alarm in open_alarms(sim.casino.surveillance) if alarm.pair]
    assert [(pair.dealer, pair.player.name) for pair in pairs] == planted


@pytest.mark.slow
def test_each_register_has_an_entry_and_something_is_left_to_do(db):
    sim = play(days=1, tables=2, now=NOW)
    assert FORMS - set(Record.objects.filter(in_effect()).values_list("form", flat=True)) == set()
    assert set(House.get().numbers) == {"licence_number", "tax_number"}
    assert [key.holder for key in keys_out()] == [sim.casino.stations[0].late.boss]
    assert all(staff.licence_expires > clock_day(NOW) for staff in active_staff())
    assert sum(each.is_running_out for each in licensed(NOW)) == 1

    assert sorted(SuspicionStanding.objects.values_list("outcome", flat=True)) == ["", Outcome.REPORTED]
    assert notices.open_notices().filter(kind=CASH_PATTERN).count() == 1
    assert sorted(CaseStanding.objects.values_list("stage", flat=True)) == [Stage.CLOSED, Stage.OPEN]
    assert Photo.objects.get().player.is_watched
    assert {Kind.MEDIA, Kind.OWN} <= set(Incident.objects.values_list("kind", flat=True))
    assert Incident.objects.filter(error=Error.CLEAN_HANDS).exists()


def test_one_tap_offers_every_role_and_drops_the_visitor_once_the_visit_is_over(db, settings, monkeypatch):
    settings.SERVING_DEMO = True
    sim = play(days=0, tables=1, now=NOW)
    visitor = Staff.objects.get(role_codes=Role.VISITOR)
    assert any(str(visitor) in line for line in welcome(sim))

    set_clock(monkeypatch, lambda: NOW + timedelta(days=29))
    assert set(dict(practice.staff_by_role())) == set(Role)
    set_clock(monkeypatch, lambda: NOW + timedelta(days=31))
    assert set(dict(practice.staff_by_role())) == set(Role) - {Role.VISITOR}
