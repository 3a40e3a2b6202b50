from datetime import date, time

import pytest
from django.urls import reverse

from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from tables.breaks import operations
from tables.breaks.operations import Stale
from tables.breaks.queries import status
from tables.breaks.queries.proposals import Move, PlanOptions
from tables.staffing.models import Duty
from tables.staffing.operations import rota
from tables.staffing.operations.duty import send_home
from tests.api.caller import Caller
from tests.board.reading import words
from tests.breaks.night import Shift


def test_one_step_covers_every_table_for_the_whole_shift(planned):
    assert planned.bare() == []
    assert planned.longest_run() <= 3
    assert planned.bare(tables=["AR1+BJ1 insp", "AR2 insp"]) == []
    assert set(planned.rows["351"]) - {"off"} == {"AR1 chip", "break"}
    assert (status.faults(planned.night), verify().findings) == ([], [])


def test_a_cell_fixed_before_the_proposal_is_kept(shift):
    shift.put("303", 4, "AR2", slots=2)
    shift.put("301", 0, "break")
    shift.plan()
    assert (shift.rows["303"][4:6], shift.rows["301"][0], shift.bare()) == (["AR2", "AR2"], "break", [])


def test_only_pit_bosses_and_managers_plan(shift):
    with pytest.raises(Forbidden):
        shift.plan(by="201")


def test_a_proposal_changes_nothing_until_it_is_applied(planned):
    planned.at(15, 10)
    before, sick = planned.rows, planned.pit.person(planned.holder("AR1", 9))
    proposal = planned.propose(leaving=sick, sick=True)
    assert (planned.rows, Duty.objects.count()) == (before, 0)
    planned.plan(leaving=sick, sick=True, basis=proposal.basis)
    assert planned.rows == proposal.after.rows
    assert {n: row[:9] for n, row in planned.rows.items()} == {n: row[:9] for n, row in before.items()}
    assert (set(planned.rows[sick.number][9:]), Duty.objects.get().status) == ({"off"}, "sick")
    assert planned.bare(first=11) == []


def test_changes_that_were_shown_are_not_applied_once_the_list_has_moved_on(planned):
    sick = planned.pit.person("301")
    shown = planned.propose(leaving=sick)
    planned.lock("302", 20, by="102")
    with pytest.raises(Stale):
        planned.plan(leaving=sick, basis=shown.basis)
    assert Duty.objects.count() == 0


def test_with_nothing_wrong_a_re_plan_moves_nobody(planned):
    planned.at(14, 30)
    assert planned.propose().changes == {}


def test_someone_sent_home_on_another_page_is_noticed_and_no_longer_posted(planned):
    planned.at(13, 5)
    number = planned.holder("AR1", 3)
    send_home(planned.pit.act(), staff=planned.pit.person(number), sick=True)
    planned.at(13, 6)
    night = planned.night
    assert status.faults(night) == [f"{night.name(number)} is not at work, but is still on the list."]
    assert ("AR1", 3) in [(gap.post, gap.first) for gap in status.gaps(night)]
    assert (planned.dealer_at("AR1", 13, 4), planned.dealer_at("AR1", 13, 6)) == (number, None)


def test_too_few_dealers_says_where_when_why_and_what_would_mend_it(pit):
    shift = Shift(pit, dealers=3)
    shift.open_tables()
    shift.plan()
    gaps = [gap for gap in status.gaps(shift.night) if gap.job == "dealer"]
    assert sorted((gap.post, slot) for gap in gaps for slot in range(gap.first, gap.stop)) == sorted(
        shift.bare()
    )
    # Three dealers, each working three slots in four, leave at least 7 slots each unworked in 30.
    assert len(shift.bare()) >= 21
    assert all(gap.why and gap.remedies for gap in gaps)
    assert shift.longest_run() == 3


def test_a_table_that_opens_unplanned_is_wanted_from_then_on(pit):
    shift = Shift(pit)
    shift.open_tables("AR1", "BJ1")
    shift.plan()
    assert len(shift.bare(tables=["AR2"])) == 30
    shift.at(14, 5)
    pit.open("AR2")
    assert min(gap.first for gap in status.gaps(shift.night) if gap.post == "AR2") == 6
    shift.plan()
    assert shift.bare() == [("AR2", slot) for slot in range(6)]


def test_a_table_that_closes_lets_its_staff_and_its_locks_go(planned):
    number = planned.holder("AR2", 20)
    planned.lock(number, 20)
    planned.at(16, 5)
    planned.pit.close("AR2")
    assert "AR2 has staff for longer than it is open." in status.faults(planned.night)
    planned.plan()
    assert planned.bare() == [("AR2", slot) for slot in range(12, 30)]
    assert (planned.night.cell(number, 20).locked, status.faults(planned.night)) == (False, [])


