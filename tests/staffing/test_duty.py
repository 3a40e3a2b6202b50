import csv
from datetime import UTC, date, datetime, time, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from casino.records import journal
from casino.records.operations import OperationContext
from casino.refusals import Forbidden, Invalid, Refused
from tables.breaks.queries import schedules, status
from tables.breaks.queries.schedules import load_schedule
from tables.staffing.models import Duty
from tables.staffing.operations import duty, rota
from tables.staffing.queries.duty import crew, spells
from tables.staffing.queries.rota import Calendar
from tests.api.caller import Caller, signed_in
from tests.pit import DAY, ZONE

TABLE_STAFF = ["201", "202", "203", "301", "302", "303", "351"]


def at(hour, minute=0):
    return datetime(2026, 3, 14, tzinfo=ZONE) + timedelta(hours=hour, minutes=minute)


def boss(pit, hour, minute=0, by="101"):
    return OperationContext(pit.person(by), now=at(hour, minute))


def hours_on(start=12, end=22):
    """The whole hours that each of the crew can work."""
    edges = [at(hour) for hour in range(start, end + 1)]
    return {m.staff.number: [start + n for n in sorted(m.slots(edges))] for m in crew(at(start), at(end))}


def test_with_no_rota_and_no_grades_everyone_is_in_and_deals_everything(pit):
    assert hours_on() == {number: list(range(12, 22)) for number in TABLE_STAFF}
    assert set(crew(at(12), at(22))[3].ability.grades.values()) == {1}


def test_with_no_rota_one_going_sick_leaves_the_others_in(pit):
    duty.send_home(boss(pit, 15), staff=pit.person("301"), sick=True)
    duty.note_absent(boss(pit, 15), staff=pit.person("302"))
    found = hours_on()
    assert (found["301"], found["302"], len(found["303"])) == ([12, 13, 14], [], 10)
    assert spells(DAY, DAY, Calendar(), pit.person("301"))[0].worked is None


def test_with_no_rota_those_who_report_are_the_crew(pit):
    duty.report_for_duty(boss(pit, 11, 45), staff=pit.person("301"))
    assert hours_on() == {"301": list(range(12, 22))}
    assert list(hours_on(22, 30)) == TABLE_STAFF


def test_the_crew_follows_the_rota_and_what_is_noted(pit, roster):
    roster({"301": "E", "302": "E", "303": "E", "201": "E", "202": "L", "203": "X"})
    duty.note_late(boss(pit, 11), staff=pit.person("302"), expected=at(19))
    duty.note_absent(boss(pit, 11), staff=pit.person("303"), sick=True)
    duty.report_for_duty(boss(pit, 12, 4), staff=pit.person("201"))
    duty.change_finish(boss(pit, 13), staff=pit.person("201"), until=at(14))
    assert hours_on() == {"201": [12, 13], "301": list(range(12, 22)), "302": [19, 20, 21], "303": []}


def test_a_split_shift_is_two_spells(pit, roster):
    roster({"301": "E"})
    for hour, operation in ((12, duty.report_for_duty), (14, duty.send_home), (20, duty.report_for_duty)):
        operation(boss(pit, hour), staff=pit.person("301"))
    assert hours_on() == {"301": [12, 13, 20, 21]}


def test_nobody_is_on_duty_twice_or_paid_twice_for_an_hour(pit):
    faraji = pit.person("301")
    duty.report_for_duty(boss(pit, 12), staff=faraji)
    with pytest.raises(Refused, match="on duty since 12:00"):
        duty.report_for_duty(boss(pit, 13), staff=faraji)
    duty.send_home(boss(pit, 15), staff=faraji)
    with pytest.raises(Refused, match="not on duty"):
        duty.send_home(boss(pit, 16), staff=faraji)
    with pytest.raises(Invalid, match="cannot count twice"):
        duty.add_hours(boss(pit, 20, by="601"), staff=faraji, arrived=at(14), left=at(18), reason="Forgotten")


def test_someone_never_signed_out_can_report_next_day_with_unknown_hours(pit):
    duty.report_for_duty(boss(pit, 12), staff=pit.person("301"))
    duty.report_for_duty(boss(pit, 36), staff=pit.person("301"))
    first, second = spells(DAY, date(2026, 3, 15), Calendar())
    assert (first.status, first.worked, second.status) == ("left", None, "present")


def test_only_a_manager_corrects_hours_and_the_old_ones_are_kept(pit):
    duty.report_for_duty(boss(pit, 12), staff=pit.person("301"))
    spell = duty.send_home(boss(pit, 20), staff=pit.person("301"))
    change = {"duty": spell, "arrived": at(12), "left": at(21), "reason": "Stayed for the count"}
    with pytest.raises(Forbidden):
        duty.correct_hours(boss(pit, 23), **change)
    duty.correct_hours(boss(pit, 23, by="601"), **change)
    note = Caller().rows("901", "duty-notes", staff="301")[0]
    assert (note["text"], note["by"]) == ("Hours: 12:00–20:00 → 12:00–21:00", "601")


def test_striking_out_an_absence_puts_the_rota_back(pit, roster):
    roster({"301": "E"})
    wrong = duty.note_absent(boss(pit, 11), staff=pit.person("301"))
    duty.void_duty(boss(pit, 11, 5), duty=wrong, reason="Wrong person")
    assert hours_on() == {"301": list(range(12, 22))}


@pytest.mark.parametrize(("day", "hours"), [(date(2026, 3, 28), 7), (date(2026, 10, 24), 9)])
def test_a_night_when_the_clocks_change_counts_the_hours_that_passed(pit, roster, day, hours):
    pit.house.change(time_zone="Europe/London")
    rota.set_letter(pit.house.act, letter="N", name="Night", starts=time(22), ends=time(6))
    roster({"301": "N"}, day)
    (due,) = spells(day, day, Calendar())
    duty.report_for_duty(OperationContext(pit.person("101"), now=due.starts), staff=pit.person("301"))
    duty.send_home(OperationContext(pit.person("101"), now=due.ends), staff=pit.person("301"))
    assert spells(day, day, Calendar())[0].worked == timedelta(hours=hours)


def test_a_letter_that_starts_in_the_small_hours_belongs_to_the_gaming_day_before(pit):
    rota.set_letter(pit.house.act, letter="G", name="Graveyard", starts=time(2), ends=time(10))
    assert Calendar().hours("G", DAY)[0] == datetime(2026, 3, 14, 23, tzinfo=UTC)


def test_hours_are_exported_with_unknown_left_blank_and_names_as_text(pit, roster):
    odd = pit.house.add_person("304", "dealer", name="=1+1")
    roster({"301": "E", "302": "E", "304": "E"})
    duty.report_for_duty(boss(pit, 12, 20), staff=pit.person("301"))
    duty.send_home(boss(pit, 21, 50), staff=pit.person("301"))
    duty.note_absent(boss(pit, 11), staff=odd, sick=True)
    file = signed_in("901").get("/duty/hours.csv?since=2026-03-14&until=2026-03-14")
    rows = csv.DictReader(file.content.decode("utf-8-sig").splitlines())
    assert {r["name"]: (r["status"], r["minutes late"], r["hours worked"]) for r in rows} == {
        "Faraji Said": ("Gone home", "20", "9.50"),
        "Grace Mrema": ("On the rota", "", ""),
        "'=1+1": ("Sick", "", "0.00"),
    }
    totals = Caller().get("101", "hours-worked", until="2026-03-31")["totals"]
    assert [(t["minutes_worked"], t["unknown"], t["sick"]) for t in totals] == [
        (570, 0, 0),
        (0, 1, 0),
        (0, 0, 1),
    ]
    assert (
        "92 days"
        in Caller().get("101", "hours-worked", 400, since="2025-01-01", until="2026-01-01")["detail"]
    )


def test_reporting_over_the_api_twice_under_one_key_is_done_once(pit):
    caller = Caller()
    first, again = (caller.post("101", "duty-reports", key="k", staff="301") for _ in range(2))
    assert (first, first["status"], Duty.objects.count()) == (again, "present", 1)
    assert len(caller.post("101", "group-duty-reports", staff=["302", "303"])["spells"]) == 2
    assert caller.post("101", "duty-ends", staff="301", sick=True)["status"] == "sick"
    day = first["day"]
    listed = caller.get("101", "duty", since=day, until=day)["spells"]
    assert {spell["staff"]: spell["status"] for spell in listed} == {
        "301": "sick",
        "302": "present",
        "303": "present",
    }


def test_new_hours_for_a_letter_leave_the_spells_that_are_over(pit, roster):
    days = [DAY + timedelta(days=n) for n in range(3)]
    for day in days:
        roster({"301": "E", "302": "X"}, day)
    change = {"letter": "E", "name": "Early", "ends": time(22)}
    rota.set_letter(boss(pit, 24 + 13, by="601"), starts=time(14), **change)
    rota.set_letter(boss(pit, 48 + 13, by="601"), starts=time(16), **change)
    rota.set_letter(boss(pit, 48 + 13, by="601"), letter="X", name="Extra", starts=time(18), ends=time(23))
    found = [(spell.staff.number, spell.starts) for spell in spells(days[0], days[2], Calendar())]
    assert found == [("301", at(12)), ("301", at(24 + 14)), ("301", at(48 + 16)), ("302", at(48 + 18))]