def test_a_table_s_hours_can_be_set_ahead(pit):
    shift = Shift(pit)
    shift.open_tables("AR1")
    shift.hours("BJ1", opens=6, closes=12)
    shift.plan()
    assert [slot for slot in range(30) if ("BJ1", slot) not in shift.bare()] == list(range(6, 12))
    with pytest.raises(Invalid, match="close after it opens"):
        shift.hours("BJ1", opens=6, closes=6)
    with pytest.raises(Refused, match="AR1 is open now"):
        shift.hours("AR1")


def test_a_table_still_in_play_after_its_hour_still_wants_staff(shift):
    shift.hours("AR2", opens=0, closes=3)
    shift.plan()
    shift.at(13, 1)
    assert "AR2" in [gap.post for gap in status.gaps(shift.night)]


def test_one_inspector_can_be_given_all_three_tables(planned):
    planned.at(13)
    planned.hours("AR2", opens=0, watched_with=planned.pit.table("AR1"))
    assert planned.bare(first=3, tables=["AR1+BJ1+AR2 insp"]) == []
    assert planned.bare(stop=3, tables=["AR1+BJ1 insp", "AR2 insp"]) == []
    assert status.faults(planned.night) == []


def test_the_house_s_rules_shape_the_plan(shift):
    shift.rules(longest_run=2, tables_per_inspector=0)
    shift.plan()
    assert (shift.longest_run(), shift.bare()) == (2, [])
    assert set(shift.rows["201"]) <= {"break", "off"}
    with pytest.raises(Invalid, match="from 1 to 12"):
        shift.rules(longest_run=0)


def test_a_run_carries_over_into_the_next_shift(planned):
    for slot in (27, 28, 29):
        planned.put("301", slot, "AR1", reason="Short of staff")
    operations.apply_plan(planned.pit.act(), wish=PlanOptions(), day=date(2026, 3, 14), shift="Late")
    planned.at(22)
    assert planned.rows["301"][0] == "break"


def test_a_choice_can_be_planned_around_so_that_no_rule_is_broken(planned):
    slot = planned.rows["301"].index("break", 6)
    planned.plan(move=Move(planned.pit.person("301"), slot, "BJ1"))
    assert planned.night.cell("301", slot)[:2] == ("BJ1", True)
    assert planned.bare() == []
    assert planned.longest_run() <= 3


def test_a_shift_that_is_over_is_not_planned(planned):
    planned.at(22, 5)
    with pytest.raises(Refused, match="over"):
        operations.apply_plan(planned.pit.act(), wish=PlanOptions(), shift="Early")


def test_who_is_overdue_a_break_and_who_goes_home_first(shift):
    shift.put("301", 0, "AR1", slots=5, reason="A big game")
    shift.put("302", 20, "off", slots=10)
    shift.plan()
    shift.at(12, 59)
    assert status.overdue(shift.night) == []
    shift.at(13, 25)
    assert [(each.employee.staff.number, each.minutes) for each in status.overdue(shift.night)] == [
        ("301", 85)
    ]
    assert status.finishes(shift.night)[0].employee.staff.number == "302"


def test_the_next_shift_s_early_starters_do_not_keep_a_shut_pit_open(shift):
    act = shift.pit.act("701")
    rota.set_letter(act, letter="E", name="Early", starts=time(12), ends=time(18))
    rota.set_letter(act, letter="L", name="Late", starts=time(21, 30), ends=time(5))
    letters = {"301": "E", "302": "E", "303": "E", "304": "E", "305": "L"}
    day = date(2026, 3, 14)
    rota.write_rota(act, cells=[rota.RotaCell(shift.pit.person(n), day, each) for n, each in letters.items()])
    shift.rules(tables_per_inspector=0)
    shift.plan()
    assert (list(shift.rows), shift.bare(stop=18)) == (["301", "302", "303", "304"], [])
    assert status.gaps(shift.night) == []


def test_a_re_plan_keeps_dealers_at_one_table_between_breaks(planned):
    planned.at(13, 10)
    planned.plan(leaving=planned.pit.person(planned.holder("AR1", 3)), sick=True)
    runs = [run for n in planned.dealers for run in " ".join(planned.rows[n][3:]).split("break")]
    assert max(len(set(run.split()) - {"off"}) for run in runs) == 1
    assert planned.bare(first=6) == []


@pytest.mark.usefixtures("_clock")
def test_the_list_and_its_changes_say_why_somebody_moves_all_the_same(shift):
    shift.put("301", 3, "AR1")
    shift.put("301", 4, "BJ1")
    shift.plan()
    line = f"13:20: {(name := shift.pit.person('301').name)} moves from AR1 to BJ1. {name} is locked at BJ1."
    for route in ("break-list", "break-list/changes"):
        assert Caller().get("101", route)["table_moves"] == [line]
    assert line in words("101", reverse("break-list"))
    assert line in words("101", reverse("break-changes"))
    assert Caller().get("301", "break-list")["table_moves"] is None
    shift.rules(stay_put=False)
    assert status.table_moves(shift.night) == []