def test_a_leaver_keeps_their_rota_up_to_their_last_day(pit, roster):
    days, leaver = [DAY + timedelta(days=n) for n in range(3)], pit.person("301")
    for day in days:
        roster({"301": "E"}, day)
    duty.report_for_duty(boss(pit, 24 + 12), staff=leaver)
    duty.send_home(boss(pit, 24 + 22), staff=leaver)
    with journal.writing("leave", by=None, now=at(48)):
        journal.put(leaver, active=False)
    assert [spell.status for spell in spells(days[0], days[2], Calendar())] == ["rostered", "left"]


def test_a_letter_written_after_someone_was_called_in_is_not_a_second_spell(pit, roster):
    duty.report_several(boss(pit, 12), staff=[pit.person("301"), pit.person("302")])
    roster({"301": "E", "302": "L"})
    duty.send_home(boss(pit, 15), staff=pit.person("301"), sick=True)
    assert hours_on()["301"] == [12, 13, 14]
    assert [spell.status for spell in spells(DAY, DAY, Calendar())] == ["sick", "present", "rostered"]


def test_someone_who_is_not_due_yet_cannot_be_sent_home(pit, roster):
    roster({"301": "L"})
    with pytest.raises(Refused, match="not due until 22:00"):
        duty.send_home(boss(pit, 21, 45), staff=pit.person("301"), sick=True)


def test_a_forgotten_spell_is_not_paid_up_to_the_moment_when_it_is_noticed(pit):
    duty.report_for_duty(boss(pit, 12), staff=pit.person("301"))
    with pytest.raises(Invalid, match="due to finish at 22:00"):
        duty.send_several_home(boss(pit, 24 + 11), staff=[pit.person("301")])
    duty.send_home(boss(pit, 24 + 11), staff=pit.person("301"), at=at(22))
    assert spells(DAY, DAY, Calendar())[0].worked == timedelta(hours=10)


def test_reporting_several_reads_the_rota_once(pit, roster):
    roster(dict.fromkeys(TABLE_STAFF, "E"))
    people = [pit.person(number) for number in TABLE_STAFF]
    with CaptureQueriesContext(connection) as made:
        found = duty.report_several(boss(pit, 12), staff=people)
    assert [(each.staff, each.rostered_until) for each in found] == [(each, at(22)) for each in people]
    assert sum('FROM "rota_month"' in query["sql"] for query in made) == 1


def test_someone_not_on_the_rota_finishes_with_the_shifts_rota_and_leaves_no_false_gaps(pit, roster):
    rota.set_letter(pit.act("601"), letter="E", name="Early", starts=time(11, 30), ends=time(22))
    rota.set_letter(pit.act("601"), letter="L", name="Late", starts=time(22), ends=time(5))
    roster({"301": "L", "302": "L", "201": "L", "202": "L"})
    roster({"203": "E"}, day=date(2026, 3, 15))

    def gaps_after_five():
        return [
            gap.when
            for gap in status.gaps(load_schedule(schedules.find_span(at(23)), at(23)))
            if gap.stop > 21
        ]

    assert duty.report_for_duty(boss(pit, 23), staff=pit.person("303")).due_until == at(29)
    assert gaps_after_five() == []
    assert duty.report_several(boss(pit, 28, 30), staff=[pit.person("351")])[0].due_until == at(29)
    assert duty.report_for_duty(boss(pit, 30), staff=pit.person("101")).due_until == at(36)


@pytest.mark.parametrize("operation", [duty.report_for_duty, duty.send_home])
def test_an_arrival_noted_300_days_ahead_does_not_keep_someone_on_duty_until_then(pit, operation):
    wrong = duty.report_for_duty(boss(pit, 12 + 300 * 24), staff=pit.person("301"))
    operation(boss(pit, 13), staff=pit.person("301"))
    wrong.refresh_from_db()
    assert (wrong.status, wrong.left_at) == ("left", None)


def test_someone_can_be_sent_home_after_the_clock_steps_back_past_their_arrival(pit):
    duty.report_for_duty(boss(pit, 13), staff=pit.person("301"))
    assert duty.send_home(boss(pit, 12, 52), staff=pit.person("301")).left_at == at(13)


def test_a_letter_changed_300_days_ahead_has_its_new_hours_at_once(pit, roster, monkeypatch):
    roster({"301": "E"})
    rota.set_letter(boss(pit, 300 * 24, by="601"), letter="E", name="Early", starts=time(13), ends=time(21))
    monkeypatch.setattr(timezone, "now", lambda: at(10))
    assert Calendar().hours("E", DAY) == (at(13), at(21))
